"""Searches that found nothing, grouped by meaning."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from uuid import UUID

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Max, Min, QuerySet, Sum
from django.utils import timezone

from accounts.actors import Actor
from brain.embeddings.reviewing import vectors_of
from brain.models import Gap
from brain.recall.similar import similarity_of

GAP_LIFETIME = timedelta(days=30)
MOST_WORDINGS = 150
SAME_QUESTION = 0.6


@dataclass
class GapGroup:
    wordings: list[str] = field(default_factory=list)  # the most asked first
    ids: list[UUID] = field(default_factory=list)
    times: int = 0
    last_asked: date = date.min


def live_gaps(actor: Actor) -> QuerySet[Gap]:
    actor.require_admin()
    return Gap.objects.filter(team=actor.team_id, day__gt=timezone.now().date() - GAP_LIFETIME)


def gap_groups(actor: Actor) -> list[GapGroup]:
    wordings = live_gaps(actor).values("fingerprint")
    rows = wordings.annotate(wording=Min("text"), asked=Sum("times"), last=Max("day"), ids=ArrayAgg("id"))
    groups: list[GapGroup] = []
    most_asked = rows.order_by("-asked", "-last", "wording")[:MOST_WORDINGS]
    vectors_of([row["wording"] for row in most_asked])  # in batches, which the comparisons then find remembered
    for row in most_asked:
        alike = (each for each in groups if similarity_of(row["wording"], each.wordings[0]) >= SAME_QUESTION)
        group = next(alike, None)
        if group is None:
            groups.append(group := GapGroup())
        group.wordings.append(row["wording"])
        group.ids += row["ids"]
        group.times += row["asked"]
        group.last_asked = max(group.last_asked, row["last"])
    return sorted(groups, key=lambda group: -group.times)
