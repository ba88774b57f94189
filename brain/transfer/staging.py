"""Reads a file into rows that wait in Postgres. It happens in the request, so that no secret is ever stored."""

import io
import warnings
import zipfile
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import IO, Any

import orjson
from django.db import connection, transaction

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Import, SpaceKind
from brain.models.batches import FILE_NAME_LIMIT
from brain.recall.spaces import Access, SpaceState, access_of
from brain.transfer.readers import read_rows
from brain.transfer.rows import Row, excerpt_of
from foundation.refusals import Conflict, Refusal

MOST_UNDER_WAY = 100
_ROWS_AT_A_TIME = 1000

_STAGE = """
    COPY brain_importrow (
        team_id, batch_id, position, place, line, content, space_key, fingerprint, outcome, reason, excerpt
    ) FROM STDIN
"""
_SKIP_REPEATS = """
    UPDATE brain_importrow staged SET content = NULL, outcome = 'skipped', fingerprint = '',
        reason = 'This repeats line ' || first_line
            || CASE WHEN first_place <> place THEN ' of ' || first_place ELSE '' END || '.'
    FROM (
        SELECT ctid, row_number() OVER same AS nth,
            first_value(line) OVER same AS first_line, first_value(place) OVER same AS first_place
        FROM brain_importrow WHERE batch_id = %s AND content IS NOT NULL
        WINDOW same AS (PARTITION BY space_key, fingerprint ORDER BY position)
    ) counted
    WHERE staged.ctid = counted.ctid AND nth > 1
"""


@transaction.atomic
def stage_import(actor: Actor, file: IO[bytes], *, name: str, space: str, review: bool, state: str) -> Import:
    actor.require_scope(Scope.ADMIN)
    access = access_of(actor)
    target = access.kept_space(space)
    own = Import.objects.filter(team=actor.team_id, person=actor.person_id)
    if own.filter(rows__content__isnull=False, rows__position=1).count() >= MOST_UNDER_WAY:
        raise Conflict(f"You have {MOST_UNDER_WAY} imports under way. Finish or discard some.", code="import_limit")
    batch = Import.objects.create(
        team_id=actor.team_id,
        person_id=actor.person_id,
        agent_id=actor.agent_id,
        space_id=target.key,
        is_private=target.is_personal,
        name=excerpt_of(name, FILE_NAME_LIMIT),
        for_review=review,
        state=state,
    )
    space_for = cache(lambda named: _space_for(access, target, named))
    rows = read_rows(file, name)
    with connection.cursor() as cursor:
        # A stretch at a time: a refusal of the file must not come in the middle of a COPY.
        while stretch := list(islice(rows, _ROWS_AT_A_TIME)):
            with cursor.copy(_STAGE) as copy:
                for row in stretch:
                    batch.total += 1
                    own_columns = (actor.team_id, batch.id, batch.total, row.place, row.line)
                    copy.write_row(own_columns + _columns(batch, row, space_for(row.space)))
        cursor.execute(_SKIP_REPEATS, [batch.id])
    batch.save()
    return batch


def as_one_file(uploads: Sequence[Any]) -> tuple[IO[bytes], str]:
    """Several are read as a zip, so that an index finds the notes that it links to."""
    if len(uploads) == 1:
        return uploads[0].file, uploads[0].name
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, warnings.catch_warnings(action="ignore"):  # of a name given twice
        for upload in uploads:
            archive.writestr(upload.name, upload.read())
    return packed, f"{uploads[0].name} and {len(uploads) - 1} more"


def _space_for(access: Access, default: SpaceState, named: str) -> SpaceState | str:
    """Or else why there is none. No row takes itself out of one's own space, or from the chosen one to the team's."""
    try:
        own = access.kept_space(named) if named and not default.is_personal else default
        return default if own.kind == SpaceKind.TEAM else own
    except Refusal:
        return f"You can't add to a space called “{excerpt_of(named)}”. Make that group, or clear the row's space."


def _columns(batch: Import, row: Row, space: SpaceState | str) -> tuple[Any, ...]:
    if row.draft is None:
        return None, None, "", "failed" if row.failed else "skipped", row.failed or row.skipped, row.excerpt
    if isinstance(space, str):
        return None, None, "", "failed", space, excerpt_of(row.draft.text)
    batch.is_private |= space.is_personal
    batch.masked += bool(row.draft.masked)
    content = orjson.dumps(row.draft.content | {"dated": row.draft.dated}).decode()
    masked = f"A secret was masked in: {', '.join(row.draft.masked)}." if row.draft.masked else ""
    return content, space.key, row.draft.fingerprint, "", masked, ""
