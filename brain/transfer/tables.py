"""What a team's archive holds. A test fails for a table or a column that is neither here nor listed as left out."""

from collections.abc import Callable
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Model, Q

from accounts.models import Agent, AuditEvent, Exclusion, Membership, Person, Team, Usage
from brain import models

FORMAT, VERSION = "commonbrain-archive", 1
_CONTENT = "text topic details tags kind pinned ends_at review_at created_at"


class Table(NamedTuple):
    model: type[Model]
    columns: str
    within: Callable[[UUID], Q]
    left_out: str = ""

    @property
    def fields(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in self.columns.split()]


def _of_team(team: UUID) -> Q:
    return Q(team=team)


def _shared(space: str) -> Callable[[UUID], Q]:
    """A personal space reaches only its owner, and so no archive."""
    return lambda team: Q(**{f"{space}team": team, f"{space}person": None})


def _people(team: UUID) -> Q:
    """Its members, and those whom its history names."""
    events = AuditEvent.objects.filter(team=team)
    return Q(id__in=events.values("person")) | Q(id__in=Membership.objects.filter(team=team).values("person"))


# In the order of restoring. A row's team is implied, and so is an integer key: it is the row's number in its table.
TABLES = {
    "team": Table(Team, "id slug name waiting_limit created_at", lambda team: Q(id=team), "is_demo"),
    "person": Table(
        Person, "id email name", _people, "password last_login is_active is_vouched_for is_operator is_demo created_at"
    ),
    "membership": Table(Membership, "id person role mail_when_waiting is_incognito created_at", _of_team),
    "exclusion": Table(Exclusion, "digest", _of_team),
    "agent": Table(Agent, "id name created_at", _of_team),
    "usage": Table(Usage, "agent person last_call_at last_recall_at", lambda team: Q(agent__team=team)),
    "preferences": Table(models.Preferences, "gaps_since captures upkeeps", _of_team, "webhook_url webhook_secret"),
    "space": Table(
        models.Space,
        "uuid kind name agent settings",
        _shared(""),
        "person delete_at revision known vector_model graph_model",
    ),
    "seat": Table(models.Seat, "space membership is_reviewer", _of_team),
    "fact": Table(
        models.Fact,
        f"uuid space state version {_CONTENT} updated_at replaced_by standing"
        " verdict proved_until dead_since reported_at lapses_at",
        _shared("space__"),
        "fingerprint topic_key tag_keys name_key terms",
    ),
    "version": Table(models.Version, f"fact number author {_CONTENT}", _shared("fact__space__"), "fingerprint"),
    "chat": Table(models.Chat, "uuid person key is_named agent title is_incognito last_call_at", _of_team),
    "source": Table(
        models.Source,
        "fact person agent chat chat_title quote is_drafted dismissal_reason",
        _shared("fact__space__"),
        "batch",
    ),
    "correction": Table(models.Source.corrects.through, "source version", _shared("source__fact__space__")),
    "ground": Table(models.Source.grounds.through, "source version", _shared("source__fact__space__")),
    "echo": Table(models.Echo, "fact person", _shared("fact__space__")),
    "change": Table(models.Change, "uuid kind fact other topic wordings is_waiting created_at", _of_team),
    "report": Table(
        models.Report,
        "fact person agent on_page is_helpful is_ruling is_open note created_at",
        _shared("fact__space__"),
    ),
    "use": Table(models.Use, "fact times last_at", _shared("fact__space__")),
    "receipt": Table(
        models.Receipt,
        "chat fact_uuid version via given_at retracted",
        lambda team: Q(chat__team=team, is_private=False),
        "is_private",
    ),
    "gap": Table(models.Gap, "id day fingerprint text times", _of_team),
    "event": Table(
        AuditEvent,
        "person agent action subject context created_at",
        lambda team: Q(team=team, is_private=False),
        "is_private",
    ),
}

LEFT_OUT = {
    "Credentials, which work on one server only": ["Connection", "Invitation"],
    "Made again from the facts": ["Term", "Posting", "Vector", "VectorJob", "ReviewVector"],
    "Work under way, and reports on it": ["OutgoingMail", "Alert", "Import", "ImportRow", "Upkeep", "ModelState"],
    "For their person alone": ["Capture", "Finding"],
}
