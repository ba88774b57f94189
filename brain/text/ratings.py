"""What reports add up to, and where that puts a fact in line."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, Protocol
from uuid import UUID

from django.db import models

HALF_LIFE = timedelta(days=30)
LAPSES_AFTER = 3 * HALF_LIFE  # at an eighth of its weight, a report stops counting


class Rating(models.TextChoices):
    HELPFUL = "helpful"
    OUTDATED = "outdated"


class Verdict(models.TextChoices):
    PREFERRED = "preferred", "preferred"
    TENTATIVE = "tentative", "tentative"
    CONTESTED = "contested", "contested · verify"
    DEAD_END = "dead_end", "dead end"


DOUBTED = frozenset({Verdict.CONTESTED.value, Verdict.DEAD_END.value})


class Voice(NamedTuple):
    """A reporter's latest report, while no ruling has settled it."""

    person_id: UUID | None
    on_page: bool
    is_helpful: bool
    is_ruling: bool
    created_at: datetime


class Judgement(NamedTuple):
    verdict: str
    leaves_prompt: bool = False
    proved_until: datetime | None = None
    lapses_at: datetime | None = None  # when it must be made again


def weight_of(reported_at: datetime, now: datetime) -> float:
    return 0.5 ** ((now - reported_at) / HALF_LIFE)


def judge(voices: Sequence[Voice], now: datetime, *, pinned: bool) -> Judgement:
    if any(voice.is_ruling for voice in voices):
        return Judgement(Verdict.DEAD_END, leaves_prompt=True)
    counted = [voice for voice in voices if now - voice.created_at < LAPSES_AFTER]
    helpful = [voice for voice in counted if voice.is_helpful]
    # However old: a fact that people took out must not creep back in because time has passed.
    people_against = {voice.person_id for voice in voices if voice.on_page and not voice.is_helpful}
    if len(people_against) >= 2 and not any(voice.on_page for voice in helpful):  # no agent overrules people
        return Judgement(Verdict.DEAD_END, leaves_prompt=not pinned)
    if not counted:
        return Judgement("")
    lapses_at = min(voice.created_at for voice in counted) + LAPSES_AFTER
    if len(helpful) < len(counted):
        return Judgement(Verdict.CONTESTED if helpful else Verdict.DEAD_END, lapses_at=lapses_at)
    if len(helpful) == 1:
        return Judgement(Verdict.TENTATIVE, lapses_at=lapses_at)
    # All weights halve together, so the day on which they will add up to one is known now, and ranks them for good.
    weight = sum(weight_of(voice.created_at, now) for voice in helpful)
    return Judgement(Verdict.PREFERRED, proved_until=now + HALF_LIFE * math.log2(weight), lapses_at=lapses_at)


class Tier(models.TextChoices):
    PINNED = "pinned", "pinned"
    INSIGHT = "insight", "insight"
    GENERAL = "general", "general"
    FADED = "faded", "faded"


class Standing(Protocol):
    @property
    def pinned(self) -> bool: ...
    @property
    def standing(self) -> float: ...
    @property
    def proved_until(self) -> datetime | None: ...


def tier_of(fact: Standing, now: datetime, fade_days: int) -> Tier:
    if fact.pinned:
        return Tier.PINNED
    if 0 < fact.standing < now.timestamp() - fade_days * 86400:
        return Tier.FADED
    return Tier.INSIGHT if fact.proved_until and fact.proved_until > now else Tier.GENERAL
