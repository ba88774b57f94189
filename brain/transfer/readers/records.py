"""A record as a row: whole, or failed with the reason."""

from brain.text.drafts import KINDS, accept_draft
from brain.transfer.cells import tags_in
from brain.transfer.readers.dates import DayOrders
from brain.transfer.readers.entries import Record
from brain.transfer.readers.fields import name_key
from brain.transfer.rows import Row, excerpt_of, failed_row, skipped_row
from foundation.refusals import Invalid

_SPACE_LENGTH = 400
_RETIRED = {"deleted", "archived", "paused", "forgotten", "dismissed"}
_YES = {"yes", "y", "true", "1", "x", "✓", "✔", "pinned"}
_NO = {"no", "n", "false", "0", "-", ""}


def record_row(record: Record, orders: DayOrders) -> Row:
    place, line, fields, others = record
    text = fields.get("text", "")
    if text and (subject := fields.get("subject")):
        text = f"{subject} {text}" if subject.endswith(("?", ":")) else f"{subject}: {text}"
    for label, value in others:
        if value.lower() in _RETIRED and name_key(label) in ("state", "status"):
            return skipped_row(place, line, f"This is marked as {value.lower()}.", text)
    kind = name_key(fields.get("kind", ""))
    if kind and kind not in KINDS:
        kind, others = "", (("Kind", fields["kind"]), *others)
    kept = "\n".join(f"{label}: {value}" for label, value in others)
    try:
        return Row(
            place,
            line,
            accept_draft(
                text=text,
                topic=fields.get("topic", ""),
                details=f"{fields.get('details', '')}\n\n{kept}" if kept else fields.get("details", ""),
                tags=tags_in(fields.get("tags", "")),
                kind=kind,
                pinned=_is_pinned(fields.get("pinned", "")),
                dated=orders.read(record, "dated"),
                ends_at=orders.read(record, "ends_at"),
                review_at=orders.read(record, "review_at"),
            ),
            space=excerpt_of(fields["space"], _SPACE_LENGTH) if "space" in fields else "",
        )
    except Invalid as refusal:
        return failed_row(place, line, refusal.message, text or ", ".join([*fields.values(), kept]).strip(", "))


def _is_pinned(cell: str) -> bool:
    word = cell.lower().rstrip(".")
    if word not in _YES and word not in _NO:
        raise Invalid("pinned", f"“{excerpt_of(cell)}” is neither yes nor no.")
    return word in _YES
