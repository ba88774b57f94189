"""Prometheus's figures. This is imported only when they are on. No label holds an id, a team or a query."""

import os
from collections.abc import Iterator
from functools import cache

from django.db.models import Sum
from prometheus_client import CollectorRegistry, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.models import Team
from brain.models import Fact, Space, State
from commonbrain.operating import schedule
from commonbrain.operating.owed import owed_work
from commonbrain.operating.parts import parts_up
from commonbrain.operating.sizes import database_bytes

_requests = Histogram(
    "commonbrain_request_seconds",
    "Time to answer a request.",
    ["method", "route", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
    registry=None,
)
_series = cache(_requests.labels)  # finding one takes longer than adding to it


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    _series(method, route, status).observe(seconds)


def exposition() -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)
    else:
        registry.register(_requests)
    registry.register(_Installation())
    return generate_latest(registry)


class _Installation(Collector):
    """Read at each scrape, so every process gives the same."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        parts = parts_up()
        yield _gauge("up", "Whether a part answers.", "part", {part: int(is_up) for part, is_up in parts.items()})
        if not parts["postgres"]:
            return
        work = owed_work().items()
        yield _gauge("owed_jobs", "Work that is owed.", "kind", {kind: owed.jobs for kind, owed in work})
        late = {kind: owed.late_seconds for kind, owed in work}
        yield _gauge("owed_late_seconds", "How long the oldest has been due.", "kind", late)
        facts = Space.objects.aggregate(known=Sum("known", default=0))
        facts["waiting"] = Fact.objects.filter(state=State.WAITING).count()
        yield _gauge("facts", "Facts of all teams.", "state", facts)
        yield GaugeMetricFamily("commonbrain_teams", "Teams.", Team.objects.count())
        yield GaugeMetricFamily("commonbrain_database_bytes", "The database's size.", database_bytes())
        made_at = schedule.last_backup_at()
        yield GaugeMetricFamily(
            "commonbrain_last_backup_timestamp_seconds", "0 if there is none.", made_at.timestamp() if made_at else 0
        )


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"commonbrain_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
