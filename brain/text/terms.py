"""Turns text into the terms that search matches, for facts and queries alike."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import regex
import Stemmer

TERM_LIMIT = 64

STOP_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does for from had has have he her
    hers him his how i if in into is it its me my of on or our ours she should so some than that the their theirs
    them then there these they this those to us was we were what when where which who whom whose why will with
    would you your""".split()  # noqa: SIM905
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
# A word keeps its inner punctuation and the signs that end names such as C++ and C#.
WORD = regex.compile(
    rf"{_LETTER}+(?:[.@_/'’&-]{_LETTER}+)*(?:(?<=\p{{L}})(?:\+\+|#)(?!{_LETTER}))?|{_UNSPACED}+|\p{{So}}", regex.V1
)
_IS_UNSPACED = regex.compile(_UNSPACED).match
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+")
_CLITIC = regex.compile(r"'(?:s|re|ve|ll|d|m)$")
_VERSION = regex.compile(r"v?(\d+(?:\.\d+)+)")
_SEPARATORS = [regex.compile(pattern) for pattern in ("[@/]", "[_&'-]", r"\.")]


def terms(text: str) -> list[str]:
    """Stop words count only in capitals ("IT", "US"), or where the text has nothing else."""
    written = WORD.findall(text)
    return [term for word in written for term in word_terms(word)] or [fold(word)[:TERM_LIMIT] for word in written]


def matching_spans(text: str, wanted: Collection[str]) -> Iterator[tuple[int, int]]:
    """Where `text` holds any of the `wanted` terms, in order."""
    for word in WORD.finditer(text):
        if _IS_UNSPACED(word[0]):
            yield from ((at, at + 1) for at in range(*word.span()) if fold(text[at]) in wanted)
        elif any(term in wanted for term in word_terms(word[0])):
            yield word.span()


def fold(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word.replace("’", "'")).casefold()
        word = unicodedata.normalize("NFC", _ACCENTS.sub("", word))
    return _CLITIC.sub("", "".join(word.lower().split()))


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    folded = fold(word)
    if _IS_UNSPACED(word):
        # These scripts put no spaces between words, so each character and each pair stands in for one.
        return (*folded, *(folded[start : start + 2] for start in range(len(folded) - 1)))
    if folded in STOP_WORDS:
        return (folded,) if word.isupper() and len(word) > 1 else ()
    parts = (part for part in _whole_and_parts(folded) if part and part not in STOP_WORDS)
    return tuple(dict.fromkeys((stems([part])[0] if part.isalpha() else part)[:TERM_LIMIT] for part in parts))


def _whole_and_parts(word: str) -> Iterator[str]:
    """An address is found by its domain, and a ticket's key by its number; a version only whole."""
    if version := _VERSION.fullmatch(word):
        yield version[1]
        return
    yield word
    for separator in _SEPARATORS:
        if len(parts := separator.split(word)) > 1:
            for part in parts:
                yield from _whole_and_parts(part)
            return


def stems(words: Iterable[str]) -> list[str]:
    # A stemmer is cheap to make, and one must not be shared between threads.
    return Stemmer.Stemmer("english", 0).stemWords(words)
