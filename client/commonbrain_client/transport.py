"""HTTP by the standard library, because a hook can't afford to import more."""

import json
import ssl
from functools import cache
from http.client import HTTPException, HTTPMessage
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit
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
    headers: dict[str, str] | None = None,
    timeout: float = TIMEOUT,
) -> Answer:
    sent = {"Accept": "application/json", "User-Agent": "commonbrain-client", **(headers or {})}
    data = urlencode(form).encode() if form else None
    if body is not None:
        data, sent["Content-Type"] = json.dumps(body).encode(), "application/json"
    parts = urlsplit(url)
    opener = _opener(secure=parts.scheme == "https", direct=is_loopback(url))
    try:
        with opener.open(Request(url, data, sent, method=method), timeout=timeout) as response:
            return _answer(response.status, response.headers, response.read(), parts.netloc)
    except (OSError, HTTPException) as error:
        raise Unreachable(f"No answer from {parts.netloc}: {getattr(error, 'reason', error)}") from error


@cache
def _opener(*, secure: bool, direct: bool) -> OpenerDirector:
    """It follows no redirect, which would take the token along, and loads certificates only for HTTPS."""
    opener = OpenerDirector()
    opener.add_handler(HTTPSHandler(context=ssl.create_default_context()) if secure else HTTPHandler())
    if not direct:
        opener.add_handler(HTTPHandler() if secure else HTTPSHandler())  # a proxy may use the other scheme
        opener.add_handler(ProxyHandler())
    return opener


def _answer(status: int, headers: HTTPMessage, content: bytes, host: str) -> Answer:
    try:
        body = json.loads(content or b"{}")
    except ValueError:
        body = None
    if isinstance(body, dict):
        if status < 300 or status == 304:
            return Answer(status, headers, body)
        # REST answers with RFC 9457's names, and OAuth with RFC 6749's.
        if code := body.get("code") or body.get("error"):
            raise Problem(status, str(code), str(body.get("detail") or body.get("error_description") or code), body)
    advice = f"It points to {headers['Location']}." if "Location" in headers else "Is it a running Commonbrain?"
    raise Problem(status, "unexpected_answer", f"{host} gave an unexpected answer ({status}). {advice}", {})
