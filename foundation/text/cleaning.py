"""Makes text be what a reader sees, so that nobody approves something hidden."""

import unicodedata

import regex

_INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}\uFFF9-\uFFFB]"
_EMOJI = r"\p{Extended_Pictographic}"
_JOINING_SCRIPT = r"[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Inherited}\p{DI}]]"
_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}--\p{DI}]"
_FLAG_TAGS = "|".join("".join(chr(0xE0000 + ord(c)) for c in region) for region in ("gbeng", "gbsct", "gbwls"))

# Each is allowed once, directly beside the character that needs it: runs of them can spell a message.
_NEEDED = "|".join(
    (
        rf"(?<=\U0001F3F4)(?:{_FLAG_TAGS})\U000E007F",
        rf"(?<={_EMOJI})[\uFE0E\uFE0F]",
        r"(?<=[0-9#*])\uFE0F(?=\u20E3)",
        rf"(?<={_EMOJI}[\uFE0F\p{{Emoji_Modifier}}]?)\u200D(?={_EMOJI})",
        rf"(?<={_JOINING_SCRIPT}\p{{Mn}}?)(?<!\p{{DI}})[\u200C\u200D]",
        r"(?<=\p{Han})[\uFE00-\uFE02\U000E0100-\U000E011F]",
        r"(?<=[\p{Mongolian}--\p{DI}])[\u180B-\u180F]",
        rf"(?<={_RIGHT_TO_LEFT}\p{{P}}?)[\u200E\u200F\u061C]",
    )
)
_HIDDEN = regex.compile(rf"(?=[^\n\t -~])(?:({_NEEDED})|{_INVISIBLE})", regex.V1)


def visible_text(text: str) -> str:
    """`text` in composed form, with plain line breaks and without characters that can hide something."""
    text = "\n".join(text.splitlines())
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _HIDDEN.sub(r"\1", text))


def one_line(text: str) -> str:
    return " ".join(text.split())
