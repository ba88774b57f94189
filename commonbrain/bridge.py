"""Serves Django's WSGI handler from the ASGI server, with one trip to a thread for most requests.

Django's ASGI handler and the general bridges make several trips, which costs as much as a search.
Reading the body here also keeps a slow client from holding a thread, and gives a chunked body the
length without which Django would take it for empty.
"""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

from a2wsgi.wsgi import build_environ
from django.core.handlers.wsgi import WSGIHandler

from commonbrain.limits import body_limit
from foundation.threads import on_thread

QUICK_PATHS = ("/api/v1/prompt", "/api/v1/search")
IN_MEMORY = 2**20  # of a body, and of a file that is being sent


class Bridge:
    def __init__(self, handler: WSGIHandler) -> None:
        self.handler = handler

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with SpooledTemporaryFile(IN_MEMORY) as body:
            environ: Any = build_environ(scope, body)  # type: ignore[arg-type]
            limit, declared = body_limit(scope["path"]), int(environ.get("CONTENT_LENGTH") or 0)
            # What is past the limit is not read: its length is enough for Django to refuse it.
            more = declared <= limit
            while more and body.tell() <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            environ["CONTENT_LENGTH"] = str(max(body.tell(), declared))
            body.seek(0)
            start, content, rest = await on_thread(self._respond, environ, quick=scope["path"] in QUICK_PATHS)
        await send(start)
        while len(content) >= IN_MEMORY:
            await send({"type": "http.response.body", "body": content, "more_body": True})
            content = await on_thread(next, rest, b"")
        await send({"type": "http.response.body", "body": content})

    def _respond(self, environ: Any) -> tuple[dict[str, Any], bytes, Iterator[bytes]]:
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

        pieces = _pieces(self.handler(environ, start_response))  # type: ignore[arg-type]
        return start, next(pieces), pieces


def _pieces(response: Any) -> Iterator[bytes]:
    """Only the last is shorter than IN_MEMORY, and the response is closed before that one is given."""
    piece = bytearray()
    try:
        for chunk in response:
            piece += chunk
            if len(piece) >= IN_MEMORY:
                yield bytes(piece)
                piece.clear()
    finally:
        response.close()
    yield bytes(piece)
