"""An import's life: checked for a preview, run, approved as a batch, undone. Each goes a step at a time."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import IO, Any
from uuid import UUID

import orjson
from django.db import connection
from django.utils import timezone

from accounts.actors import ONLY_ADMINS, Actor
from accounts.models import AuditEvent, Scope
from accounts.rates import COSTLY, spend
from brain.actions.changes import Writer, writing
from brain.actions.curating import add_drafts
from brain.actions.jobs import acting_for, work_through
from brain.actions.twins import Outcome, find_twins
from brain.models import Fact, Import, ImportRow, Source, State
from brain.recall.imports import one_import
from brain.recall.spaces import keys_of
from brain.text.drafts import Draft, Kind
from brain.transfer.rows import excerpt_of
from brain.transfer.staging import stage_import
from foundation.refusals import Conflict, Forbidden
from foundation.waking import wake_on_commit

STEP = 1000
ROWS_A_SECOND = 2000  # roughly
PREVIEW_KEPT, REPORT_KEPT = timedelta(days=1), timedelta(days=90)
LEASE = timedelta(seconds=30)
Stage = Import.State
_NEXT: dict[str, str] = {
    Stage.CHECKING: Stage.PREVIEW,
    Stage.RUNNING: Stage.DONE,
    Stage.APPROVING: Stage.DONE,
    Stage.UNDOING: Stage.UNDONE,
}

_SETTLE_ROWS = """
    UPDATE brain_importrow staged
    SET outcome = new.outcome, reason = new.reason, fact_id = new.fact_id, excerpt = new.excerpt,
        content = CASE WHEN %(is_trial)s THEN staged.content END,
        fingerprint = CASE WHEN %(is_trial)s THEN staged.fingerprint ELSE '' END
    FROM json_populate_recordset(NULL::brain_importrow, %(rows)s) new
    WHERE staged.batch_id = %(batch)s AND staged.position BETWEEN %(first)s AND %(last)s
        AND staged.position = new.position
"""


def start_import(
    actor: Actor, file: IO[bytes], *, name: str = "", space: str = "", review: bool = False, dry_run: bool = False
) -> Import:
    """With `dry_run` it stops at a preview. The first step is taken at once, which is all that most files need."""
    spend(actor, calls=COSTLY)
    state = Stage.CHECKING if dry_run else Stage.RUNNING
    return _set_going(actor, stage_import(actor, file, name=name, space=space, review=review, state=state))


def confirm_import(actor: Actor, import_id: UUID, *, review: bool | None = None) -> Import:
    return _turn(actor, import_id, [Stage.PREVIEW], Stage.RUNNING, **{} if review is None else {"for_review": review})


def approve_import(actor: Actor, import_id: UUID) -> Import:
    """Approves all of it that still waits, as it was imported."""
    return _turn(actor, import_id, [Stage.DONE], Stage.APPROVING)


def undo_import(actor: Actor, import_id: UUID) -> Import:
    """Erases what it added, so that the file can be imported again. A fact that someone has acted on since stays."""
    return _turn(actor, import_id, [Stage.RUNNING, Stage.DONE, Stage.FAILED], Stage.UNDOING)


def discard_import(actor: Actor, import_id: UUID) -> None:
    with writing(actor):
        batch = one_import(actor, import_id)
        _require_state(batch, [Stage.CHECKING, Stage.PREVIEW])
        batch.delete()


def run_imports(*, seconds: float) -> bool:
    return work_through(Import.objects.all(), _step, lease=LEASE, seconds=seconds, state=Stage.FAILED)


def is_stalled(batch: Import) -> bool:
    return bool(batch.due_at and batch.due_at < timezone.now() - LEASE)


def clear_old_imports() -> None:
    now, at_rest = timezone.now(), Import.objects.filter(due_at=None)
    at_rest.filter(state=Stage.PREVIEW, created_at__lt=now - PREVIEW_KEPT).delete()
    ImportRow.objects.filter(batch__in=at_rest.filter(state=Stage.FAILED), content__isnull=False).update(content=None)
    at_rest.filter(created_at__lt=now - REPORT_KEPT).exclude(sources__fact__state=State.WAITING).delete()


def _turn(actor: Actor, import_id: UUID, sources: list[Stage], state: Stage, **more: Any) -> Import:
    """From here on, it is done in the name of whoever asked for this."""
    with writing(actor):
        batch = one_import(actor, import_id)
        _require_state(batch, sources)
        counts = dict.fromkeys(["added", "skipped", "failed"], 0) if state == Stage.RUNNING else {}
        asker = {"person": actor.person_id, "agent": actor.agent_id}
        restart = {"state": state, "position": 0, "due_at": timezone.now(), "error": ""}
        Import.objects.filter(id=batch.id).update(**restart, **asker, **counts, **more)
    return _set_going(actor, one_import(actor, import_id))


def _require_state(batch: Import, states: list[Stage]) -> None:
    if batch.state not in states:
        raise Conflict(f"That can't be done to an import whose state is “{batch.state}”.", code="stale_version")


def _set_going(actor: Actor, batch: Import) -> Import:
    work_through(Import.objects.filter(id=batch.id), _step, lease=LEASE, seconds=0, state=Stage.FAILED)
    wake_on_commit("brain.run_imports")
    return one_import(actor, batch.uuid)


def _step(taken: Import) -> None:
    """The facts and the record of how far it has got commit together, so a step that is cut off is just taken again."""
    with writing(acting_for(taken.team_id, taken.person_id, taken.agent_id, scope=Scope.ADMIN)) as writer:
        batch = Import.objects.filter(id=taken.id, state__in=_NEXT, person=taken.person_id).first()
        if batch is None:
            return
        if batch.space_id not in keys_of(writer.access.kept):
            raise Forbidden(ONLY_ADMINS)
        rows = list(batch.rows.filter(position__range=(batch.position + 1, batch.position + STEP)).order_by("position"))
        if batch.state == Stage.RUNNING and not batch.position:
            writer.actor.event("import.started", batch.uuid, private=batch.is_private).save()
        if batch.state in (Stage.CHECKING, Stage.RUNNING):
            # Words come first: vectors fall due about when the last row is in, and leave the cores free until then.
            _import_rows(replace(writer, vectors_wait=(batch.total - batch.position) // ROWS_A_SECOND), batch, rows)
        else:
            _decide_rows(writer, batch, rows)
        batch.position, batch.due_at = min(batch.position + STEP, batch.total), timezone.now()
        if batch.position == batch.total:
            batch.state, batch.due_at = _NEXT[batch.state], None
        batch.save()


def _import_rows(writer: Writer, batch: Import, rows: list[ImportRow]) -> None:
    is_trial, open_rows = batch.state == Stage.CHECKING, [row for row in rows if row.content]
    for key in {row.space_key for row in open_rows}:
        here = [row for row in open_rows if row.space_key == key]
        for row, (outcome, reason, fact) in zip(here, _outcomes(writer, batch, key or 0, here), strict=True):
            row.outcome, row.reason, row.fact_id = outcome, reason, fact.id if fact else None
            row.excerpt = excerpt_of(row.content["text"]) if outcome == "failed" and row.content else ""
    if open_rows:
        columns = ("position", "outcome", "reason", "fact_id", "excerpt")
        settled = orjson.dumps([{name: getattr(row, name) for name in columns} for row in open_rows]).decode()
        stretch = {"batch": batch.id, "first": rows[0].position, "last": rows[-1].position}
        with connection.cursor() as cursor:
            cursor.execute(_SETTLE_ROWS, {"rows": settled, "is_trial": is_trial, **stretch})
    for outcome, count in Counter(row.outcome for row in rows).items():
        setattr(batch, outcome, getattr(batch, outcome) + count)


def _outcomes(writer: Writer, batch: Import, key: int, rows: list[ImportRow]) -> list[tuple[str, str, Fact | None]]:
    if key not in keys_of(writer.access.kept):
        return [("failed", "Its space is gone, or is no longer yours to add to.", None)] * len(rows)
    drafts = [_draft(row.content or {}) for row in rows]
    notes = [row.reason if row.outcome != "skipped" else "" for row in rows]
    if batch.state == Stage.CHECKING:
        twins = [*map(find_twins(key, drafts).get, (draft.fingerprint for draft in drafts))]
        return [
            ("skipped", twin.outcome.label, twin.fact) if twin else ("added", note, None)
            for twin, note in zip(twins, notes, strict=True)
        ]
    results = add_drafts(
        writer, writer.access.by_key[key], drafts, state=State.WAITING if batch.for_review else State.KNOWN
    )
    source = {"team": writer.team, "person_id": batch.person_id, "agent_id": batch.agent_id, "batch": batch}
    Source.objects.bulk_create(Source(fact=each.fact, **source) for each in results if each.outcome == Outcome.PENDING)
    outcomes: list[tuple[str, str, Fact | None]] = []
    for result, note in zip(results, notes, strict=True):
        if result.error:
            outcomes.append(("failed", result.error.message, None))
        elif result.outcome in (Outcome.ADDED, Outcome.PENDING):
            outcomes.append(("added", note, result.fact))
        else:
            outcomes.append(("skipped", result.outcome.label, result.fact))
    return outcomes


def _draft(content: dict[str, Any]) -> Draft:
    dates: dict[str, Any] = {
        name: content[name] and datetime.fromisoformat(content[name]) for name in ("dated", "ends_at", "review_at")
    }
    return Draft(**content | dates)


def _untouched(writer: Writer, facts: list[Fact]) -> list[Fact]:
    """Those that nobody has changed, decided on by themselves, or put in another fact's place."""
    events = AuditEvent.objects.filter(team=writer.team, subject__in=[fact.uuid for fact in facts])
    later = events.exclude(action__in=["fact.added", "fact.proposed"]).exclude(context__has_key="in_batch")
    replacing = Fact.objects.filter(replaced_by__in=facts).values_list("replaced_by__uuid", flat=True)
    touched = {*later.values_list("subject", flat=True), *replacing}
    return [fact for fact in facts if fact.uuid not in touched]


def _decide_rows(writer: Writer, batch: Import, rows: list[ImportRow]) -> None:
    added = [row.fact_id for row in rows if row.outcome == "added" and row.fact_id]
    facts = list(Fact.objects.filter(id__in=added, space__in=keys_of(writer.access.kept)).order_by("id"))
    if batch.state == Stage.UNDOING:
        untouched = _untouched(writer, facts)
        writer.erase(untouched)
        batch.kept += len(facts) - len(untouched)
        batch.rows.filter(position__in=[row.position for row in rows if row.content]).update(content=None)
        return
    waiting = [fact for fact in facts if fact.state == State.WAITING]
    plain = [(fact, fact.draft) for fact in waiting if fact.kind == Kind.FACT and not fact.pinned]
    writer.change_all(plain, state=State.KNOWN, action="fact.approved", in_batch=True)
    for fact in [fact for fact in waiting if fact.state == State.WAITING]:
        # A pin too many, or a second procedure of one name, goes on waiting for a decision of its own.
        with suppress(Conflict), writing(writer.actor) as alone:
            alone.change(fact, state=State.KNOWN, action="fact.approved", in_batch=True)
