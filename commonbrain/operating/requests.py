"""Times requests for the metrics and the request log. With both off, none of this is in a request's way."""

import logging
from collections.abc import Awaitable, Callable
from http import HTTPMethod
from time import perf_counter
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from foundation.middleware import View

logger = logging.getLogger(__name__)
logger.setLevel(logging.INFO)

Application = Callable[[Any, Any, Any], Awaitable[None]]
Observer = Callable[[str, str, int, float], None]

_METHODS = frozenset(method.value for method in HTTPMethod)
_HUNG_UP = 499  # as nginx has it


def observed(application: Application, *, route: str = "other") -> Application:
    """`route` stands for requests that match no pattern. An address is never used: it can hold ids and keys."""
    observers = _observers()
    if not observers:
        return application

    async def observe(scope: Any, receive: Any, send: Any) -> None:
        started, status = perf_counter(), _HUNG_UP

        def note_status(message: Any) -> Awaitable[None]:
            nonlocal status
            status = message.get("status", status)
            return send(message)

        try:
            await application(scope, receive, note_status)
        except Exception:
            status = 500
            raise
        finally:
            method, seconds = scope["method"] if scope["method"] in _METHODS else "other", perf_counter() - started
            for observer in observers:
                observer(method, scope.get("pattern", route), status, seconds)

    return observe


def note_route(respond: View) -> View:
    if not _observers():
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if request.resolver_match:
            request.META["asgi.scope"]["pattern"] = f"/{request.resolver_match.route}"
        return response

    return middleware


def _observers() -> list[Observer]:
    observers: list[Observer] = [_log] if settings.OPERATING.logs_requests else []
    if settings.OPERATING.metrics_token:
        from commonbrain.operating.metrics import count_request

        observers.append(count_request)
    return observers


def _log(method: str, route: str, status: int, seconds: float) -> None:
    fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
    logger.info("%(method)s %(route)s %(status)s %(ms)s ms", fields, extra={"fields": fields})
