"""Lines that point at other files of notes, as an index such as MEMORY.md has."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

NOT_UPLOADED = "This links to a file that was not uploaded. To import it too, upload the folder as a zip."
UPLOADED = "This only links to another file in the zip."

_LINK = re.compile(
    r"\[[^\[\]]*\]\(<?(?![a-z]+:)([^()#>]+\.(?:md|markdown|txt))(?:#[^()]*)?>?\)"  # [Title](file.md)
    r"|\[\[([^\[\]|#]+)(?:[|#][^\[\]]*)?\]\]"  # [[file]]
    r"|(?<!\S)@(\S+\.md)\b",  # an include
    re.IGNORECASE,
)
_POINTING = re.compile(r"\b(?:see|also|read|for|more|in|details|and|the|here)\b", re.IGNORECASE)


def link_key(path: str) -> str:
    return PurePosixPath(unquote(path).strip()).stem.casefold()


def linked_notes(markdown: str) -> set[str]:
    return {link_key("".join(found)) for found in _LINK.findall(markdown)}


def only_links(markdown: str) -> bool:
    """Whether it has too few words of its own to state anything."""
    rest = _POINTING.sub("", _LINK.sub("", markdown))
    return len(re.findall(r"\w+", rest)) < 2 and len(re.findall(r"\w", rest)) < 12


def is_index_entry(markdown: str) -> bool:
    return bool(_LINK.match(markdown.lstrip("*_")))
