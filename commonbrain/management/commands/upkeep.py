import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.core.management import CommandParser

from accounts.actors import Actor
from accounts.models import Team
from brain.actions.upkeep import MOST_WAITING, STEP, ask_for_upkeep, drafts_for, run_upkeep
from brain.drafting.model import has_model
from brain.recall.spaces import access_of
from brain.recall.upkeep import changes_for, plain_facts, topics_to_draft_for
from commonbrain.management.base import DatabaseCommand, system_actor
from foundation.links import public_link


class Command(DatabaseCommand):
    help = "Looks for duplicates, conflicts and better topics, drafts summaries if there is a model, and proposes them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--team", metavar="SLUG", help="default: every team")
        parser.add_argument("--dry-run", action="store_true", help="print what it would propose, and save nothing")

    def handle(self, *args: Any, team: str | None, dry_run: bool, **options: Any) -> None:
        with self.running():
            for slug in [team] if team else Team.objects.order_by("slug").values_list("slug", flat=True):
                for line in _would_propose(system_actor(slug)) if dry_run else _propose(system_actor(slug)):
                    self.stdout.write(f"{slug}: {line}")


def _propose(actor: Actor) -> Iterator[str]:
    run = ask_for_upkeep(actor)
    while run.due_at:
        if run_upkeep(seconds=60, id=run.id):
            time.sleep(0.1)  # a worker may be taking its turn at it
        run.refresh_from_db()
    yield f"looked at {run.looked_at:,} facts, and proposed {run.proposed:,}. {run.error or public_link('upkeep')}"


def _would_propose(actor: Actor) -> Iterator[str]:
    access, shown = access_of(actor), set[tuple[int, str]]()
    facts = plain_facts(access).iterator()
    while len(shown) < MOST_WAITING and (batch := list(islice(facts, STEP))):
        for change in changes_for(access, batch):
            if (key := (change.fact_id, change.wordings)) not in shown:
                shown.add(key)
                yield f"{change.kind}: “{change.fact.text}” " + (
                    f"and “{change.other.text}”" if change.other else f"under {change.topic}"
                )
    for space_key, topic_key in topics_to_draft_for(access) if has_model() else []:
        for draft, grounds in drafts_for(access, space_key, topic_key):
            shown.add((0, draft.fingerprint))
            yield f"{'pattern' if grounds else 'summary'} under {draft.topic}: “{draft.text}”"
    yield f"would propose {len(shown):,}. Nothing was saved."
