from typing import Any
from uuid import UUID

from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.curating import add_fact, add_facts, edit_fact, require_bulk_size
from brain.actions.forgetting import erase_fact, forget_fact, forget_from, restore_fact
from brain.actions.serving import serve_fact
from brain.api import hints, inputs, outputs
from brain.api.endpoint import Endpoint, checked
from brain.api.problems import field_errors
from brain.api.schema import PAGING, documented, page_of
from brain.recall.cards import hints_for
from brain.recall.facts import known_facts
from brain.recall.history import past_facts
from foundation.refusals import Invalid


class Facts(Endpoint):
    @documented(
        "list_facts",
        "List known facts",
        "read",
        {200: page_of(outputs.KnownFact)},
        parameters=[inputs.FilterInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged_facts(known_facts(self.actor, **self.parsed(inputs.FilterInput)))

    @documented("add_fact", "Add a fact", "admin", {201: hints.Added}, request=inputs.AdditionInput)
    def post(self, request: Request) -> Response:
        """Approves a waiting twin, or brings back a dismissed or forgotten one. 409 `duplicate` if it is known."""
        content = self.parsed(inputs.AdditionInput)
        replaces = content.pop("replaces", ())
        before = hints_for(self.actor, **content)
        return Response(
            {**self.saved(add_fact(self.actor, replaces=replaces, **content)), **hints.rendered(before)}, 201
        )


class Bulk(Endpoint):
    @documented("add_facts", "Add many facts", "admin", {200: outputs.BulkOutcomes}, request=inputs.BulkInput)
    def post(self, request: Request) -> Response:
        """An outcome for each, in order. It never brings a fact back, and a bad entry does not stop the others."""
        asked = self.parsed(inputs.BulkInput)
        entries = asked.pop("facts")
        require_bulk_size(entries)
        results = add_facts(self.actor, [_checked(entry) for entry in entries], **asked)
        return Response({"results": [outputs.bulk_outcome(result) for result in results]})


class Fetching(Endpoint):
    @documented(
        "fetch",
        "Fetch by a short id or a procedure's name",
        "read",
        {200: outputs.KnownFact},
        parameters=[inputs.FetchInput],
    )
    def get(self, request: Request) -> Response:
        asked = self.parsed(inputs.FetchInput)
        return Response(self.described([serve_fact(self.actor, asked.pop("id"), **asked)])[0])


class OneFact(Endpoint):
    @documented("get_fact", "Fetch a fact", "read", {200: outputs.KnownFact})
    def get(self, request: Request, id: UUID) -> Response:
        """A fetch keeps a fact from fading."""
        return Response(self.described([serve_fact(self.actor, str(id))])[0])

    @documented("edit_fact", "Edit a fact", "admin", {200: outputs.SavedFact}, request=inputs.EditInput)
    def patch(self, request: Request, id: UUID) -> Response:
        """With `space` it moves, and gets a new id if that is into or out of a personal space.

        409 `stale_version`, with the `current` content, `duplicate` or `pin_limit`.
        """
        return Response(self.saved(edit_fact(self.actor, id, **self.parsed(inputs.EditInput))))

    @documented("forget_fact", "Forget a fact", "admin", {204: None}, parameters=[inputs.ForgetInput])
    def delete(self, request: Request, id: UUID) -> Response:
        forget_fact(self.actor, id, **self.parsed(inputs.ForgetInput))
        return Response(status=204)


class Past(Endpoint):
    @documented(
        "list_past_facts",
        "List forgotten or dismissed facts",
        "admin",
        {200: page_of(outputs.KnownFact)},
        parameters=[inputs.PastInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged_facts(past_facts(self.actor, **self.parsed_for_review(inputs.PastInput)), ordering="-id")


class Restoring(Endpoint):
    @documented(
        "restore_fact",
        "Undo a forget, or go back to an earlier version",
        "admin",
        {200: outputs.SavedFact},
        request=inputs.RestoreInput,
    )
    def post(self, request: Request, id: UUID) -> Response:
        return Response(self.saved(restore_fact(self.actor, id, **self.parsed(inputs.RestoreInput))))


class Erasing(Endpoint):
    @documented("erase_fact", "Erase a fact or a proposal for good", "admin", {204: None}, request=inputs.VersionInput)
    def post(self, request: Request, id: UUID) -> Response:
        erase_fact(self.actor, id, **self.parsed(inputs.VersionInput))
        return Response(status=204)


class ForgetFrom(Endpoint):
    @documented(
        "forget_from",
        "Forget all that came from one chat, person or agent",
        "admin",
        {200: outputs.Forgotten},
        request=inputs.OriginInput,
    )
    def post(self, request: Request) -> Response:
        return Response({"forgotten": forget_from(self.actor, **self.parsed(inputs.OriginInput))})


def _checked(entry: Any) -> dict[str, Any] | Invalid:
    try:
        return checked(inputs.FactInput, entry)
    except ValidationError as error:
        field, causes = next(iter(field_errors(error.detail).items()))
        return Invalid(field, causes[0])
