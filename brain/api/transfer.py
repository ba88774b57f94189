"""Import and export."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import UnsupportedMediaType
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Scope
from brain.api import inputs
from brain.api.endpoint import Endpoint, checked
from brain.api.schema import PAGING, documented, page_of
from brain.models import Import, ImportRow
from brain.recall import imports
from brain.transfer import exporting, importing
from brain.transfer.staging import as_one_file
from foundation.refusals import Invalid

PROBLEMS_SHOWN = 20


class ImportInput(inputs.SpaceInput):
    file = serializers.FileField(allow_empty_file=True)
    review = serializers.BooleanField(default=False, help_text="Let the facts wait for approval, as a batch.")
    dry_run = serializers.BooleanField(default=False, help_text="Stop at a preview, to confirm or delete.")


class ConfirmingInput(serializers.Serializer):
    review = serializers.BooleanField(required=False)


class OutcomeInput(serializers.Serializer):
    outcome = serializers.ChoiceField(ImportRow.Outcome.values, required=False)


class ExportInput(inputs.SpaceInput):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="markdown")


class Row(TypedDict):
    place: str
    line: int
    outcome: str
    reason: str
    text: str
    topic: str
    fact: UUID | None


class Progress(TypedDict):
    id: UUID
    name: str
    state: Import.State
    review: bool
    total: int
    position: int
    added: int
    skipped: int
    failed: int
    masked: int
    kept: int
    error: str
    created_at: datetime


class Report(Progress):
    problems: list[Row]


class ImportEndpoint(Endpoint):
    def report(self, batch: Import, status: int = 200) -> Response:
        rows = imports.rows_of(self.actor, batch.uuid)
        problems = [
            row
            for outcome in ("failed", "skipped")
            if getattr(batch, outcome)
            for row in rows.filter(outcome=outcome)[:PROBLEMS_SHOWN]
        ]
        return Response({**_progress(batch), "problems": self.rows(problems)}, status)

    def rows(self, rows: list[ImportRow]) -> list[Row]:
        return [
            {
                "place": row.place,
                "line": row.line,
                "outcome": row.outcome,
                "reason": row.reason,
                "text": text,
                "topic": topic,
                "fact": id,
            }
            for row, text, topic, id in imports.with_texts(self.actor, rows)
        ]


class Imports(ImportEndpoint):
    parser_classes = [MultiPartParser]

    @documented("list_imports", "List imports", "admin", {200: page_of(Progress)}, parameters=PAGING)
    def get(self, request: Request) -> Response:
        return self.paged(imports.imports(self.actor), _progress, ordering="-id")

    @documented("import_file", "Import a file", "admin", {202: Report}, request=ImportInput)
    def post(self, request: Request) -> Response:
        """A file that can't be read gets 400 at once. Otherwise, ask for it until its `state` is done or failed."""
        self.actor.require_scope(Scope.ADMIN)
        try:
            form: Any = request.data
        except UnsupportedMediaType:
            raise Invalid("file", "Send it as multipart/form-data, in a field named file.") from None
        asked = checked(ImportInput, request.query_params.dict() | dict(form.items()))
        asked["file"], asked["name"] = as_one_file(request.FILES.getlist("file"))
        return self.report(importing.start_import(self.actor, **asked), 202)


class OneImport(ImportEndpoint):
    @documented("get_import", "How far an import is", "admin", {200: Report})
    def get(self, request: Request, id: UUID) -> Response:
        """`problems` has the first rows that failed and the first that were skipped."""
        return self.report(imports.one_import(self.actor, id))

    @documented("discard_import", "Discard a preview", "admin", {204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        importing.discard_import(self.actor, id)
        return Response(status=204)


class Rows(ImportEndpoint):
    @documented(
        "list_import_rows", "What became of each row", "admin", {200: page_of(Row)}, parameters=[OutcomeInput, *PAGING]
    )
    def get(self, request: Request, id: UUID) -> Response:
        rows, following = self.page(imports.rows_of(self.actor, id, **self.parsed(OutcomeInput)), "position")
        return Response({"results": self.rows(rows), "next": following})


class Confirming(ImportEndpoint):
    @documented("confirm_import", "Carry out a preview", "admin", {202: Report}, request=ConfirmingInput)
    def post(self, request: Request, id: UUID) -> Response:
        return self.report(importing.confirm_import(self.actor, id, **self.parsed(ConfirmingInput)), 202)


class Approving(ImportEndpoint):
    @documented("approve_import", "Approve all of an import that waits", "admin", {202: Report}, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        return self.report(importing.approve_import(self.actor, id), 202)


class Undoing(ImportEndpoint):
    @documented("undo_import", "Erase what an import added", "admin", {202: Report}, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        """Facts that someone has changed or decided against since are `kept`."""
        return self.report(importing.undo_import(self.actor, id), 202)


class Export(Endpoint):
    @extend_schema(
        operation_id="export",
        summary="Download what you may see (read), or the team's archive (admin)",
        parameters=[ExportInput],
        responses={(200, kind.partition(";")[0]): OpenApiTypes.STR for _, kind in exporting.FORMATS.values()},
    )
    def get(self, request: Request) -> FileResponse:
        """Your personal space is left out unless `space` is `personal` or `all`."""
        file, name, content_type = exporting.export(self.actor, **self.parsed(ExportInput))
        return FileResponse(file, as_attachment=True, filename=name, content_type=content_type)


def _progress(batch: Import) -> dict[str, Any]:
    renamed = {"id": "uuid", "review": "for_review"}
    return {name: getattr(batch, renamed.get(name, name)) for name in Progress.__annotations__}
