"""Words a block as facts that make sense alone, by carrying along whatever introduces it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from brain.text.drafts import TEXT_LIMIT
from brain.transfer.markup import fenced
from brain.transfer.readers.entries import Entry, Passage
from brain.transfer.readers.fields import find_fields, make_record, names_the_text
from brain.transfer.readers.notes.blocks import Block
from brain.transfer.readers.notes.inline import plain
from brain.transfer.readers.notes.links import NOT_UPLOADED, UPLOADED, linked_notes, only_links
from brain.transfer.readers.notes.outline import introduces, is_fragment, is_remark, refers_back
from brain.transfer.readers.notes.sections import Section
from brain.transfer.readers.passages import SENTENCE_END
from brain.transfer.readers.sources import Source
from brain.transfer.rows import excerpt_of, skipped_row

_LONGEST_LEAD = 250
_SHELLS = {"bash", "sh", "shell", "zsh", "console", "powershell"}
_TASKS = {"[ ] ": "To do: ", "[x] ": "Done: ", "[X] ": "Done: "}
_NOT_FACTS = {
    r"This (?:file|document) (?:provides|gives|contains) (?:guidance|instructions|context)\b(?:[^.]|\.\S)*\.?": (
        "This describes the file itself."
    ),
    r"~~[^~]*~~\.?": "This is struck out.",
    r"(?:\[?!\[[^\]]*\]\([^)]*\)(?:\]\([^)]*\))?\s*)+": "This is a picture.",
    r"\[[^\]]*\]\(#[^)]*\)": "This only links to a heading.",
    r"[\s.,:;*_=#~—–-]*|\[![A-Z]+\]": "This has no words.",
}
_NOT_A_FACT = re.compile("|".join(f"({pattern})" for pattern in _NOT_FACTS))


@dataclass(frozen=True)
class Wording:
    source: Source
    section: Section

    def entries(self, block: Block, lead: str = "") -> Iterator[Entry]:
        if block.kind == "row":
            yield self._row(block, lead)
        elif block.kind == "code" and block.text:
            yield self._with_code(block, f"{lead or self.section.heading or 'Code'}:", [block])
        elif block.kind != "code" and (reason := self._why_not_a_fact(block)):
            if block.text:
                yield skipped_row(self.source.place, block.line, reason, plain(block.text.removeprefix("<!--")))
            for child in block.children:
                yield from self.entries(child, lead)
        elif block.kind != "code":
            yield from self._statement(block, lead)

    def _why_not_a_fact(self, block: Block) -> str:
        if block.kind == "comment":
            return "This is a comment."
        if found := _NOT_A_FACT.fullmatch(block.text):
            return list(_NOT_FACTS.values())[(found.lastindex or 1) - 1]
        if (linked := linked_notes(block.text)) and only_links(block.text):
            return UPLOADED if linked <= self.source.beside else NOT_UPLOADED
        return ""

    def _statement(self, block: Block, lead: str) -> Iterator[Entry]:
        text = _text(block, numbered=bool(lead))
        asides = [child for child in block.children if child.kind == "code" or is_remark(child)]
        listed = [child for child in block.children if child.kind != "code" and not is_remark(child)]
        needs_heading = refers_back(text) or (is_fragment(block.text) and not listed)
        if not lead and (needs_heading or self.section.reverses) and not _opens_with(self.section.heading, text):
            lead = self.section.heading
        if not listed:
            yield self._with_code(block, _led(lead, text), asides)
            return
        if introduces(block.text) or is_fragment(block.text):
            said, opening = _last_sentence_apart(text)
        else:
            said, opening = text, text
        opening = _led(lead, opening)
        if self._reads_as_one(listed) and len(whole := _led(_led(lead, text), _series(listed))) <= TEXT_LIMIT:
            yield self._with_code(block, whole, asides)
            return
        if len(opening) > _LONGEST_LEAD:
            said = text
        if said or asides:
            yield self._with_code(block, _led(lead, said or text), asides)
        for child in listed:
            yield from self.entries(child, excerpt_of(opening, _LONGEST_LEAD))

    def _reads_as_one(self, listed: list[Block]) -> bool:
        """Steps, and items too slight to stand alone."""
        if any(each.kind != "item" or each.children or self._why_not_a_fact(each) for each in listed):
            return False
        is_chain = len(listed) > 1 and all(each.text.endswith(("→", "->", ",")) for each in listed[:-1])
        return is_chain or all(each.number is not None or is_fragment(each.text) for each in listed)

    def _with_code(self, block: Block, text: str, asides: list[Block]) -> Passage:
        code = [each for each in asides if each.kind == "code"]
        quoted = [f"{text} {each}" for each in _quotations(code[0])] if len(code) == 1 else []
        fitting = [each for each in quoted if len(each) <= TEXT_LIMIT]
        if fitting and (text.endswith(":") or code[0].language in _SHELLS):
            text = fitting[0]
        elif code and text.endswith(":"):
            # Several blocks may share one heading, and only the text tells facts apart.
            start = f", starting `{excerpt_of(code[0].text, 40)}`" if block.kind == "code" else ""
            text = f"{text} see the code in the details{start}"
        details = [fenced(each.text, each.language) if each.kind == "code" else plain(each.text) for each in asides]
        return self._passage(block, text, details)

    def _row(self, row: Block, lead: str) -> Entry:
        labels, values = ([plain(cell[side]) for cell in row.cells] for side in (0, 1))
        if names_the_text(labels) and "topic" in (names := find_fields(tuple(labels))).values():
            return make_record(self.source.place, row.line, labels, values, names)
        text = "; ".join(_led(label, value) for label, value in zip(labels, values, strict=True) if value)
        if not text:
            return skipped_row(self.source.place, row.line, "This row is empty.")
        return self._passage(row, _led(lead or (self.section.heading if self.section.reverses else ""), text), [])

    def _passage(self, block: Block, text: str, details: list[str]) -> Passage:
        kept = "\n\n".join([*details, self.section.note]).strip()
        return Passage(self.source.place, block.line, text, self.section.topic, kept)


def _text(block: Block, *, numbered: bool) -> str:
    text = plain(block.text)
    if text[:4] in _TASKS:
        text = _TASKS[text[:4]] + text[4:]
    return f"({block.number}) {text}" if numbered and block.kind == "item" and block.number is not None else text


def _opens_with(heading: str, text: str) -> bool:
    return bool(re.match(rf"{re.escape(heading)}(?::|\s|$)", text, re.IGNORECASE))


def _led(lead: str, text: str) -> str:
    return f"{lead.rstrip('.:： ')}: {text}" if lead else text


def _last_sentence_apart(text: str) -> tuple[str, str]:
    """Only the last sentence introduces a list, unless it is as bare as "For example:"."""
    end = max((found.end() for found in SENTENCE_END.finditer(text)), default=0)
    return ("", text) if len(text[end:].split()) < 4 else (text[:end].strip(), text[end:])


def _series(items: list[Block]) -> str:
    texts = [_text(each, numbered=True) for each in items]
    return "".join(f"{text} " if text.endswith((".", ",", ";", "→", "->")) else f"{text}; " for text in texts).rstrip(
        "; "
    )


def _quotations(code: Block) -> list[str]:
    """Commands are the very thing that a prompt should carry: with their comments, or else without."""
    lines = [" ".join(line.split()).partition(" # ") for line in code.text.split("\n") if line.strip()]
    is_script = re.search(r"`|\\$|^[#\s]|<<", code.text.replace("\n\n", "\n"), re.MULTILINE)
    if is_script or not lines or (len(lines) > 1 and code.language not in _SHELLS):
        return []
    return [
        "; ".join(f"`{command}` ({comment})" if comment else f"`{command}`" for command, _, comment in lines),
        "; ".join(f"`{command}`" for command, _, _ in lines),
    ]
