"""What must hold of a space after every write."""

from collections.abc import Sequence

from brain.models import Fact, State
from brain.text.drafts import PIN_LIMIT, Kind
from brain.text.settings import MOST_FACTS
from foundation.refusals import Conflict

_TAKEN: dict[str, str] = {
    Kind.PROCEDURE: "A procedure of this name is known here.",
    Kind.SUMMARY: "This topic has a summary already.",
    Kind.PROFILE: "There is a profile already.",
}


def require_pins_to_fit(space_key: int) -> None:
    texts = Fact.objects.filter(space=space_key, state=State.KNOWN, pinned=True).values_list("text", flat=True)
    characters = sum(map(len, texts))
    if characters > PIN_LIMIT or len(texts) > MOST_FACTS:
        raise Conflict(
            f"That would pin {len(texts)} facts of {characters:,} characters, and a space can pin {PIN_LIMIT:,} "
            f"characters in {MOST_FACTS} facts at most. Consolidate first: merge, shorten or unpin some.",
            code="pin_limit",
        )


def namesake_of(fact: Fact) -> Fact | None:
    """The known procedure of the same name, summary of the same topic, or profile."""
    if fact.kind == Kind.FACT:
        return None
    named = Fact.objects.filter(space=fact.space_id, state=State.KNOWN, kind=fact.kind, name_key=fact.name_key)
    return next(iter(named.exclude(id=fact.id)[:1]), None)


def require_one_per_name(facts: Sequence[Fact]) -> None:
    for fact in facts:
        if other := namesake_of(fact):
            advice = "Edit, replace or forget that one."
            raise Conflict(f"{_TAKEN[fact.kind]} {advice}", code="duplicate", duplicate_of=other.uuid)
