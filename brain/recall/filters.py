"""Narrows a list, a search or a prompt."""

from typing import NamedTuple

from django.db.models import QuerySet

from brain.models import Fact, Posting, State
from brain.recall.spaces import Spaces, keys_of
from brain.text.drafts import TEXT_LIMIT, accept_kind, accept_tag_keys, accept_topic_key
from brain.text.terms import terms
from foundation.refusals import Invalid
from foundation.text.intake import Intake

MOST_NAME_TERMS = 16


class Only(NamedTuple):
    topic_key: str = ""
    tag_keys: tuple[str, ...] = ()
    kind: str = ""
    name_terms: tuple[str, ...] = ()
    pinned: bool = False


EVERYTHING = Only()


def accept_filters(*, topic: str = "", tag: str = "", kind: str = "", about: str = "", pinned: bool = False) -> Only:
    """A fact must have every tag, and hold every word of the name that it is `about`, in any of its fields."""
    if not (topic or tag or kind or about or pinned):
        return EVERYTHING
    name_terms = tuple(dict.fromkeys(terms(Intake().line("about", about, limit=TEXT_LIMIT))))
    if len(name_terms) > MOST_NAME_TERMS or (about.strip() and not name_terms):
        raise Invalid("about", "Give one name or code, of a few words at most.")
    return Only(accept_topic_key(topic), accept_tag_keys(tag), kind and accept_kind(kind), name_terms, pinned)


def known_facts_in(spaces: Spaces, only: Only = EVERYTHING) -> QuerySet[Fact]:
    wanted = {"topic_key": only.topic_key, "kind": only.kind, "pinned": only.pinned}
    facts = Fact.objects.filter(space__in=keys_of(spaces), state=State.KNOWN).defer("terms")
    facts = facts.filter(**{field: value for field, value in wanted.items() if value})
    if only.tag_keys:
        facts = facts.exclude(tag_keys=[]).filter(tag_keys__contains=list(only.tag_keys))  # the first picks the index
    for term in only.name_terms:
        facts = facts.filter(id__in=Posting.objects.filter(space__in=keys_of(spaces), term=term).values("fact"))
    return facts
