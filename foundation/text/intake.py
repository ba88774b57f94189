"""The one gate that users' text passes on its way in."""

from foundation.refusals import Invalid
from foundation.text.cleaning import one_line, visible_text
from foundation.text.masking import MASK, mask_secrets

# Limits apply after masking, since a pasted key is long. Past this much over, nothing is even read.
ROOM_FOR_SECRETS = 10_000


class Intake:
    """Cleans and masks the fields of one request, and remembers where it found secrets."""

    def __init__(self) -> None:
        self.masked: list[str] = []

    def line(self, field: str, raw: str, *, limit: int, required: bool = False) -> str:
        text = self._accept(field, raw, limit, keep_lines=False)
        if required and not text:
            raise Invalid(field, "This can't be empty.")
        return text

    def paragraphs(self, field: str, raw: str, *, limit: int) -> str:
        return self._accept(field, raw, limit, keep_lines=True)

    def _accept(self, field: str, raw: str, limit: int, *, keep_lines: bool) -> str:
        text = raw
        if len(raw) <= limit + ROOM_FOR_SECRETS:
            cleaned = visible_text(raw).strip() if keep_lines else one_line(visible_text(raw))
            text = mask_secrets(cleaned)
            if text != cleaned and field not in self.masked:
                self.masked.append(field)
        if len(text) > limit:
            raise Invalid(field, f"This is {len(text):,} characters long; the limit is {limit:,}.")
        return text


def accept_name(field: str, raw: str, *, limit: int) -> str:
    """A name with a hole in it is of no use, so one that holds a secret is refused."""
    name = Intake().line(field, raw, limit=limit, required=True)
    if MASK in name:
        raise Invalid(field, "This looks like a secret. Give a name in its place.")
    return name
