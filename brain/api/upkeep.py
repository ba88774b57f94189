from datetime import datetime
from typing import TypedDict
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.drafting import rewrite_search
from brain.actions.tidying import approve_change, dismiss_change
from brain.actions.upkeep import ask_for_upkeep
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented, page_of
from brain.drafting.model import has_model
from brain.models import Change
from brain.recall.upkeep import last_upkeep, waiting_changes


class ChangeApprovalInput(serializers.Serializer):
    seen = serializers.ListField(child=inputs.SeenInput(), max_length=2, help_text="Each of its facts, as you saw it.")
    keep = serializers.UUIDField(required=False, help_text="Of two, the one that stays; the newer by default.")
    text = inputs.Text("Wording that merges the two.")


class QueryInput(serializers.Serializer):
    q = inputs.Text("A search that found too little.", required=True)


class Run(TypedDict):
    started_at: datetime
    is_running: bool
    looked_at: int
    proposed: int
    error: str


class Standing(TypedDict):
    last_run: Run | None
    changes: int
    has_model: bool


class ChangeRow(TypedDict):
    id: UUID
    kind: Change.Kind
    facts: list[outputs.Whole]
    topic: str


class Rewritten(TypedDict):
    query: str


class Upkeep(Endpoint):
    @documented("get_upkeep", "The last run of upkeep", "admin", {200: Standing})
    def get(self, request: Request) -> Response:
        run = last_upkeep(self.actor)
        last = run and {
            "started_at": run.created_at,
            "is_running": run.due_at is not None,
            **{name: getattr(run, name) for name in ("looked_at", "proposed", "error")},
        }
        return Response({"last_run": last, "changes": waiting_changes(self.actor).count(), "has_model": has_model()})

    @documented("run_upkeep", "Run upkeep now", "admin", {202: Standing}, request=None)
    def post(self, request: Request) -> Response:
        """Changes to known facts wait under /changes. Summaries and patterns wait under /proposals."""
        ask_for_upkeep(self.actor)
        return Response(self.get(request).data, 202)


class Changes(Endpoint):
    @documented("list_changes", "Changes that upkeep proposes", "admin", {200: page_of(ChangeRow)}, parameters=PAGING)
    def get(self, request: Request) -> Response:
        return self.paged(waiting_changes(self.actor), self.row)

    def row(self, change: Change) -> ChangeRow:
        facts = [outputs.whole(self.access, fact) for fact in (change.fact, change.other) if fact]
        return {"id": change.uuid, "kind": Change.Kind(change.kind), "facts": facts, "topic": change.topic}


class Approval(Endpoint):
    @documented("approve_change", "Approve a change", "admin", {200: outputs.SavedFact}, request=ChangeApprovalInput)
    def post(self, request: Request, id: UUID) -> Response:
        return Response(self.saved(approve_change(self.actor, id, **self.parsed(ChangeApprovalInput))))


class Dismissal(Endpoint):
    @documented("dismiss_change", "Leave the facts as they are", "admin", {204: None}, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        dismiss_change(self.actor, id)
        return Response(status=204)


class Rewriting(Endpoint):
    @documented(
        "rewrite_search", "Have the background model rewrite a query", "admin", {200: Rewritten}, request=QueryInput
    )
    def post(self, request: Request) -> Response:
        """409 `no_model` or `model_failed`."""
        return Response({"query": rewrite_search(self.actor, query=self.parsed(QueryInput)["q"])})
