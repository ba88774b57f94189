"""Where a person asks, in so many words, for something to be remembered. English only."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brain.text.drafts import TEXT_LIMIT
from brain.text.fingerprints import fingerprint
from brain.transfer.rows import excerpt_of
from brain.transfer.transcripts.turns import Turn
from brain.transfer.wrapping import NOT_AN_ABBREVIATION, statements

_CODE_OR_QUOTED_LINES = re.compile(
    r"^ {0,3}(`{3,}|~{3,})[^`\n]*$(?s:.*?)(?:^ {0,3}\1|\Z)|^(?: {0,3}>| {4}|\t).*", re.MULTILINE
)
_QUOTATION = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^“”]*”|«[^«»]*»|(?<!\w)['‘][^'‘]{0,500}['’](?!\w)")
_SENTENCE = re.compile(rf"\S.*?(?:{NOT_AN_ABBREVIATION}[.!?](?= )|$)")
_FOR_LATER = r"(?:for (?:the )?future(?: reference| chats| sessions)?|for (?:next time|later)|going forward)"
_FILLER = rf"(?:ok(?:ay)?|also|and|but|so|oh|hey|thanks|btw|by the way|one more thing|please|just|always|{_FOR_LATER})"
_KEEP = r"(?:remember|(?:keep|bear) in mind|(?:don['’]?t|do not|never) forget|make a note|memori[sz]e)"
_THEN = r"(?: that\b[:,]?|(?: this| the following)?(?::|,| [—–-]))"
_REQUEST = re.compile(
    # Only at the start of a sentence or clause is it an order: "I remember that" and "don't remember that" are not.
    rf"(?:^(?:[-*•] |\d+[.)] )?|; |, (?=(?:and |but |so )?please |(?:and|but|so) {_KEEP}))(?:{_FILLER}[,:]? ){{0,4}}"
    r"(?:(?P<polite>(?:can|could|would|will) you (?:please )?)|I(?: want| need|['’]d like| would like) you to )?"
    rf"(?:{_KEEP}(?:,? please)?(?:,? {_FOR_LATER})?(?:{_THEN}|(?= (?:we|I|our|my)\b))"
    rf"|note {_FOR_LATER}{_THEN}|for future reference[:,](?: note that)?"
    rf"|(?:add|save) (?:this |it )?to (?:your |the team |team )?memory{_THEN}"
    r"|(?:remember|don['’]?t forget) to(?= (?:always|never) )) ",
    re.IGNORECASE,
)
# "Remember that time when ...", "remember that bug we had" and "remember, to close ..." state nothing.
# "It is on Tuesdays" says nothing alone, and what holds today is part of the task at hand.
_NO_STATEMENT = re.compile(
    r"(?:time|day|one|thing) (?:when|we|I|you|where)\b|(?:to|how|what|for me|for later|for next)\b"
    r"|(?!when|if|before|after|since|while|once|today|now)[a-z]+ (?:we|I|you) (?:had|saw|found|fixed|discussed)\b"
    r"|(?i:it|this|that|they|these|those)(?: is| are| was| were|['’]s|['’]re)\b|.*\b(?i:today|tonight|right now)\b"
)
_ABOUT_THE_SPEAKER = re.compile(r"\b(?:I(?![/.-]\w)|i(?=[ '’])|[Mm]y|me|mine|myself)\b")
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*[,:]?")


class Request(NamedTuple):
    text: str
    quote: str
    personal: bool


def explicit_requests(turns: Iterable[Turn]) -> list[Request]:
    found: dict[str, Request] = {}
    for turn in turns:
        if turn.role == "user":
            for request in filter(None, (_request(*sentence) for sentence in _sentences(turn.text))):
                found.setdefault(fingerprint(request.text), request)
    return list(found.values())


def is_about_speaker(said: str) -> bool:
    return bool(_ABOUT_THE_SPEAKER.search(said))


def _sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each as written, and with its quotations blanked."""
    for paragraph in re.split(r"\n\s*\n", _CODE_OR_QUOTED_LINES.sub("", text)):
        blanked = _QUOTATION.sub(lambda quoted: re.sub(r"\S", "_", quoted[0]), paragraph.strip())
        at, words = 0, paragraph.split()
        for _, statement in statements(re.sub(r":[ \t]*\n(?![-*•\d])", ": ", blanked).split("\n")):
            # Blanking keeps each word's place and length.
            own = " ".join(statement.split())
            written = " ".join(words[at : (at := at + len(own.split()))])
            for sentence in _SENTENCE.finditer(own):
                yield written[sentence.start() : sentence.end()], sentence[0]


def _request(sentence: str, own_words: str) -> Request | None:
    asked = _REQUEST.search(own_words)
    if not asked or ("?" in own_words[-3:] and "please" not in (asked["polite"] or "").lower()):
        return None
    statement = re.sub(r",? (?:please|thanks|thank you)(?=[.!?]*$)", "", sentence[asked.end() :]).rstrip("!? ")
    if len(statement.split()) < 3 or statement.endswith(":"):
        return None
    if _NO_STATEMENT.match(statement):
        return None
    # What is too long for a fact is cut. The quote holds the rest, for whoever reviews it.
    return Request(
        excerpt_of(_capitalised(statement), TEXT_LIMIT), sentence, is_about_speaker(own_words[asked.end() :])
    )


def _capitalised(statement: str) -> str:
    """A name such as iOS or db.example would be spoilt by a capital."""
    first = statement.split()[0]
    return statement[0].upper() + statement[1:] if first.islower() and _PLAIN_WORD.fullmatch(first) else statement
