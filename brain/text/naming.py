"""Names for the map's clusters."""

import re
from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain

from brain.text.drafts import DEFAULT_TOPIC
from brain.text.terms import STOP_WORDS

_WHOLE = r"(?<![\w'’]){}(?![\w'’])"
_PLAIN_WORD = re.compile(_WHOLE.format(r"[^\W\d_]{3,19}"))


def name_clusters(clusters: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    """Each is a list of topics and texts. Its name is its main topic or, failing that, the words that set it apart."""
    counts = [Counter(chain.from_iterable(_telling(text) for _, text in facts)) for facts in clusters]
    overall = Counter(chain.from_iterable(own.elements() for own in counts))
    names: list[str] = []
    for facts, own in zip(clusters, counts, strict=True):
        topic, under_it = Counter(topic for topic, _ in facts).most_common(1)[0]
        best = nsmallest(2, own, key=lambda word: (-(own[word] ** 2) / overall[word], -len(word), word))
        telling = _as_written(best, "\n".join(text for _, text in facts))
        if topic == DEFAULT_TOPIC or 2 * under_it <= len(facts):
            names.append(telling[:1].upper() + telling[1:] or topic)
        else:
            names.append(f"{topic}: {telling}" if topic in names and telling else topic)
    return names


def _telling(text: str) -> set[str]:
    return set(_PLAIN_WORD.findall(text.lower())) - STOP_WORDS


def _as_written(best: list[str], texts: str) -> str:
    """In the facts' own letter case, and as one phrase if that is how they mostly meet: "ice cream"."""
    word = f"(?:{'|'.join(best)})"
    found = Counter(re.findall(_WHOLE.format(f"{word}(?: {word})?"), texts, re.IGNORECASE)) if best else Counter[str]()
    spellings = Counter(" ".join(found.elements()).split())
    spelt = [next((word for word, _ in spellings.most_common() if word.lower() == each), each) for each in best]
    for phrase, times in found.most_common():
        if sorted(phrase.lower().split()) == sorted(best) and 2 * times > min(spellings[word] for word in spelt):
            return phrase
    return ", ".join(spelt)
