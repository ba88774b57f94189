from typing import Any
from uuid import UUID

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.curating import add_fact, add_facts, edit_fact, forget_fact, require_bulk_size
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint, checked
from brain.api.problems import field_errors
from brain.api.schema import PAGING, documented, page_of
from brain.recall.facts import known_fact, known_facts
from brain.recall.history import fact_history
from foundation.refusals import Invalid


class Facts(Endpoint):
    @documented(
        "list_facts",
        "List known facts",
        "read",
        {200: page_of(outputs.KnownFact)},
        parameters=[inputs.TopicInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged(known_facts(self.actor, **self.parsed(inputs.TopicInput)), outputs.known_fact)

    @documented("add_fact", "Add a fact", "admin", {201: outputs.SavedFact}, request=inputs.FactInput)
    def post(self, request: Request) -> Response:
        """Approves a waiting twin, or brings back a dismissed or forgotten one. 409 `duplicate` if it is known."""
        return Response(outputs.saved_fact(add_fact(self.actor, **self.parsed(inputs.FactInput))), 201)


class Bulk(Endpoint):
    @documented("add_facts", "Add many facts", "admin", {200: outputs.BulkOutcomes}, request=inputs.BulkInput)
    def post(self, request: Request) -> Response:
        """An outcome for each, in order. It never brings a fact back, and a bad entry does not stop the others."""
        entries = self.parsed(inputs.BulkInput)["facts"]
        require_bulk_size(entries)
        results = add_facts(self.actor, [_checked(entry) for entry in entries])
        return Response({"results": [outputs.bulk_outcome(result) for result in results]})


class OneFact(Endpoint):
    @documented("get_fact", "Fetch a fact", "read", {200: outputs.KnownFact})
    def get(self, request: Request, id: UUID) -> Response:
        return Response(outputs.known_fact(known_fact(self.actor, id)))

    @documented("edit_fact", "Edit a fact", "admin", {200: outputs.SavedFact}, request=inputs.EditInput)
    def patch(self, request: Request, id: UUID) -> Response:
        """409 `stale_version`, with the `current` content, or `duplicate`."""
        return Response(outputs.saved_fact(edit_fact(self.actor, id, **self.parsed(inputs.EditInput))))

    @documented("forget_fact", "Forget a fact", "admin", {204: None}, parameters=[inputs.ForgetInput])
    def delete(self, request: Request, id: UUID) -> Response:
        forget_fact(self.actor, id, **self.parsed(inputs.ForgetInput))
        return Response(status=204)


class History(Endpoint):
    @documented("get_history", "Who did what to a fact, and when", "admin", {200: outputs.History})
    def get(self, request: Request, id: UUID) -> Response:
        return Response({"results": [outputs.history_row(row) for row in fact_history(self.actor, id)], "next": None})


def _checked(entry: Any) -> dict[str, Any] | Invalid:
    try:
        return checked(inputs.FactInput, entry)
    except ValidationError as error:
        field, causes = next(iter(field_errors(error.detail).items()))
        return Invalid(field, causes[0])
