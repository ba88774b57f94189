"""Reads of imports. Admins see the team's, but for those that touch a personal space."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Import, ImportRow, State
from brain.recall.proposals import facts_under_review
from brain.recall.spaces import access_of, keys_of
from foundation.refusals import Invalid, NotFound


class Line(NamedTuple):
    row: ImportRow
    text: str
    topic: str
    fact_id: UUID | None


def imports(actor: Actor) -> QuerySet[Import]:
    actor.require_scope(Scope.ADMIN)
    theirs = Q(is_private=False) | Q(person=actor.person_id) if actor.is_admin else Q(person=actor.person_id)
    kept = Import.objects.filter(theirs, space__in=keys_of(access_of(actor).kept))
    return kept.select_related("person", "space").order_by("-id")


def one_import(actor: Actor, import_id: UUID) -> Import:
    if found := imports(actor).filter(uuid=import_id).first():
        return found
    raise NotFound("import")


def rows_of(actor: Actor, import_id: UUID, *, outcome: str = "") -> QuerySet[ImportRow]:
    if outcome and outcome not in ImportRow.Outcome.values:
        raise Invalid("outcome", f"Choose one of: {', '.join(ImportRow.Outcome.values)}.")
    rows = one_import(actor, import_id).rows.order_by("position")
    return rows.filter(outcome=outcome) if outcome else rows


def with_texts(actor: Actor, rows: Sequence[ImportRow]) -> list[Line]:
    """What a row became is looked up on reading, so that what was erased stays so."""
    facts = facts_under_review(actor).in_bulk([row.fact_id for row in rows if row.fact_id])
    lines = []
    for row in rows:
        fact = facts.get(row.fact_id or 0)
        content = fact.content if fact else row.content or {"text": row.excerpt, "topic": ""}
        lines.append(Line(row, content["text"], content["topic"], fact.uuid if fact else None))
    return lines


def waiting_batches(actor: Actor) -> list[tuple[Import, int]]:
    """The imports that have proposals waiting, with how many."""
    waiting = facts_under_review(actor).filter(state=State.WAITING, source__batch__isnull=False)
    counts = dict(waiting.values_list("source__batch").annotate(Count("id")))
    return (
        [(batch, counts[batch.id]) for batch in Import.objects.filter(id__in=counts).order_by("id")] if counts else []
    )
