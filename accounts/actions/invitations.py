import re
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.db.models.functions import Now
from django.template.loader import render_to_string
from django.utils import timezone

from accounts import directory
from accounts.actions.people import accept_email, create_person
from accounts.actions.teams import add_member
from accounts.actors import Actor, team_transaction
from accounts.mail import send_team_mail
from accounts.models import Invitation, Membership, Person, Role, Team
from foundation.links import public_link
from foundation.refusals import Forbidden, Invalid, NotFound

LIFETIME = timedelta(days=7)
MOST_ADDRESSES = 200
# Admins can see every open invitation's link, so one for an owner would let an admin promote themselves.
INVITED_ROLES = (Role.MEMBER, Role.ADMIN)
_SALT = "invitation"


@dataclass(frozen=True)
class Invited:
    invitations: list[Invitation]
    already_members: list[str]


def invite_people(actor: Actor, *, addresses: str, role: str) -> Invited:
    """Takes addresses as people paste them: from a mail's To line, a spreadsheet or a list."""
    actor.require_admin()
    emails = _addresses_in(addresses)
    with team_transaction(actor) as team:
        present = set(team.memberships.values_list("person__email", flat=True))
        invitations = [_open(actor, team, email, role) for email in emails if email not in present]
        if settings.SENDS_MAIL:
            for invitation in invitations:
                body = render_to_string(
                    "accounts/invitation.txt", {"invitation": invitation, "link": link_to(invitation)}
                )
                send_team_mail(team.id, f"Join {team.name} on Commonbrain", body, [invitation.email])
    return Invited(invitations, [email for email in emails if email in present])


def renew_team_link(actor: Actor) -> Invitation:
    """Anyone who has the link joins as a member. The link before it stops working."""
    actor.require_admin()
    with team_transaction(actor) as team:
        return _open(actor, team, "", Role.MEMBER)


def revoke_invitation(actor: Actor, invitation_id: UUID) -> None:
    invitations = directory.open_invitations(actor)
    with team_transaction(actor):
        if not invitations.filter(id=invitation_id).delete()[0]:
            raise NotFound("invitation")
        actor.event("invitation.revoked", invitation_id).save()


def link_to(invitation: Invitation) -> str:
    return public_link("join", signing.Signer(salt=_SALT).sign(invitation.id.hex))


@transaction.atomic
def invitation_for(key: str) -> Invitation:
    """Inside a transaction, the row stays locked, so that an invitation for one address is used once."""
    unexpired = Invitation.objects.filter(expires_at__gt=Now()).select_for_update(of=["self"])
    try:
        return unexpired.select_related("team").get(id=signing.Signer(salt=_SALT).unsign(key))
    except (signing.BadSignature, Invitation.DoesNotExist):
        raise NotFound("invitation", "It may have been used, revoked or expired: ask for a new link.") from None


@transaction.atomic
def join(person: Person, key: str) -> Membership:
    invitation = invitation_for(key)
    if invitation.email:
        if invitation.email != person.email:
            raise Forbidden(f"This invitation is for {invitation.email}, not for {person.email}.")
        invitation.delete()
    return add_member(invitation.team, person, invitation.role)


@transaction.atomic
def sign_up_and_join(key: str, *, email: str, name: str, password: str) -> Membership:
    return join(create_person(email=email, name=name, password=password), key)


def _open(actor: Actor, team: Team, email: str, role: str) -> Invitation:
    if role not in INVITED_ROLES:
        raise Invalid("role", "Invite people as members or admins. An owner can promote them once they have joined.")
    team.invitations.filter(email=email).delete()
    invitation = team.invitations.create(
        email=email, role=role, invited_by=directory.own_membership(actor), expires_at=timezone.now() + LIFETIME
    )
    actor.event("invitation.made", invitation.id, role=role).save()
    return invitation


def _addresses_in(pasted: str) -> list[str]:
    emails: dict[str, None] = {}
    for line in filter(str.strip, pasted.splitlines()):
        words = re.split(r'[\s,;<>"()]+|mailto:', line)
        # Words beside an address are its holder's name, but a line with none is a slip worth hearing of.
        for address in [word.strip(".'") for word in words if "@" in word] or [line]:
            emails[accept_email(address, "addresses")] = None
            if len(emails) > MOST_ADDRESSES:
                raise Invalid("addresses", f"Invite {MOST_ADDRESSES} people at most in one go.")
    if not emails:
        raise Invalid("addresses", "Give at least one address.")
    return list(emails)
