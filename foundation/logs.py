"""Log lines that hold no credential, no key of one of our links, and nothing that a user wrote."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

from django.db import OperationalError

from foundation.text.masking import mask_secrets

_LINK_KEY = re.compile(r"(/(?:setup|join|enter|demo|password/reset)/)\S+")
_ABOUT_THE_MACHINE = (OSError, ImportError, OperationalError)
# These put what a client sent into their messages.
_QUOTING_LIBRARIES = ("mcp", "oauthlib", "oauth2_provider")


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord(vars(record) | {"msg": _message(record), "args": (), "exc_text": None})
        return _masked(super().format(record))

    def formatException(self, exc_info: Any) -> str:
        return _failure(*exc_info)


class JsonFormatter(logging.Formatter):
    """One object a line. A record's `fields`, which must be our own words, are added as they are."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _masked(_message(record)),
        }
        if record.exc_info:
            line["error"] = _masked(_failure(*record.exc_info))
        return json.dumps(line | getattr(record, "fields", {}))


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] in _QUOTING_LIBRARIES:
        return f"{record.name} complained in {record.funcName}, at line {record.lineno}."
    if record.name == "celery.app.trace" and record.exc_info and isinstance(record.args, dict):
        return f"The task {record.args.get('name')} failed."  # Celery's own line quotes the error
    if record.name == "django.request":  # its line has the address, which holds whatever the client put there
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        return f"A request to /{match.route} failed." if match else "A request failed."
    return record.getMessage()


def _failure(kind: Any, error: Any, trace: Any) -> str:
    """Where and of what kind. An error's own message may quote the text that it failed on, as may Postgres's detail."""
    if kind is None:
        return ""
    message = f": {error}".splitlines()[0] if isinstance(error, _ABOUT_THE_MACHINE) else ""
    return "".join([*traceback.format_tb(trace), f"{kind.__module__}.{kind.__qualname__}{message}"])


def _masked(text: str) -> str:
    return mask_secrets(_LINK_KEY.sub(r"\1...", text))
