"""Serves Django's WSGI handler from the ASGI server, with one trip to a thread per request.

Django's ASGI handler and the general bridges make several trips, which costs as much as a search.
Reading the body here also keeps a slow client from holding a thread, and gives a chunked body the
length without which Django would take it for empty.
"""

import io
from typing import Any

from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from foundation.threads import on_thread

QUICK_PATHS = ("/api/v1/prompt", "/api/v1/search")


class Bridge:
    def __init__(self, handler: WSGIHandler) -> None:
        self.handler = handler

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        body, more = io.BytesIO(), True
        # One chunk past the limit is enough for Django to refuse it.
        while more and body.tell() <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body.write(message.get("body", b""))
            more = message.get("more_body", False)
        environ: Any = build_environ(scope, body)  # type: ignore[arg-type]
        environ["CONTENT_LENGTH"] = str(body.tell())
        body.seek(0)
        start, content = await on_thread(self._respond, environ, quick=scope["path"] in QUICK_PATHS)
        await send(start)
        await send({"type": "http.response.body", "body": content})

    def _respond(self, environ: Any) -> tuple[dict[str, Any], bytes]:
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

        response: Any = self.handler(environ, start_response)  # type: ignore[arg-type]
        try:
            return start, b"".join(response)
        finally:
            response.close()
