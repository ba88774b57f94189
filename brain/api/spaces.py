from typing import NotRequired, TypedDict
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.spaces import change_group, change_recall, clear_space, create_group, delete_group
from brain.api import inputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented, page_of
from brain.models import SpaceKind
from brain.recall import groups
from brain.recall.spaces import SpaceState
from brain.text.settings import Format


def _addresses(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=inputs.Text("An address.", required=True), required=False, help_text=help_text)


class GroupChangeInput(serializers.Serializer):
    name = inputs.Text("The group's name.")
    people = _addresses("All who are in it.")
    reviewers = _addresses("All who decide its proposals. They are in it too.")


class GroupInput(GroupChangeInput):
    name = inputs.Text("The group's name.", required=True)


class MarkInput(serializers.Serializer):
    mark = inputs.Text("From the space's `contents`, so that what goes is what you saw.", required=True)


class ClearingInput(MarkInput):
    erase = serializers.BooleanField(default=False, help_text="Erase all that it holds, for good.")


class SpaceRow(TypedDict):
    id: UUID
    space: str
    kind: SpaceKind
    name: str
    known: int
    in_your_prompt: bool
    you_review: bool


class Seated(SpaceRow):
    people: list[str]
    reviewers: list[str]


class Counts(TypedDict):
    known: int
    pinned: int
    waiting: int
    past: int
    mark: str


class Choices(TypedDict):
    max_facts: NotRequired[int]
    max_characters: NotRequired[int]
    min_relevance: NotRequired[float]
    relevant: NotRequired[int]
    related: NotRequired[int]
    format: NotRequired[Format]
    paused: NotRequired[bool]
    fade_days: NotRequired[int]


class SpaceEndpoint(Endpoint):
    def row(self, space: SpaceState) -> SpaceRow:
        return {
            "id": space.id,
            "space": space.handle,
            "kind": SpaceKind(space.kind),
            "name": space.name,
            "known": space.known,
            "in_your_prompt": space in self.access.drawn,
            "you_review": space in self.access.reviewed,
        }

    def seated(self, space: str | UUID) -> Seated:
        seats = {seat.membership.person.email: seat.is_reviewer for seat in groups.seats_in(self.actor, str(space))}
        reviewers = [address for address, reviews in seats.items() if reviews]
        return {**self.row(self.access.named(str(space))), "people": list(seats), "reviewers": reviewers}


class Spaces(SpaceEndpoint):
    @documented("list_spaces", "The spaces that you can see", "read", {200: page_of(SpaceRow)})
    def get(self, request: Request) -> Response:
        return Response({"results": [self.row(space) for space in self.access.visible], "next": None})

    @documented("create_group", "Make a group", "admin", {201: Seated}, request=GroupInput)
    def post(self, request: Request) -> Response:
        return Response(self.seated(create_group(self.actor, **self.parsed(GroupInput))), 201)


class OneSpace(SpaceEndpoint):
    @documented("get_space", "A space, with a group's people", "read", {200: Seated})
    def get(self, request: Request, space: str) -> Response:
        return Response(self.seated(space))

    @documented("change_group", "Change a group's name or people", "admin", {200: Seated}, request=GroupChangeInput)
    def patch(self, request: Request, space: str) -> Response:
        return Response(self.seated(change_group(self.actor, space, **self.parsed(GroupChangeInput))))

    @documented("delete_group", "Delete a group, and erase its facts", "admin", {204: None}, parameters=[MarkInput])
    def delete(self, request: Request, space: str) -> Response:
        delete_group(self.actor, space, **self.parsed(MarkInput))
        return Response(status=204)


class Contents(Endpoint):
    @documented("get_contents", "What clearing a space would take", "admin", {200: Counts})
    def get(self, request: Request, space: str) -> Response:
        return Response(_counts(groups.contents_of(self.actor, space)))


class Clearing(Endpoint):
    @documented("clear_space", "Forget all that is known in a space", "admin", {200: Counts}, request=ClearingInput)
    def post(self, request: Request, space: str) -> Response:
        """Answers with what it held. 409 `stale_version` if that is no longer what the `mark` stands for."""
        return Response(_counts(clear_space(self.actor, space, **self.parsed(ClearingInput))))


class RecallSettings(Endpoint):
    @documented("get_recall", "The recall settings of the team or an agent", "admin", {200: Choices})
    def get(self, request: Request, space: str) -> Response:
        return Response(groups.settings_of(self.actor, space))

    @documented("change_recall", "Change them, or pause", "admin", {200: Choices}, request=inputs.RecallSettingsInput)
    def patch(self, request: Request, space: str) -> Response:
        """Null takes a choice back."""
        return Response(change_recall(self.actor, space, **self.parsed(inputs.RecallSettingsInput)))


def _counts(contents: groups.Contents) -> dict[str, object]:
    return {name: getattr(contents, name) for name in Counts.__annotations__}
