"""Who has used which agent, to the minute: most calls write nothing."""

import time
from contextlib import suppress
from functools import lru_cache

from django.db import IntegrityError
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Usage


def note_call(actor: Actor) -> None:
    _note(actor, "last_call_at")


def note_recall(actor: Actor) -> None:
    _note_recall_once(actor, int(time.time() // 60))


@lru_cache(maxsize=4096)
def _note_recall_once(actor: Actor, minute: int) -> None:
    _note(actor, "last_call_at", "last_recall_at")


def _note(actor: Actor, *fields: str) -> None:
    usage = Usage(agent_id=actor.agent_id, person_id=actor.person_id, **dict.fromkeys(fields, timezone.now()))
    with suppress(IntegrityError):  # the agent or the person has just been deleted
        Usage.objects.bulk_create(
            [usage], update_conflicts=True, update_fields=fields, unique_fields=["agent", "person"]
        )
