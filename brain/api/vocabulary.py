"""Topics, tags and the map: how what is known hangs together."""

from typing import TypedDict

import orjson
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.renaming import rename_tag, rename_topic
from brain.api import inputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented, page_of
from brain.recall import facts, mapping


class RenamingInput(inputs.SpaceInput):
    old = inputs.Text("The name now, in any letter case.", required=True)
    new = inputs.Text("A name that is in use merges the two. None takes a tag off.", required=True)


class MapInput(inputs.SpaceInput):
    days = serializers.IntegerField(required=False, help_text="Only facts from the last so many days.")


class Named(TypedDict):
    name: str
    facts: int


class Renamed(TypedDict):
    facts: int


class Topics(Endpoint):
    @documented("list_topics", "The 200 largest topics", "read", {200: page_of(Named)}, parameters=[inputs.SpaceInput])
    def get(self, request: Request) -> Response:
        return _listed(facts.topics(self.actor, **self.parsed(inputs.SpaceInput)))


class Tags(Endpoint):
    @documented("list_tags", "The 200 commonest tags", "read", {200: page_of(Named)}, parameters=[inputs.SpaceInput])
    def get(self, request: Request) -> Response:
        return _listed(facts.tags(self.actor, **self.parsed(inputs.SpaceInput)))


class TopicRenaming(Endpoint):
    @documented("rename_topic", "Rename or merge a topic", "admin", {200: Renamed}, request=RenamingInput)
    def post(self, request: Request) -> Response:
        """In one space, or in all that are not personal."""
        return Response({"facts": rename_topic(self.actor, **self.parsed(RenamingInput))})


class TagRenaming(Endpoint):
    @documented("rename_tag", "Rename, merge or remove a tag", "admin", {200: Renamed}, request=RenamingInput)
    def post(self, request: Request) -> Response:
        return Response({"facts": rename_tag(self.actor, **self.parsed(RenamingInput))})


class Map(Endpoint):
    @documented(
        "get_map", "The newest facts, with links and clusters", "read", {200: mapping.Map}, parameters=[MapInput]
    )
    def get(self, request: Request) -> Response:
        return Response(orjson.Fragment(mapping.map_json(self.actor, **self.parsed(MapInput))))


def _listed(names: list[facts.Named]) -> Response:
    return Response({"results": [each._asdict() for each in names], "next": None})
