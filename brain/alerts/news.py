"""What an alert says."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Team
from brain.models import Alert, Fact, State
from brain.recall.reports import needing_a_ruling

MOST_QUOTED = 10


class News(NamedTuple):
    team: Team
    as_of: datetime
    up_to: int
    waiting: int
    oldest: Fact | None
    quoted: list[Fact]
    to_check: int
    quoted_checks: list[Fact]

    @property
    def headline(self) -> str:
        waiting = "1 proposal waits" if self.waiting == 1 else f"{self.waiting:,} proposals wait"
        to_check = "1 fact needs" if self.to_check == 1 else f"{self.to_check:,} facts need"
        parts = [f"{waiting} for approval"] * bool(self.waiting) + [f"{to_check} a check"] * bool(self.to_check)
        return f"{' and '.join(parts)} in {self.team.name}"


def shared_facts(team: Any) -> QuerySet[Fact]:
    """No alert ever tells of a personal space."""
    return Fact.objects.filter(space__team=team, space__person=None)


def news_of(alert: Alert, facts: QuerySet[Fact]) -> News | None:
    now = timezone.now()
    waiting = facts.filter(state=State.WAITING).select_related("source__person").order_by("id")
    to_check = facts.filter(needing_a_ruling(now), state=State.KNOWN).order_by("-reported_at", "-id")
    newest, checks = waiting.last(), to_check.count()
    if not (newest or checks):
        return None
    up_to = max(newest.id if newest else 0, alert.told_up_to)
    waiting = waiting.filter(id__lte=up_to)
    quoted = list(waiting.filter(id__gt=alert.told_up_to)[:MOST_QUOTED]) or list(waiting[:MOST_QUOTED])
    return News(alert.team, now, up_to, waiting.count(), waiting.first(), quoted, checks, list(to_check[:MOST_QUOTED]))
