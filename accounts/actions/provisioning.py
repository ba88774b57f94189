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
    try:
        Team._meta.get_field("slug").clean(team_slug, None)
    except ValidationError:
        raise Invalid("team", "Use up to 60 letters, digits, hyphens and underscores.") from None
    team, _ = Team.objects.get_or_create(slug=team_slug, defaults={"name": team_slug})
    person = Person.objects.filter(email=accept_email(email)).first()
    if person and not person.is_vouched_for and not team.memberships.filter(person=person).exists():
        raise Invalid(
            "email", "Someone signed up with this address, and nothing shows it is theirs. Invite them by link."
        )
    membership = add_member(team, person or create_person(email=email, name="", password=None), role)
    if Role.values.index(role) > Role.values.index(membership.role):
        Actor.in_person(membership).event("member.provisioned", membership.person_id, role=role).save()
        membership.role = role
        membership.save()
    return membership
