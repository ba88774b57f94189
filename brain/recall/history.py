from dataclasses import dataclass
from uuid import UUID

from accounts.actors import Actor
from accounts.models import AuditEvent
from brain.models import Version
from brain.recall.proposals import fact_under_review


@dataclass(frozen=True)
class Change:
    event: AuditEvent
    version: Version


def fact_history(actor: Actor, fact_id: UUID) -> list[Change]:
    """Oldest first. It names proposers and wording that was turned down, so it is for admins."""
    versions = {version.number: version for version in fact_under_review(actor, fact_id).versions.all()}
    events = AuditEvent.objects.filter(team=actor.team_id, subject=fact_id).select_related("person", "agent")
    return [Change(event, versions[event.context["version"]]) for event in events.order_by("id")]
