from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.fields import empty
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.actors import ONLY_ADMINS, Actor
from accounts.models import Scope
from brain.actions.changes import Saved
from brain.api import outputs
from brain.models import Fact
from brain.recall.facts import uses_of
from brain.recall.spaces import Access, access_of
from foundation.refusals import Forbidden, Invalid


def checked(shape: type[Serializer], data: Any) -> dict[str, Any]:
    given = frozenset(_instance_of(shape).fields.keys() & data) if isinstance(data, dict) else None
    return _instance_of(shape, given).to_internal_value(data)


@lru_cache(maxsize=512)
def _instance_of(shape: type[Serializer], given: frozenset[str] | None = None) -> Serializer:
    """Building a serializer copies all its fields. One that is given no data holds no state, and can be shared.

    DRF raises and catches an exception for each optional field that is absent, so those are left out.
    """
    instance = shape()
    for name, field in list(instance.fields.items()):
        if given is not None and name not in given and not field.required and field.default is empty:
            del instance.fields[name]
    return instance


class Pages(CursorPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def get_page_size(self, request: Request) -> int:
        asked = request.query_params.get("limit", str(self.page_size))
        if not (asked.isdecimal() and len(asked) < 5 and 1 <= int(asked) <= self.max_page_size):
            raise Invalid("limit", f"Give a number from 1 to {self.max_page_size:,}.")
        return int(asked)


# Parses, calls one function, and renders. (A docstring would become every operation's description.)
class Endpoint(APIView):
    @property
    def actor(self) -> Actor:
        return cast(Actor, self.request.auth)

    @cached_property
    def access(self) -> Access:
        return access_of(self.actor)

    def described(self, facts: Sequence[Fact]) -> list[outputs.KnownFact]:
        uses = uses_of(facts)
        return [outputs.known_fact(self.access, fact, uses.get(fact.id)) for fact in facts]

    def saved(self, saved: Saved) -> outputs.SavedFact:
        return {**self.described([saved.fact])[0], "masked": saved.masked}

    def paged_facts(self, facts: QuerySet[Fact], *, ordering: str = "id") -> Response:
        page, following = self.page(facts, ordering)
        return Response({"results": self.described(page), "next": following})

    def parsed(self, shape: type[Serializer]) -> dict[str, Any]:
        in_address = self.request.method in ("GET", "HEAD", "DELETE")
        return checked(shape, self.request.query_params.dict() if in_address else self.request.data)

    def parsed_for_review(self, shape: type[Serializer]) -> dict[str, Any]:
        """A member who has only their own space to decide must name it, or an empty list would pass for the team's."""
        asked = self.parsed(shape)
        self.actor.require_scope(Scope.ADMIN)
        if not asked.get("space") and all(space.is_personal for space in self.access.reviewed):
            raise Forbidden(f"{ONLY_ADMINS} For your own space, add space=personal.")
        return asked

    def page(self, rows: QuerySet[Any], ordering: str) -> tuple[list[Any], str | None]:
        """One page of `rows`, and the address of the next."""
        pages = Pages()
        pages.ordering = ordering
        try:
            page = pages.paginate_queryset(rows, self.request) or []
        except (NotFound, ValueError, ValidationError):
            raise Invalid("cursor", "Use the `next` address of an earlier page, unchanged.") from None
        pages.base_url = settings.PUBLIC_URL + self.request.get_full_path()
        return page, pages.get_next_link()

    def paged(self, rows: QuerySet[Any], render: Callable[[Any], Any], *, ordering: str = "id") -> Response:
        page, following = self.page(rows, ordering)
        return Response({"results": [render(row) for row in page], "next": following})
