from accounts.models.audit import AuditEvent
from accounts.models.credentials import Agent, ApiToken, Scope
from accounts.models.mail import OutgoingMail
from accounts.models.people import Invitation, Membership, Person, Role, Team

__all__ = [
    "Agent",
    "ApiToken",
    "AuditEvent",
    "Invitation",
    "Membership",
    "OutgoingMail",
    "Person",
    "Role",
    "Scope",
    "Team",
]
