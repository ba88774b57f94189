"""How much each team holds. Personal spaces are counted in, and never apart."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import connection
from django.db.models import Count, QuerySet

from accounts.models import Agent, Membership, Person, Team
from brain.models import Fact, State, VectorJob
from foundation.sql import snapshot


def sizes() -> dict[str, Any]:
    with snapshot():
        columns = {
            "people": _by_team(Membership.objects.all()),
            "agents": _by_team(Agent.objects.all()),
            "known": _by_team(Fact.objects.filter(state=State.KNOWN)),
            "waiting": _by_team(Fact.objects.filter(state=State.WAITING)),
            "unindexed": _by_team(VectorJob.objects.all()),
            "disk_bytes": _disk_by_team(),
        }
        teams = [
            {"team": slug, **{name: counts[key] for name, counts in columns.items()}}
            for key, slug in Team.objects.order_by("slug").values_list("id", "slug")
        ]
        total = {name: counts.total() for name, counts in columns.items()}
        # A person can be in several teams, and some of the database is no team's.
        total |= {"people": Person.objects.count(), "disk_bytes": database_bytes()}
    return {"teams": teams, "total": total}


def database_bytes() -> int:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def in_megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"


def _by_team(rows: QuerySet[Any]) -> Counter[UUID]:
    return Counter(dict(rows.order_by().values_list("team").annotate(Count("team"))))


def _disk_by_team() -> Counter[UUID]:
    """Teams share tables, so each is given its share of a table's rows, indexes included."""
    disk = Counter[UUID]()
    for model in apps.get_models():
        if any(field.name == "team" for field in model._meta.fields):
            rows = _by_team(model._default_manager.all())
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_total_relation_size(%s)", [model._meta.db_table])
                size, all_rows = cursor.fetchone()[0], rows.total()
            disk.update({team: size * count // all_rows for team, count in rows.items() if count})
    return disk
