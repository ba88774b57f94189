from collections.abc import Callable
from functools import cache
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.actors import Actor
from foundation.refusals import Invalid


def checked(shape: type[Serializer], data: Any) -> dict[str, Any]:
    return _instance_of(shape).to_internal_value(data)


@cache
def _instance_of(shape: type[Serializer]) -> Serializer:
    """Building a serializer copies all its fields. One that is given no data holds no state, and can be shared."""
    return shape()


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

    def parsed(self, shape: type[Serializer]) -> dict[str, Any]:
        in_address = self.request.method in ("GET", "HEAD", "DELETE")
        return checked(shape, self.request.query_params.dict() if in_address else self.request.data)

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
