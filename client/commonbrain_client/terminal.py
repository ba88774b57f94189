"""What people wrote is shown as text: it can't move the cursor, start a line or reverse one."""

import json
import re
import sys
from collections.abc import Iterable

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(line: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], line)


def say(*lines: str) -> None:
    for line in lines:
        print(inert(line), flush=True)


def note(*lines: str) -> None:
    for line in lines:
        print(inert(line), file=sys.stderr, flush=True)


def progress(line: str) -> None:
    """It overwrites the last one, and an empty one clears it."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{inert(line)}", end="", file=sys.stderr, flush=True)


def show(answer: object, lines: Iterable[str], *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer, indent=2), flush=True)
    else:
        say(*lines)
