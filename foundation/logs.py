import logging
import re

from foundation.text.masking import mask_secrets

_LINK_KEY = re.compile(r"(/(?:setup|join|demo|password/reset)/)\S+")


class MaskingFormatter(logging.Formatter):
    """A last guard: keeps credentials, and the keys in our own links, out of messages and tracebacks."""

    def format(self, record: logging.LogRecord) -> str:
        return mask_secrets(_LINK_KEY.sub(r"\1...", super().format(record)))
