"""The facts that a prompt is made from when no query decides, kept for as long as nothing changes."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import timezone

from brain.models import Fact
from brain.recall.candidates import Candidate
from brain.recall.facts import best_of
from brain.recall.filters import EVERYTHING, Only, known_facts_in
from brain.recall.spaces import Spaces, keys_of, known_in
from brain.text.drafts import STAND_INS, Kind
from brain.text.prompts import PromptFact, Section, line_for, place_of
from brain.text.ratings import DOUBTED, Tier, tier_of
from brain.text.settings import MOST_FACTS, Format, Recall

# More than can go in, so that short facts can use the room that long ones leave.
CANDIDATES = 2 * MOST_FACTS


class View(NamedTuple):
    """All that a prompt depends on, but for the query."""

    spaces: Spaces
    only: Only
    recall: Recall
    fade_days: int
    moment: datetime

    def worded(self, fact: Fact | Candidate) -> PromptFact:
        last = self.spaces[-1] if self.spaces else None  # a personal space sorts last
        is_personal = bool(last and last.key == fact.space_id and last.is_personal)
        format = Format.FULL if fact.pinned else self.recall.format
        line = line_for(fact.uuid, fact.text, kind=fact.kind, format=format, is_doubted=fact.verdict in DOUBTED)
        place = place_of(fact.kind, fact.topic_key, is_personal=is_personal)
        return PromptFact(*place, fact.id, fact.uuid, fact.version, fact.topic, fact.text, line, is_personal)

    def tier_of(self, fact: Fact | Candidate) -> Tier:
        return tier_of(fact, self.moment, self.fade_days)


@dataclass(frozen=True)
class Stock:
    by_tier: dict[Tier, list[PromptFact]]  # each in the order in which it goes in
    procedures: list[PromptFact]
    profiles: list[PromptFact]
    summaries: list[PromptFact]
    summarised: Counter[tuple[Section, str]]  # how many facts are in force under each topic that has a summary
    in_force: int


def moment_for(spaces: Spaces) -> datetime:
    """A time that stands for now: the full hour, or the last end date since. Tiers need be no finer."""
    now = timezone.now()
    moments = _moments(spaces, now.replace(minute=0, second=0, microsecond=0))
    return moments[bisect(moments, now) - 1]


def out_of_force(moment: datetime) -> Q:
    return Q(ends_at__lte=moment) | Q(dead_since__isnull=False)


def is_in_force(fact: Fact | Candidate, moment: datetime) -> bool:
    return not (fact.dead_since or (fact.ends_at and fact.ends_at <= moment))


@lru_cache(maxsize=512)
def stock_for(view: View) -> Stock:
    spaces, only, out = view.spaces, view.only, out_of_force(view.moment)
    every = known_facts_in(spaces).filter(~out)
    wanted = known_facts_in(spaces, only).filter(~out)
    counted, order = wanted.exclude(kind__in=STAND_INS), keys_of(spaces)
    pinned = sorted(every.filter(pinned=True), key=lambda fact: (order.index(fact.space_id), fact.id))
    proved = counted.filter(proved_until__gt=view.moment).order_by("-proved_until", "-id")[:CANDIDATES]
    best = best_of((counted.filter(space=key) for key in order), "-standing", "-id", size=CANDIDATES)
    by_tier: dict[Tier, list[PromptFact]] = {tier: [] for tier in Tier}
    for fact in dict.fromkeys([*pinned, *proved, *best]):
        by_tier[view.tier_of(fact)].append(view.worded(fact))
    others = list(wanted.exclude(kind=Kind.FACT).order_by("-kind", "-standing", "-id")[: 10 * CANDIDATES])
    by_kind = {kind: [view.worded(fact) for fact in others if fact.kind == kind] for kind in Kind}
    if only == EVERYTHING:
        in_force = known_in(spaces) - known_facts_in(spaces).filter(out | Q(kind__in=STAND_INS)).count()
    else:
        in_force = counted.filter(pinned=False).count() + sum(fact.is_counted for fact in by_tier[Tier.PINNED])
    summarised = Counter[tuple[Section, str]]()
    under_summaries = wanted.filter(kind=Kind.FACT, topic_key__in=[each.topic_key for each in by_kind[Kind.SUMMARY]])
    personal = {space.key for space in spaces if space.is_personal}
    for key, topic_key, facts in under_summaries.values_list("space", "topic_key").annotate(Count("id")):
        summarised[place_of(Kind.FACT, topic_key, is_personal=key in personal)[:2]] += facts
    return Stock(by_tier, by_kind[Kind.PROCEDURE], by_kind[Kind.PROFILE], by_kind[Kind.SUMMARY], summarised, in_force)


@lru_cache(maxsize=512)
def _moments(spaces: Spaces, hour: datetime) -> list[datetime]:
    ending = known_facts_in(spaces).filter(ends_at__range=(hour, hour + timedelta(hours=1)))
    return sorted({hour, *filter(None, ending.values_list("ends_at", flat=True).distinct())})
