"""What every call needs: the address, the token and its renewal."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

from commonbrain_client.errors import BrainError, Problem
from commonbrain_client.transport import TIMEOUT, Answer, send, server_address

# The server reads a whole file, or writes one, before it starts to answer.
FILE_TIMEOUT = 600.0

T = TypeVar("T")


class Caller:
    """`renew` is given a token that was refused, and returns one to try instead."""

    def __init__(
        self, url: str, token: str, *, timeout: float = TIMEOUT, renew: Callable[[str], str] | None = None
    ) -> None:
        self.url, self.token, self.timeout, self._renew = server_address(url), token.strip(), timeout, renew
        if not (self.token and self.token.isascii() and self.token.isprintable()):
            raise BrainError("That is not a token. Copy it again, on one line.")

    def _pages(self, path: str, **arguments: Any) -> Iterator[Any]:
        query = urlencode(given(**arguments))
        while True:
            page = self._call("GET", f"{path}?{query}").body
            yield from page["results"]
            if not page["next"]:
                return
            # `next` names the server's public address, which may not be the one that this token was meant for.
            query = urlsplit(page["next"]).query

    def _call(
        self, method: str, path: str, body: dict[str, Any] | None = None, headers: dict[str, str] | None = None
    ) -> Answer:
        return self._signed(
            path, lambda url, token: send(method, url, body=body, headers=token | (headers or {}), timeout=self.timeout)
        )

    def _signed(self, path: str, request: Callable[[str, dict[str, str]], T]) -> T:
        def attempt(token: str) -> T:
            return request(f"{self.url}/api/v1/{path}", {"Authorization": f"Bearer {token}"})

        token = self.token
        try:
            return attempt(token)
        except Problem as problem:
            if problem.status != 401 or not self._renew:
                raise
        self.token = self._renew(token)
        return attempt(self.token)


def given(**arguments: Any) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}
