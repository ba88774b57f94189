"""Describes the API to drf-spectacular."""

from collections.abc import Callable
from typing import Any, TypedDict

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from brain.api.outputs import Problem

PAGING = [
    OpenApiParameter("limit", int, description="Results a page: 100 by default, 1,000 at most."),
    OpenApiParameter("cursor", str, description="From the `next` address of the page before."),
]


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/problem+json": {"schema": resolve_type_hint(Problem)}}
            operation["responses"]["4XX"] = {"description": "A problem, with a stable `code`.", "content": content}
        return operation


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "brain.api.authentication.BearerToken"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def page_of(result: type) -> Any:
    return TypedDict("Page", {"results": list[result], "next": str | None})  # type: ignore[operator, valid-type]


def documented(name: str, summary: str, scope: str, answers: dict[int, Any], **more: Any) -> Callable[[Any], Any]:
    responses = {status: OpenApiResponse(shape and resolve_type_hint(shape)) for status, shape in answers.items()}
    return extend_schema(operation_id=name, summary=f"{summary} ({scope})", responses=responses, **more)
