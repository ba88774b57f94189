"""Takes turns at the work that is owed, so that one team's large job holds up nobody else's."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.db.models import Min, QuerySet
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Membership
from brain.models.batches import Job
from foundation.refusals import Forbidden, Refusal

logger = logging.getLogger(__name__)

J = TypeVar("J", bound=Job)


def work_through(
    jobs: QuerySet[J], step: Callable[[J], None], *, lease: timedelta, seconds: float, **failed: Any
) -> bool:
    """Gives each team's oldest job a step in turn. Returns False if time ran out before the work did.

    A step sets `due_at` for the next. One that is refused or breaks ends its job, with the `failed` values.
    """
    deadline = time.monotonic() + seconds
    while True:
        due = jobs.filter(due_at__lte=timezone.now())
        keys = list(due.values("team").annotate(first=Min("id"), since=Min("due_at")).order_by("since"))
        if not keys:
            return True
        for row in keys:
            one = jobs.filter(pk=row["first"])
            if due.filter(pk=row["first"]).update(due_at=timezone.now() + lease) and (job := one.first()):
                try:
                    step(job)
                except Refusal as refusal:
                    one.update(due_at=None, error=refusal.message[:500], **failed)
                except (OperationalError, InterfaceError):
                    raise
                except Exception:  # or it would come round for ever
                    logger.exception("A step of %s %s failed.", type(job).__name__, job.uuid)
                    one.update(due_at=None, error="Something went wrong on the server. Its log says what.", **failed)
            if time.monotonic() > deadline:
                return False


def acting_for(team_id: UUID, person_id: UUID | None, agent_id: UUID | None, *, scope: str) -> Actor:
    """Whoever asked for a job, with their rights as they stand now."""
    membership = Membership.objects.filter(team=team_id, person=person_id, person__is_active=True).first()
    if membership is None:
        raise Forbidden("The person who asked for this is no longer in the team.")
    return Actor(team_id, person_id, membership.role, scope, agent_id)
