"""What the operator does from the server's command line, where no sign-in is asked."""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.actions.people import accept_email, create_person
from accounts.actions.teams import add_member
from accounts.actors import Actor
from accounts.models import Membership, Person, Role, Team
from foundation.refusals import Invalid


@transaction.atomic
def provision_member(*, team_slug: str, email: str, role: str) -> Membership:
    """Creates what is missing of the team, the person and the role. It never takes a role away."""
    team, _ = Team.objects.get_or_create(slug=accept_slug(team_slug), defaults={"name": team_slug})
    person = Person.objects.filter(email=accept_email(email), memberships__team=team).first() or vouched_person(email)
    membership = add_member(team, person or create_person(email=email, name="", password=None), role)
    if Role.values.index(role) > Role.values.index(membership.role):
        Actor.in_person(membership).event("member.provisioned", membership.person_id, role=role).save()
        membership.role = role
        membership.save()
    return membership


def accept_slug(slug: str) -> str:
    try:
        return Team._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        raise Invalid("team", "Use up to 60 letters, digits, hyphens and underscores.") from None


def vouched_person(email: str) -> Person | None:
    """The account at an address, if any. Anyone can type an address, so one that signed itself up is refused."""
    person = Person.objects.filter(email=accept_email(email)).first()
    if person and not person.is_vouched_for:
        advice = "and nothing shows it is theirs. Invite them by link."
        raise Invalid("email", f"Someone signed up with the address {person.email}, {advice}")
    return person
