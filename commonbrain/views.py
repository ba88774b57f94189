"""The health checks, the metrics, and the answers for requests that reach no view or break one."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError, connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.crypto import constant_time_compare

from accounts.tokens import bearer_token
from brain.api.problems import problem
from commonbrain.operating.parts import parts_up


def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


def readyz(request: HttpRequest) -> HttpResponse:
    """Only Postgres is needed to serve, so the loss of another part must not make a balancer drop this server."""
    down = [part for part, is_up in parts_up().items() if not is_up]
    is_ready = "postgres" not in down
    return JsonResponse({"ready": is_ready, "down": down}, status=200 if is_ready else 503)


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.OPERATING.metrics_token
    if not token:
        raise Http404
    if not constant_time_compare(bearer_token(request.headers.get("Authorization", "")), token):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    from commonbrain.operating.metrics import exposition

    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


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
