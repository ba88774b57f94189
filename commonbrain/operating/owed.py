"""The work that Postgres records as owed, over all teams."""

from datetime import datetime
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, F, Min, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest, Now
from django.utils import timezone

from accounts.models import OutgoingMail
from brain.alerts.news import shared_facts
from brain.alerts.sending import owed_alerts
from brain.embeddings.indexing import HEARTBEAT
from brain.models import Alert, Capture, Import, State, Upkeep, VectorJob


class Owed(NamedTuple):
    jobs: int
    late_seconds: float  # of the one that has been due the longest


def owed_work() -> dict[str, Owed]:
    vectors = _owed(VectorJob.objects.all())
    alerts = [_owed(_alerts(channel)) for channel in Alert.Channel]
    return {
        # The newest go first, so in a long load the oldest waits though all is well.
        "vectors": Owed(vectors.jobs, 0) if cache.get(HEARTBEAT) else vectors,
        "imports": _owed(Import.objects.all()),
        "captures": _owed(Capture.objects.all()),
        "upkeep": _owed(Upkeep.objects.all()),
        "mail": _owed(OutgoingMail.objects.all()),
        "alerts": Owed(sum(each.jobs for each in alerts), max(each.late_seconds for each in alerts)),
    }


def _alerts(channel: Alert.Channel) -> QuerySet[Any]:
    untold = shared_facts(OuterRef("team")).filter(state=State.WAITING, id__gt=OuterRef("told_up_to")).order_by("id")
    since = Coalesce(Subquery(untold.values("created_at")[:1]), Now())
    return owed_alerts(channel).annotate(due_at=Greatest(F("not_before"), since))


def _owed(rows: QuerySet[Any]) -> Owed:
    found = rows.filter(due_at__isnull=False).aggregate(jobs=Count("*"), since=Min("due_at"))
    since: datetime | None = found["since"]
    return Owed(found["jobs"], max((timezone.now() - since).total_seconds(), 0) if since else 0)
