"""What removing a member does to the memory: their waiting proposals go, and what was approved stays."""

from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts import directory
from accounts.actions.teams import end_membership, removable_member
from accounts.actors import Actor
from accounts.models import Connection, Membership
from brain.actions.changes import writing
from brain.models import Fact, SpaceKind, State

PERSONAL_SPACE_KEPT = timedelta(days=30)  # in case they come back


@dataclass(frozen=True)
class Removal:
    membership: Membership
    connections: list[Connection]
    waiting: list[Fact]
    facts_kept: int


def preview_removal(actor: Actor, membership_id: UUID) -> Removal:
    membership = removable_member(actor, membership_id)
    proposed = Fact.objects.filter(team=actor.team_id, source__person=membership.person_id)
    proposed = proposed.filter(source__batch=None).exclude(space__kind=SpaceKind.PERSONAL)
    return Removal(
        membership,
        connections=list(directory.connections(actor).filter(membership=membership)),
        waiting=list(proposed.filter(state=State.WAITING).order_by("id")),
        facts_kept=proposed.filter(state=State.KNOWN).count(),
    )


def remove_member(actor: Actor, membership_id: UUID) -> Membership:
    with writing(actor) as writer:
        removal = preview_removal(actor, membership_id)
        writer.change_all(
            [(fact, fact.draft) for fact in removal.waiting], state=State.WITHDRAWN, action="fact.withdrawn"
        )
        own_space = writer.team.spaces.filter(person=removal.membership.person_id)
        own_space.update(delete_at=timezone.now() + PERSONAL_SPACE_KEPT)
        end_membership(actor, membership_id)
    return removal.membership
