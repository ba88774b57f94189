"""The marked block of a rules file, such as AGENTS.md."""

import re

from commonbrain_client.errors import BrainError
from commonbrain_client.files import line_ending
from commonbrain_client.terminal import inert

BEGIN, END = "<!-- commonbrain:begin -->", "<!-- commonbrain:end -->"
NOTICE = "<!-- `brain sync` overwrites this block. Change the facts in Commonbrain. -->"

_MARKER = re.compile(rf"(?:^|(?<=\A\ufeff))[ \t]*({BEGIN}|{END})(?=[ \t]*\r?$)", re.MULTILINE)
# What a reader of the file would act on: HTML (the markers too), an image, and an @path that includes a file.
_ACTIVE = re.compile(r"<(?=[A-Za-z!/?])|!(?=\[)|(?<![^\W_])@(?=\S)")
_ENTITIES = {"<": "&lt;", "!": "&#33;", "@": "&#64;"}


def with_block(text: str, prompt: str) -> str:
    """The file's text with the prompt between the markers, which are added at the end if it has none."""
    newline = line_ending(text)
    lines = [_ACTIVE.sub(lambda found: _ENTITIES[found[0]], inert(line)) for line in prompt.split("\n") if line]
    block = newline.join([BEGIN, NOTICE, "", *lines, "", END])
    markers = list(_MARKER.finditer(text))
    if not markers:
        gap = "" if not text or text.endswith(2 * newline) else newline if text.endswith("\n") else 2 * newline
        return f"{text}{gap}{block}{newline}"
    if [marker[1] for marker in markers] != [BEGIN, END]:
        raise BrainError(f"The file must have one line {BEGIN} and, after it, one line {END}. Nothing was changed.")
    return text[: markers[0].start(1)] + block + text[markers[1].end(1) :]
