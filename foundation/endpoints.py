"""Posts JSON to a server that the operator chose, such as a model's."""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import orjson
import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, ReadTimeoutError

_pool = urllib3.PoolManager(maxsize=16, retries=False)  # nor redirects, which would take the text elsewhere
_waits = urllib3.Retry(retry_after_max=3600)


class Fault(Enum):
    UNREACHABLE = auto()  # or too slow
    DENIED = auto()
    MISSING = auto()
    BUSY = auto()
    REJECTED = auto()
    BROKEN = auto()


_FAULTS = {
    **dict.fromkeys((400, 413, 422), (Fault.REJECTED, "It rejected the call")),
    **dict.fromkeys((401, 403), (Fault.DENIED, "It did not accept the key")),
    404: (Fault.MISSING, "It has no such model, or the address has the wrong path"),
    429: (Fault.BUSY, "Its rate limit or quota has been reached"),
    503: (Fault.BUSY, "It is overloaded or still starting"),
}


class CallFailed(Exception):
    """Its message is safe to store and show. The server's own words are left out: they may quote the key or a text."""

    def __init__(self, fault: Fault, message: str, *, retry_after: float = 0) -> None:
        super().__init__(message)
        self.fault, self.retry_after = fault, retry_after


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(default="", repr=False)

    def post(self, path: str, body: dict[str, Any], *, seconds: float) -> Any:
        deadline, parts = time.monotonic() + seconds, []
        with self._answer(path, body, seconds) as answer:
            # The socket's time-out starts anew with each byte, so it would never end an answer that trickles.
            while part := answer.read1():
                if time.monotonic() > deadline:
                    raise _too_slow(seconds)
                parts.append(part)
            return orjson.loads(b"".join(parts))

    def stream(self, path: str, body: dict[str, Any], *, seconds: float) -> Generator[Any]:
        """An answer of one JSON value a line, with at most `seconds` between them. Closing it hangs up."""
        with self._answer(path, body, seconds) as answer:
            yield from map(orjson.loads, answer)

    @contextmanager
    def _answer(self, path: str, body: dict[str, Any], seconds: float) -> Iterator[Any]:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        timeout = urllib3.Timeout(total=seconds)
        try:
            with _pool.request(
                "POST", self.url + path, json=body, headers=headers, timeout=timeout, preload_content=False
            ) as answer:
                if answer.status != 200:
                    fault, words = _FAULTS.get(answer.status, (Fault.BROKEN, "It failed"))
                    raise CallFailed(fault, f"{words} ({answer.status}).", retry_after=_retry_after(answer))
                yield answer
        except ReadTimeoutError:
            raise _too_slow(seconds) from None
        except HTTPError as error:
            raise CallFailed(Fault.UNREACHABLE, f"The connection failed ({type(error).__name__}).") from None
        except orjson.JSONDecodeError:
            raise CallFailed(Fault.BROKEN, "Its answer was not JSON.") from None


def _too_slow(seconds: float) -> CallFailed:
    return CallFailed(Fault.UNREACHABLE, f"It did not answer within {seconds:g} s.")


def _retry_after(answer: urllib3.BaseHTTPResponse) -> float:
    try:
        return _waits.get_retry_after(answer) or 0
    except InvalidHeader:
        return 0
