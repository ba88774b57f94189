"""Names for the map's clusters."""

import re
from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain

from brain.text.drafts import DEFAULT_TOPIC
from brain.text.terms import STOP_WORDS

_ENOUGH = 20  # of a cluster's texts, and of their words
_WHOLE = r"(?<![\w'’]){}(?![\w'’])"
_WORD = re.compile(r"[\w'’]{3,}")


def name_clusters(clusters: Sequence[Sequence[tuple[str, str]]]) -> list[str]:
    """Each is a list of topics and texts. Its name is its main topic or, failing that, the words that set it apart."""
    samples = [[text for _, text in facts[:: 1 + len(facts) // _ENOUGH]] for facts in clusters]
    words = [list(chain.from_iterable(map(_telling, texts))) for texts in samples]
    overall = Counter(chain.from_iterable(words))
    names: list[str] = []
    for facts, texts, own in zip(clusters, samples, map(Counter, words), strict=True):
        topic, under_it = Counter(topic for topic, _ in facts).most_common(1)[0]
        common = [word for word, _ in own.most_common(_ENOUGH)]
        best = nsmallest(2, common, key=lambda word: (-(own[word] ** 2) / overall[word], -len(word), word))
        telling = _as_written(best, "\n".join(texts))
        if topic == DEFAULT_TOPIC or 2 * under_it <= len(facts):
            names.append(telling[:1].upper() + telling[1:] or topic)
        else:
            names.append(f"{topic}: {telling}" if topic in names and telling else topic)
    return names


def _telling(text: str) -> list[str]:
    words = dict.fromkeys(_WORD.findall(text.lower()))
    return [word for word in words if word not in STOP_WORDS and word.isalpha() and len(word) < 20]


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
