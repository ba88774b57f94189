"""A fact's entry in keyword search: " text terms | other terms ", which a substring search can test quickly."""

from brain.text.drafts import DEFAULT_TOPIC, Draft
from brain.text.terms import terms

# A term counts for less in the topic, tags or details than in the text.
ASIDE = 0.75


def entry_for(draft: Draft) -> str:
    main = dict.fromkeys(terms(draft.text))
    topic = "" if draft.topic == DEFAULT_TOPIC else draft.topic
    aside = dict.fromkeys(term for text in (topic, *draft.tags, draft.details) for term in terms(text))
    return " ".join(["", *main, "|", *(term for term in aside if term not in main), ""])


def brevity(entry: str) -> float:
    """BM25's preference for short texts, at its usual constants, for facts of about twelve terms."""
    length = entry.count(" ", 0, entry.index("|")) - 1
    return 1.375 / (1.3 + 0.075 * max(length, 1))


def weights(entry: str) -> dict[str, float]:
    main, _, aside = entry.partition("|")
    weight = brevity(entry)
    return dict.fromkeys(main.split(), weight) | dict.fromkeys(aside.split(), weight * ASIDE)
