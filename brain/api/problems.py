"""Every error is an RFC 9457 problem with a stable code."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse, JsonResponse
from rest_framework import exceptions

from foundation.refusals import Refusal

_OWN_WORDS = {
    exceptions.NotAuthenticated: "Send an API token in the header: Authorization: Bearer TOKEN.",
    exceptions.UnsupportedMediaType: "Send the body as JSON, with the header: Content-Type: application/json.",
}


def problem(status: int, code: str, detail: str, **context: Any) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return JsonResponse(body | context, DjangoJSONEncoder, status=status, content_type="application/problem+json")


def answer_exception(error: Exception, context: Any) -> HttpResponse | None:
    if isinstance(error, Refusal):
        response = problem(error.status, error.code, error.message, **error.context)
        for name, value in error.headers.items():
            response[name] = value
        return response
    if isinstance(error, exceptions.ValidationError):
        errors = field_errors(error.detail)
        detail = " ".join(f"{field}: {cause}" for field, causes in errors.items() for cause in causes)
        return problem(400, "invalid", detail, errors=errors)
    if isinstance(error, exceptions.APIException):
        response = problem(error.status_code, error.default_code, _OWN_WORDS.get(type(error), str(error.detail)))
        if error.status_code == HTTPStatus.UNAUTHORIZED:
            response["WWW-Authenticate"] = "Bearer"
        return response
    return None


def field_errors(detail: Any) -> dict[str, list[str]]:
    """DRF nests the errors of a list by position; a caller wants the causes by field."""
    return {"body" if field == "non_field_errors" else field: list(_causes(causes)) for field, causes in detail.items()}


def _causes(detail: Any) -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from (
                cause if isinstance(key, int) or key == "non_field_errors" else f"{key}: {cause}"
                for cause in _causes(inner)
            )
    else:
        yield from map(str, detail)
