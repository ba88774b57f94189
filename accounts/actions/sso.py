"""Whose account a sign-in at the provider opens, and which team it may join."""

import logging
from typing import Any, NamedTuple

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import connection, transaction

from accounts.actions import invitations
from accounts.actions.people import create_person
from accounts.actions.teams import add_member, exclusions_of
from accounts.models import Membership, Person, Role, Team
from accounts.models.people import NAME_LIMIT
from foundation.refusals import Conflict, Forbidden, Invalid, NotFound
from foundation.text.intake import accept_name

logger = logging.getLogger(__name__)


class Identity(NamedTuple):
    """What the provider says of someone, once it has verified their address."""

    subject: str
    email: str
    name: str


class NeedsPassword(Conflict):
    """Anyone can sign up with any address, so the account and the address may be two people's. Neither gets both."""


def oidc_settings() -> Any:
    if settings.OIDC is None:
        raise NotFound("page", "This server has no single sign-on.")
    return settings.OIDC


@transaction.atomic
def arrive(
    identity: Identity, *, invitation: str = "", proven: Person | None = None
) -> tuple[Person, Membership | None]:
    """The person, and the team that they have just joined. `proven` is an account whose password they gave."""
    with connection.cursor() as cursor:  # two first sign-ins at once make one account
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [identity.email])
    links = SocialAccount.objects.filter(provider=oidc_settings().issuer)
    link = links.filter(uid=identity.subject).first()
    known = link.user if link else _holder(identity, proven)
    person = known or _new_person(identity)
    if not person.is_active:
        raise Forbidden("This account is turned off.")
    if link is None:
        if links.filter(user=person).exists():
            raise Forbidden(f"The account at {identity.email} is tied to another sign-in. Ask this server's operator.")
        links.create(provider=oidc_settings().issuer, uid=identity.subject, user=person)
    if not Person.objects.filter(email=identity.email).exclude(id=person.id).exists():
        person.email, person.is_vouched_for = identity.email, True
        person.save(update_fields=["email", "is_vouched_for"])
        # allauth keeps the address of a sign-up, and would mail a reset link to whoever has it next.
        EmailAddress.objects.filter(user=person).exclude(email=person.email).delete()
    # The invitation first, since it may give a higher role than the domain does.
    invited = invitations.join(person, invitation) if invitation else None
    admitted = _admit_by_domain(person, identity.email)
    # The provider may be one that anyone can join, so an account there is not enough for one here.
    if not (known or invited or admitted or settings.OPEN_SIGNUP):
        raise Forbidden(f"{person.email} is in no team here. Ask an admin for an invitation link, and start from that.")
    return person, invited or admitted


def _holder(identity: Identity, proven: Person | None) -> Person | None:
    person = Person.objects.filter(email=identity.email).first()
    if person and not person.is_vouched_for and person != proven:
        raise NeedsPassword("Give the password of the account that has this address.")
    return person


def _new_person(identity: Identity) -> Person:
    try:
        name = accept_name("name", identity.name[:NAME_LIMIT], limit=NAME_LIMIT)
    except Invalid:
        name = ""
    return create_person(email=identity.email, name=name, password=None)


def _admit_by_domain(person: Person, email: str) -> Membership | None:
    slug = oidc_settings().domains.get(email.rpartition("@")[2])
    if slug is None or person.memberships.filter(team__slug=slug).exists():
        return None
    team = Team.objects.select_for_update(no_key=True).filter(slug=slug).first()
    if team is None:
        logger.warning("COMMONBRAIN_OIDC_DOMAINS names the team %s, which does not exist.", slug)
    if team is None or exclusions_of(team.id, person).exists():
        return None
    return add_member(team, person, Role.MEMBER)
