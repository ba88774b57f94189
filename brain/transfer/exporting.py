"""What an actor may see, as a file."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from django.utils import timezone

from accounts import directory
from accounts.actors import Actor
from accounts.rates import COSTLY, spend
from brain.recall.filters import known_facts_in
from brain.recall.spaces import Spaces, access_of
from brain.transfer.archiving import archive_lines
from brain.transfer.rows import Exported
from brain.transfer.writers import csv_chunks, markdown_chunks
from foundation.refusals import Invalid
from foundation.sql import snapshot

FORMATS = {
    "markdown": ("md", "text/markdown; charset=utf-8"),
    "csv": ("csv", "text/csv; charset=utf-8"),
    "archive": ("jsonl", "application/jsonl"),
}


class Export(NamedTuple):
    file: IO[bytes]
    name: str
    content_type: str


def export(actor: Actor, *, format: str = "markdown", space: str = "") -> Export:
    """Without `space`, every space but the personal one, since an export gets passed around.

    It goes to a temporary file first, so that a slow download holds neither a thread nor a transaction.
    """
    if format not in FORMATS:
        raise Invalid("format", f"Choose one of: {', '.join(FORMATS)}.")
    spend(actor, calls=COSTLY)
    team = directory.own_membership(actor).team
    with snapshot():
        if format == "archive":
            actor.require_admin()
            file = _written(archive_lines(Actor.system(actor.team_id)))
        else:
            access = access_of(actor)
            facts = _facts(access.chosen(space, default=tuple(each for each in access.visible if not each.is_personal)))
            chunks = csv_chunks(facts) if format == "csv" else markdown_chunks(facts, title=team.name)
            file = _written(chunk.encode() for chunk in chunks)
    if format == "archive":
        actor.event("team.archived", team.id).save()
    extension, content_type = FORMATS[format]
    return Export(file, f"{team.slug}-{timezone.localdate()}.{extension}", content_type)


def _written(chunks: Iterable[bytes]) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115  (the response closes it)
    file.writelines(chunks)
    file.seek(0)
    return file


def _facts(spaces: Spaces) -> Iterator[Exported]:
    names = {space.key: "" if space.kind == "team" else space.portable_name for space in spaces}
    columns = [{"dated": "created_at"}.get(field, field) for field in Exported._fields]
    for row in known_facts_in(spaces).order_by("topic_key", "id").values_list(*columns).iterator(2000):
        fact = Exported(*row)
        yield fact._replace(space=names[row[columns.index("space")]])
