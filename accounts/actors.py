"""The actor that every read and write takes first, and what it may do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.models import AuditEvent, Membership, Role, Scope, Team
from foundation.refusals import Forbidden

ONLY_ADMINS = "Only the team's admins can do this."
_SCOPES = list(Scope)
_SYSTEM = "system"


@dataclass(frozen=True, slots=True)
class Actor:
    """Built from a credential, never from what a request says about itself."""

    team_id: UUID
    person_id: Any  # a UUID, but for the system actor
    role: str
    scope: str
    agent_id: UUID | None = None

    @classmethod
    def in_person(cls, membership: Membership) -> "Actor":
        """Someone at a browser, whom only their role limits."""
        return cls(membership.team_id, membership.person_id, membership.role, Scope.ADMIN)

    @classmethod
    def system(cls, team_id: UUID) -> "Actor":
        """Scheduled work in one team. It can propose, and never approve."""
        return cls(team_id, None, _SYSTEM, Scope.PROPOSE)

    @property
    def is_system(self) -> bool:
        return self.role == _SYSTEM

    @property
    def is_admin(self) -> bool:
        return self.scope == Scope.ADMIN and self.role != Role.MEMBER

    @property
    def is_owner(self) -> bool:
        return self.is_admin and self.role == Role.OWNER

    def require_scope(self, needed: Scope) -> None:
        if _SCOPES.index(Scope(self.scope)) < _SCOPES.index(needed):
            raise Forbidden(f"This needs the {needed} scope, and this token has {self.scope}.")

    def require_admin(self) -> None:
        if self.role == Role.MEMBER:
            raise Forbidden(ONLY_ADMINS)
        self.require_scope(Scope.ADMIN)

    def require_owner(self) -> None:
        self.require_admin()
        if not self.is_owner:
            raise Forbidden("Only the team's owners can do this.")

    def event(self, action: str, subject: UUID, *, private: bool = False, **context: Any) -> AuditEvent:
        """An unsaved history row, to be saved in the transaction that makes the change."""
        return AuditEvent(
            team_id=self.team_id,
            person_id=self.person_id,
            agent_id=self.agent_id,
            action=action,
            subject=subject,
            context=context,
            is_private=private,
        )


@contextmanager
def team_transaction(actor: Actor) -> Iterator[Team]:
    """Runs a write alone in its team, so that what it checks still holds when it commits.

    One lock per team can't deadlock, and readers and foreign keys never wait on it.
    """
    with transaction.atomic():
        team = Team.objects.select_for_update(no_key=True).filter(id=actor.team_id).first()
        holds_role = Membership.objects.filter(team=actor.team_id, person=actor.person_id, role=actor.role)
        if team is None or not (actor.is_system or holds_role.exists()):
            raise Forbidden("Your role in this team has just changed, and nothing was saved.")
        yield team
