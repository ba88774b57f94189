"""Teams, and who holds which role in them."""

from uuid import UUID

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import get_random_string
from django.utils.text import slugify

from accounts import directory
from accounts.actors import Actor, team_transaction
from accounts.models import Exclusion, Membership, Person, Role, Scope, Team
from accounts.models.people import NAME_LIMIT
from accounts.tokens import digest_of
from foundation.refusals import Conflict, Forbidden, Invalid
from foundation.text.intake import accept_name

HIGHEST_WAITING_LIMIT = 10_000


@transaction.atomic
def create_team(person: Person, *, name: str) -> Membership:
    name = accept_name("team_name", name, limit=NAME_LIMIT)
    slug = slugify(name)[:50] or "team"
    if settings.OIDC and slug in settings.OIDC.domains.values() and not person.is_operator:
        slug += "-team"  # or anyone could make the team that a domain's people are put in
    team, created = Team.objects.get_or_create(slug=slug, defaults={"name": name})
    if not created:
        team = Team.objects.create(slug=f"{slug}-{get_random_string(8).lower()}", name=name)
    return add_member(team, person, Role.OWNER)


def add_member(team: Team, person: Person, role: str) -> Membership:
    """For callers that have already seen the person's right to join. A present member keeps their role."""
    if person.is_demo and not team.is_demo:
        raise Forbidden("The demo's accounts stay in the demo. Sign out, and use an account of your own.")
    membership, joined = Membership.objects.get_or_create(team=team, person=person, defaults={"role": role})
    if joined:
        exclusions_of(team.id, person).delete()
        Actor.in_person(membership).event("member.joined", person.id, role=role).save()
    return membership


def change_settings(actor: Actor, *, name: str, waiting_limit: int) -> None:
    actor.require_admin()
    name = accept_name("name", name, limit=NAME_LIMIT)
    if not 1 <= waiting_limit <= HIGHEST_WAITING_LIMIT:
        raise Invalid("waiting_limit", f"Give a number from 1 to {HIGHEST_WAITING_LIMIT:,}.")
    with team_transaction(actor) as team:
        team.name, team.waiting_limit = name, waiting_limit
        team.save()
        actor.event("team.changed", team.id, waiting_limit=waiting_limit).save()


def choose_mail(actor: Actor, *, wanted: bool) -> None:
    actor.require_scope(Scope.ADMIN)
    directory.members(actor).filter(person=actor.person_id).update(mail_when_waiting=wanted)


def change_role(actor: Actor, membership_id: UUID, *, role: str) -> Membership:
    actor.require_admin()
    with team_transaction(actor):
        membership = directory.member(actor, membership_id)
        if role not in Role.values:
            raise Invalid("role", f"Choose one of: {', '.join(Role.values)}.")
        if Role.OWNER in (role, membership.role):
            actor.require_owner()
        if role != Role.OWNER:
            _keep_an_owner(membership)
        if role == Role.MEMBER:
            membership.invitations.all().delete()  # or they could let themselves back in as an admin
        actor.event("member.role_changed", membership.person_id, before=membership.role, role=role).save()
        membership.role = role
        membership.save()
    return membership


def removable_member(actor: Actor, membership_id: UUID) -> Membership:
    """Anyone may leave, admins may remove others, and only an owner may remove an owner."""
    actor.require_scope(Scope.ADMIN)
    membership = directory.member(actor, membership_id)
    if membership.person_id != actor.person_id:
        actor.require_admin()
        if membership.role == Role.OWNER:
            actor.require_owner()
    _keep_an_owner(membership)
    return membership


def end_membership(actor: Actor, membership_id: UUID) -> None:
    """Their tokens, and the invitations that they made, go with it."""
    with team_transaction(actor):
        membership = removable_member(actor, membership_id)
        actor.event("member.removed", membership.person_id).save()
        if membership.person_id != actor.person_id:
            excluded = [Exclusion(team_id=actor.team_id, digest=digest) for digest in _digests(membership.person)]
            Exclusion.objects.bulk_create(excluded, ignore_conflicts=True)
        membership.delete()


def exclusions_of(team_id: UUID, person: Person) -> QuerySet[Exclusion]:
    return Exclusion.objects.filter(team=team_id, digest__in=_digests(person))


def is_last_owner(membership: Membership) -> bool:
    owners = Membership.objects.filter(team_id=membership.team_id, role=Role.OWNER)
    return membership.role == Role.OWNER and not owners.exclude(id=membership.id).exists()


def _digests(person: Person) -> list[str]:
    subjects = SocialAccount.objects.filter(user=person).values_list("provider", "uid")
    return [digest_of(name) for name in (person.email, *map(" ".join, subjects))]


def _keep_an_owner(leaving: Membership) -> None:
    if is_last_owner(leaving):
        raise Conflict("A team needs an owner. Make someone else an owner first.", code="last_owner")
