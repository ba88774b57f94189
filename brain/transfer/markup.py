"""How our own Markdown is spelt, both ways."""

import re

EXPORT_MARK = "<!-- Exported by Commonbrain. Each fact below is imported exactly as it is written. -->"
INDENT = "  "

# HTML anywhere, and at the start of a line whatever could open a block.
_ACTIVE = re.compile(r"[\\<]|^[#>+*_~\[-]|^`(?=``)")
_NUMBERED = re.compile(r"^(\d+)(?=[.)](?: |$))")
_ESCAPED = re.compile(r"\\([\\<#>+*_~\[`.)-])")


def escaped(line: str) -> str:
    return _NUMBERED.sub(r"\1\\", _ACTIVE.sub(r"\\\g<0>", line))


def unescaped(line: str) -> str:
    return _ESCAPED.sub(r"\1", line)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
