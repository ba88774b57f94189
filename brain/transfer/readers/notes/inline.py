"""Markdown's inline marks as plain text. Code spans stay: a model and a person both read them well."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MARKED = re.compile(r"[*\[\\<&]|(?<!\w)_")
_STYLE_TAG = re.compile(r"<!--|</?(?:a|b|br|code|em|i|img|kbd|span|strong|u)(?:\s[^>]*)?/?>", re.IGNORECASE)
# The parser's time grows faster than its input on long runs of marks.
_LONGEST = 20_000


def plain(markdown: str) -> str:
    if len(markdown) > _LONGEST or not _MARKED.search(markdown):
        return " ".join(markdown.split())
    text = ""
    closings: list[str] = []
    for token in _parser().parseInline(markdown)[0].children or []:
        if token.nesting == 1:
            opening, closing = _marks(token, text)
            text += opening
            closings.append(closing)
        elif token.nesting == -1:
            closing = closings.pop()
            text += "" if token.type == "link_close" and text.endswith(closing[2:-1]) else closing
        else:
            text += _content(token)
    return " ".join(text.split())


def _marks(token: "Token", before: str) -> tuple[str, str]:
    if token.type == "link_open":
        address = str(token.attrs["href"]).removeprefix("mailto:")
        return "", "" if address.startswith("#") or not address else f" ({address})"
    # __init__, 2*3*4 and src/*/x/* were never meant as emphasis.
    is_literal = token.markup == "__" or (token.markup == "*" and bool(re.match(r"[\w/.]", before[-1:])))
    return (token.markup, token.markup) if is_literal else ("", "")


def _content(token: "Token") -> str:
    if token.type == "code_inline":
        return f"{token.markup}{token.content}{token.markup}"
    if token.type == "html_inline" and _STYLE_TAG.match(token.content):
        return " " if token.content.lower().startswith("<br") else ""
    if token.markup == "\\\\":
        return token.markup  # \\server\share
    return " " if token.type.endswith("break") else token.content


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class AddressesAsWritten(MarkdownIt):
        def normalizeLink(self, url: str) -> str:
            return url

        normalizeLinkText = normalizeLink  # type: ignore[assignment]

    return AddressesAsWritten().disable("text_join")
