"""The same fact is never added twice. The database holds to that; this finds out what to tell the caller."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import models

from brain.models import Fact, Space, State, Version
from brain.text.drafts import Draft
from foundation.refusals import Conflict


class Outcome(models.TextChoices):
    PENDING = "pending", "It is waiting for an admin's approval, and is not known yet."
    ADDED = "added", "It is now known."
    ALREADY_KNOWN = "already_known", "This is already known."
    ALREADY_PENDING = "already_pending", "This is already waiting for approval."
    DISMISSED_BEFORE = "dismissed_before", "This was proposed before, and an admin dismissed it."
    FORGOTTEN_BEFORE = "forgotten_before", "An admin has forgotten or replaced this wording."
    INVALID = "invalid", "It was not added."


_OUTCOMES: dict[str, Outcome] = {
    State.KNOWN: Outcome.ALREADY_KNOWN,
    State.WAITING: Outcome.ALREADY_PENDING,
    State.DISMISSED: Outcome.DISMISSED_BEFORE,
    State.FORGOTTEN: Outcome.FORGOTTEN_BEFORE,
}


@dataclass(frozen=True)
class Twin:
    fact: Fact
    reworded: bool  # the fact said this once, and an edit replaced it

    @property
    def outcome(self) -> Outcome:
        return Outcome.FORGOTTEN_BEFORE if self.reworded else _OUTCOMES[self.fact.state]

    def refusal(self) -> Conflict:
        advice = "" if self.fact.state in (State.KNOWN, State.WAITING) else " Add it as a new fact to bring it back."
        return Conflict(
            self.outcome.label + advice, code="duplicate", outcome=self.outcome.value, duplicate_of=self.fact.uuid
        )


def find_twins(space_key: int, drafts: Iterable[Draft]) -> dict[str, Twin]:
    """The earlier fact for each draft that has one, by fingerprint."""
    fingerprints = [draft.fingerprint for draft in drafts]
    twins = {}
    team = Space.objects.filter(id=space_key).values("team")
    for version in Version.objects.filter(team=team[:1], fingerprint__in=fingerprints).select_related("fact"):
        fact, reworded = version.fact, version.fingerprint != version.fact.fingerprint
        # Other wording on a fact that waits or was dismissed comes from an approval that was undone.
        undone = reworded and fact.state not in (State.KNOWN, State.FORGOTTEN)
        counts = fact.space_id == space_key and fact.state != State.WITHDRAWN and not undone
        if counts and not (reworded and version.fingerprint in twins):
            twins[version.fingerprint] = Twin(fact, reworded)
    return twins


def find_twin(space_key: int, draft: Draft) -> Twin | None:
    return find_twins(space_key, [draft]).get(draft.fingerprint)


def refuse_rewording_into_twin(fact: Fact, draft: Draft, *, space_key: int = 0) -> None:
    twin = find_twin(space_key or fact.space_id, draft)
    if twin and not twin.reworded and twin.fact != fact:
        raise twin.refusal()
