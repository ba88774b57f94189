import logging
import re
import traceback
from typing import Any

from django.db import OperationalError

from foundation.text.masking import mask_secrets

_LINK_KEY = re.compile(r"(/(?:setup|join|demo|password/reset)/)\S+")
_ABOUT_THE_MACHINE = (OSError, ImportError, OperationalError)


class DiscreetFormatter(logging.Formatter):
    """Keeps credentials, the keys in our own links and users' text out of the log."""

    def format(self, record: logging.LogRecord) -> str:
        return mask_secrets(_LINK_KEY.sub(r"\1...", super().format(record)))

    def formatException(self, exc_info: Any) -> str:
        """Where and of what kind. An error's own message may quote the text that it failed on."""
        kind, error, trace = exc_info
        message = f": {error}" if isinstance(error, _ABOUT_THE_MACHINE) else ""
        return "".join([*traceback.format_tb(trace), f"{kind.__module__}.{kind.__qualname__}{message}"])
