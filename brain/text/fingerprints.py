"""When two wordings are the same fact."""

import hashlib
import re
import unicodedata

CONTESTED_NOTE = " (contested: check it before relying on it)"  # what the prompt adds to a line

_BULLETS = re.compile(r"^(?:[-*•] )+")
_FINAL_STOP = re.compile(r"(?<!\.) ?[.。]$")
_PROMPT_ESCAPE = re.compile(r"\\(?=#)")
_STRAIGHT_QUOTES = str.maketrans("‘’‚‛“”„‟", "''''\"\"\"\"", "\u200e\u200f\u061c\ufe0e\ufe0f")


def without_bullet(line: str) -> str:
    return _BULLETS.sub("", line)


def fold_case(text: str) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())


def fingerprint(text: str) -> str:
    """Ignores case, spacing, how accents are composed, curly quotes, a bullet and a final full stop."""
    line = without_bullet(" ".join(fold_case(text).translate(_STRAIGHT_QUOTES).split())).removesuffix(CONTESTED_NOTE)
    return text_hash(_FINAL_STOP.sub("", _PROMPT_ESCAPE.sub("", line)))


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
