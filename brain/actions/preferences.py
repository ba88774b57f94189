"""A team's choices about its memory, and its gaps."""

import base64
import secrets
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.actors import Actor, team_transaction
from brain.actions.changes import Saved
from brain.actions.curating import add_fact
from brain.alerts.webhooks import accept_webhook_url, deliver
from brain.models import Alert, Gap, Preferences
from brain.recall.gaps import live_gaps
from brain.recall.preferences import preferences
from foundation.refusals import Invalid


def change_preferences(
    actor: Actor,
    *,
    webhook_url: str | None = None,
    gaps: bool | None = None,
    capture: bool | None = None,
    upkeep: bool | None = None,
) -> Preferences:
    actor.require_admin()
    address = webhook_url and accept_webhook_url(webhook_url)
    with team_transaction(actor) as team:
        chosen = preferences(actor)
        if address is not None and address != chosen.webhook_url:
            chosen.webhook_url = address
            chosen.webhook_secret = address and "whsec_" + base64.b64encode(secrets.token_bytes(24)).decode()
            team.alerts.filter(channel=Alert.Channel.WEBHOOK).update(
                not_before=timezone.now(), failures=0, last_error=""
            )
            actor.event("team.webhook_set" if address else "team.webhook_removed", team.id).save()
        if gaps is not None and gaps != bool(chosen.gaps_since):
            chosen.gaps_since = timezone.now() if gaps else None
            Gap.objects.filter(team=team).delete()
            actor.event("team.gaps_turned_on" if gaps else "team.gaps_turned_off", team.id).save()
        for name, field, wanted in (("capture", "captures", capture), ("upkeep", "upkeeps", upkeep)):
            if wanted is not None and wanted != getattr(chosen, field):
                setattr(chosen, field, wanted)
                actor.event(f"team.{name}_turned_{'on' if wanted else 'off'}", team.id).save()
        chosen.save()
    return chosen


def try_webhook(actor: Actor) -> str:
    """Returns what went wrong, or nothing."""
    actor.require_admin()
    chosen = preferences(actor)
    if not chosen.webhook_url:
        raise Invalid("webhook_url", "Set one first.")
    message = {"type": "test", "text": "This is a test from Commonbrain. New proposals will be announced here."}
    return deliver(chosen, message, message_id=f"test-{secrets.token_hex(8)}").error


@transaction.atomic
def answer_gaps(actor: Actor, *, gaps: Sequence[UUID], **content: Any) -> Saved:
    saved = add_fact(actor, **content)
    dismiss_gaps(actor, gaps=gaps)
    return saved


def dismiss_gaps(actor: Actor, *, gaps: Sequence[UUID]) -> None:
    live_gaps(actor).filter(id__in=gaps).delete()
