"""HTTP by the standard library, because a hook can't afford to import more."""

import json
import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.client import HTTPException, HTTPMessage, HTTPResponse
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from commonbrain_client.errors import BrainError, Problem, Unreachable

TIMEOUT = 30.0


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: Any


def server_address(url: str) -> str:
    """People paste the address that they gave an AI tool, so a final /mcp is dropped."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable:
        raise BrainError("Give the server's address in full, such as https://brain.example.com.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/').removesuffix('/mcp')}"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def send(
    method: str,
    url: str,
    *,
    body: dict[str, Any] | None = None,
    form: dict[str, str] | None = None,
    file: tuple[str, bytes] | None = None,
    headers: dict[str, str] | None = None,
    timeout: float = TIMEOUT,
) -> Answer:
    sent, data = dict(headers or {}), urlencode(form).encode() if form else None
    if body is not None:
        data, sent["Content-Type"] = json.dumps(body).encode(), "application/json"
    if file:
        data, sent["Content-Type"] = _multipart(*file)
    with _reaching(url), _open(Request(url, data, sent, method=method), timeout) as response:
        return _answer(response, url)


def download(url: str, *, headers: dict[str, str], timeout: float) -> Iterator[bytes]:
    """A refusal is raised at once. The file then comes a piece at a time."""
    with _reaching(url):
        response = _open(Request(url, headers=headers), timeout)
        if response.status != 200 or "Content-Disposition" not in response.headers:
            with response:
                _answer(response, url)
                raise _unexpected(response, url)

    def pieces() -> Iterator[bytes]:
        with _reaching(url), response:
            while piece := response.read(2**16):
                yield piece
            if response.length:
                raise HTTPException("the download was cut short")

    return pieces()


def _multipart(name: str, content: bytes) -> tuple[bytes, str]:
    boundary, name = os.urandom(16).hex(), quote(name, errors="replace")
    head = f"--{boundary}\r\nContent-Disposition: form-data; name=file; filename*=UTF-8''{name}\r\n\r\n"
    return head.encode() + content + f"\r\n--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException) as error:
        raise Unreachable(f"No answer from {urlsplit(url).netloc}: {getattr(error, 'reason', error)}") from error


def _open(request: Request, timeout: float) -> HTTPResponse:
    return _opener(secure=request.type == "https", direct=is_loopback(request.full_url)).open(request, timeout=timeout)


@cache
def _opener(*, secure: bool, direct: bool) -> OpenerDirector:
    """It follows no redirect, which would take the token along, and loads certificates only for HTTPS."""
    opener = OpenerDirector()
    opener.addheaders = [("Accept", "application/json"), ("User-Agent", "commonbrain-client")]
    opener.add_handler(HTTPSHandler(context=ssl.create_default_context()) if secure else HTTPHandler())
    if not direct:
        opener.add_handler(HTTPHandler() if secure else HTTPSHandler())  # a proxy may use the other scheme
        opener.add_handler(ProxyHandler())
    return opener


def _answer(response: HTTPResponse, url: str) -> Answer:
    status = response.status
    try:
        body = json.loads(response.read() or b"{}")
    except ValueError:
        body = None
    if isinstance(body, dict):
        if status < 300 or status == 304:
            return Answer(status, response.headers, body)
        # REST answers with RFC 9457's names, and OAuth with RFC 6749's.
        if code := body.get("code") or body.get("error"):
            raise Problem(status, str(code), str(body.get("detail") or body.get("error_description") or code), body)
    raise _unexpected(response, url)


def _unexpected(response: HTTPResponse, url: str) -> Problem:
    status, location = response.status, response.headers["Location"]
    advice = f"It points to {location}." if location else "Is it a running Commonbrain?"
    detail = f"{urlsplit(url).netloc} gave an unexpected answer ({status}). {advice}"
    return Problem(status, "unexpected_answer", detail, {})
