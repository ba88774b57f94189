"""A whole team as JSON Lines, and back. docs/transfer.md describes the format."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

import orjson
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction
from django.db.models import BigAutoField, Count, Model

from accounts.actions.people import create_person
from accounts.actions.provisioning import accept_slug, vouched_person
from accounts.actors import Actor
from accounts.models import AuditEvent, Person, Team
from brain.embeddings.filing import file_words, owe_vectors
from brain.models import Alert, Fact, Space, SpaceKind, State, Version
from brain.text.drafts import accept_draft
from brain.text.entries import entry_for
from brain.transfer.tables import FORMAT, TABLES, VERSION, Table
from foundation.refusals import Conflict, Forbidden, Invalid
from foundation.sql import insert_rows

_BATCH = 1000
_NUMBERED = {name: table for name, table in TABLES.items() if isinstance(table.model._meta.pk, BigAutoField)}


def archive_lines(actor: Actor) -> Iterator[bytes]:
    """Call within a snapshot."""
    if not actor.is_system:
        raise Forbidden("An archive is made by the server.")
    rows = {
        name: table.model._default_manager.filter(table.within(actor.team_id)).order_by("pk")
        for name, table in TABLES.items()
    }
    yield _line({"format": FORMAT, "version": VERSION, "rows": {name: each.count() for name, each in rows.items()}})
    referred_to = {_target(field) for table in TABLES.values() for field in table.fields}
    numbers = {
        table.model: {key: number for number, key in enumerate(rows[name].values_list("pk", flat=True).iterator(), 1)}
        for name, table in _NUMBERED.items()
        if table.model in referred_to
    }
    for name, table in TABLES.items():
        columns, targets = table.columns.split(), [numbers.get(_target(field)) for field in table.fields]
        for values in rows[name].values_list(*columns).iterator():
            written = (value if keys is None else keys.get(value) for value, keys in zip(values, targets, strict=True))
            yield _line({"table": name, **dict(zip(columns, written, strict=True))})


def restore_archive(lines: Iterable[bytes], *, slug: str = "") -> Team:
    """All of it or nothing. For the operator, since it makes accounts."""
    records = _records(lines)
    header = next(records, {})
    if header.get("format") != FORMAT:
        raise Invalid("file", "This is not a Commonbrain archive.")
    if header.get("version") != VERSION:
        raise Invalid("file", f"This archive's version is {header.get('version')}. Upgrade Commonbrain to restore it.")
    try:
        with transaction.atomic():
            return _Restorer(header["rows"], slug).restore(records)
    except (DatabaseError, LookupError, TypeError, ValueError, ValidationError) as error:
        raise Invalid("file", f"This archive is damaged ({type(error).__name__}), and nothing was restored.") from None


class _Restorer:
    team: Team

    def __init__(self, counts: dict[str, int], slug: str) -> None:
        self.counts, self.slug = counts, slug
        self.done = dict.fromkeys(TABLES, 0)
        self.people: dict[str, Any] = {}
        # Keys are drawn beforehand, since a fact may be replaced by one further on.
        self.keys = {table.model: _new_keys(table.model, counts[name]) for name, table in _NUMBERED.items()}

    def restore(self, records: Iterator[dict[str, Any]]) -> Team:
        for name, alike in groupby(records, lambda record: record["table"]):
            while batch := list(islice(alike, _BATCH)):
                self._add(name, TABLES[name], batch)
                self.done[name] += len(batch)
        if self.done != self.counts:
            raise Invalid("file", "This archive is incomplete, and nothing was restored. Download it again.")
        team = self.team
        for key, known in Fact.objects.filter(team=team, state=State.KNOWN).values_list("space").annotate(Count("id")):
            Space.objects.filter(id=key).update(known=known)
        own = {"team": team, "kind": SpaceKind.PERSONAL, "name": SpaceKind.PERSONAL.label}
        Space.objects.bulk_create(Space(person_id=each.person_id, **own) for each in team.memberships.all())
        Alert.objects.bulk_create(Alert(team=team, channel=channel) for channel in Alert.Channel)
        connection.check_constraints()
        return team

    def _add(self, name: str, table: Table, records: list[dict[str, Any]]) -> None:
        if table.model is Person:
            self.people |= {
                record["id"]: _person(**{key: record[key] for key in ("id", "email", "name")}) for record in records
            }
            return
        fields = table.fields
        rows: list[Any] = [
            table.model(**{field.attname: self._value(field, record) for field in fields}) for record in records
        ]
        if table.model is Team:
            self._claim(*rows)
        for number, row in enumerate(rows, self.done[name]):
            row.team_id = self.team.id
            if table.model in self.keys:
                row.pk = self.keys[table.model][number]
            if isinstance(row, Fact | Version):
                _derive(row)
            elif isinstance(row, AuditEvent):
                row.subject = self.people.get(str(row.subject), row.subject)
        insert_rows(rows, with_keys=True)
        if table.model is Fact:
            known = sorted((fact for fact in rows if fact.state == State.KNOWN), key=lambda fact: fact.space_id)
            for _, facts in groupby(known, lambda fact: fact.space_id):
                file_words(here := list(facts))
                owe_vectors(here)

    def _value(self, field: Any, record: dict[str, Any]) -> Any:
        value, target = record[field.name], _target(field)
        if value is None:
            return None
        if target is Person:
            return self.people[value]
        return self.keys[target][value - 1] if target in self.keys else field.to_python(value)

    def _claim(self, team: Team) -> None:
        team.slug = accept_slug(self.slug or team.slug)
        if Team.objects.filter(id=team.id).exists():
            raise Conflict("This team is on this server already. An archive restores into another server.")
        if Team.objects.filter(slug=team.slug).exists():
            raise Conflict(f"Another team here is called {team.slug}. Choose a name with --team.")
        self.team = team


def _target(field: Any) -> Any:
    """The table whose key a column holds, through any table that shares its key."""
    while field.is_relation and field.target_field.is_relation:
        field = field.target_field
    return field.related_model


def _person(*, id: str, email: str, name: str) -> Any:
    if person := vouched_person(email):
        return person.id
    same_id = {} if Person.objects.filter(id=id).exists() else {"id": id}
    return create_person(email=email, name=name, password=None, **same_id).id


def _derive(row: Fact | Version) -> None:
    """It passes the same gate as any text, and what search needs is worked out as this version does."""
    draft = accept_draft(**row.content)
    vars(row).update(draft.content, fingerprint=draft.fingerprint)
    if isinstance(row, Fact):
        row.take_keys(draft)
        row.terms = entry_for(draft) if row.state == State.KNOWN else ""


def _new_keys(model: type[Model], count: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
            [model._meta.db_table, count],
        )
        return [key for (key,) in cursor.fetchall()]


def _line(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z)


def _records(lines: Iterable[bytes]) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                record = dict(orjson.loads(line))
            except (ValueError, TypeError):
                raise Invalid("file", f"Line {number} is not a line of an archive, and nothing was restored.") from None
            yield record
