from accounts.models.audit import AuditEvent
from accounts.models.credentials import Agent, Connection, Scope, Usage
from accounts.models.mail import OutgoingMail
from accounts.models.people import Exclusion, Invitation, Membership, Person, Role, Team

__all__ = [
    "Agent",
    "AuditEvent",
    "Connection",
    "Exclusion",
    "Invitation",
    "Membership",
    "OutgoingMail",
    "Person",
    "Role",
    "Scope",
    "Team",
    "Usage",
]
