"""The health check, and the answers for requests that reach no view or break one."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from brain.api.problems import problem


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "This server does not know itself by that address. Its operator can set COMMONBRAIN_PUBLIC_URL to it."
        return failure(request, 400, "unknown_host", advice)
    if isinstance(exception, RequestDataTooBig):
        return failure(request, 413, "too_large", "The request is too large.")
    return failure(request, 400, "invalid", "The request could not be read.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 403, "forbidden", "You can't do that.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 404, "not_found", "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return failure(request, 503, "unavailable", "The database is not answering. Try again in a moment.")
    return failure(request, 500, "server_error", "Something went wrong on the server. Its log says what.")


def failure(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problem(status, code, message)
    # Without the request, so that the page needs neither a session nor the database.
    return HttpResponse(render_to_string("refused.html", {"message": message, "status": status}), status=status)
