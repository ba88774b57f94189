"""A sentence as the words that two facts can differ in. The word lists are English."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import regex

from brain.text.terms import STOP_WORDS, WORD, fold, stems


class Kind(StrEnum):
    NEGATION = "negation"
    NUMBER = "number"
    DATE = "date"
    NAME = "name"
    WORD = "word"
    LINK = "link"  # a function word or a comma
    CHANGE = "change"  # a word such as "now", which says that something was otherwise before


class Token(NamedTuple):
    key: str  # equal for two spellings or forms of one word
    kind: Kind
    start: int
    end: int


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEGATIONS = word_set("no not never none nobody nothing nowhere neither nor without cannot")
_CHANGES = word_set("now currently nowadays instead henceforth anymore")
_LINKS = STOP_WORDS | word_set(", : ? ; every each per within around near through onto also just")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_AMOUNTS = word_set(
    "twenty thirty forty fifty sixty ninety hundred thousand million half once twice first second third last"
)
_DATES = word_set(
    """monday tuesday wednesday thursday friday saturday sunday weekday weekend january february march april june july
    august september october november december noon midnight hourly daily nightly weekly monthly quarterly yearly
    annually minute hour day week month year"""
)
# A figure keeps its sign, currency, separators and unit: "-4", "€1,200", "1.5%", "15:00", "2027-03-01".
_FIGURE = r"(?<![\w.-])[-−+]?\p{Sc}?\d+(?:[.,:/-]\d+)*(?:%|\p{Sc}|[²³]|\p{L}{1,3})?(?![\w-])"
_TOKEN = regex.compile(
    rf"(?P<figure>{_FIGURE})|\bno (?:longer|one)\b|[,:?;]|{WORD.pattern}", regex.V1 | regex.IGNORECASE
)
_DATE_OR_TIME = regex.compile(r"\d+[/-]\d+[/-]\d+|\d+:\d+.*|\d+[ap]m")
_THOUSANDS = regex.compile(r",(?=\d{3}\b)")


@lru_cache(maxsize=4096)
def tokens(text: str) -> tuple[Token, ...]:
    return tuple(
        Token(*_read(found[0], bool(found["figure"]), found.start()), *found.span()) for found in _TOKEN.finditer(text)
    )


def _read(written: str, is_figure: bool, position: int) -> tuple[str, Kind]:
    if is_figure:
        return _THOUSANDS.sub("", written.lower()), Kind.DATE if _DATE_OR_TIME.fullmatch(
            written.lower()
        ) else Kind.NUMBER
    word, capital = fold(written), written[0].isupper() and position > 0
    if word in _NEGATIONS or word.endswith("n't") or " " in written:
        return "not", Kind.NEGATION
    if word in _NUMBERS or word in _AMOUNTS:
        return str(_NUMBERS.index(word)) if word in _NUMBERS else word, Kind.NUMBER
    if word.removesuffix("s") in _DATES or (word == "may" and capital):
        return word.removesuffix("s"), Kind.DATE
    if word in _CHANGES:
        return word, Kind.CHANGE
    if word in _LINKS and not (written.isupper() and len(written) > 1):
        return word, Kind.LINK
    return stems([word])[0], Kind.NAME if capital or not word.isalpha() else Kind.WORD
