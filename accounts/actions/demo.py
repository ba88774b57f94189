"""The demo team's accounts. They have no passwords: the console prints a way in."""

from django.core import signing

from accounts.actions.teams import add_member
from accounts.models import Membership, Person, Role, Team
from foundation.links import public_link
from foundation.refusals import NotFound

LINK_SECONDS = 7 * 24 * 3600
_SALT = "demo"


def demo_members() -> list[Membership]:
    """The admin, then the member; or nobody, if there is no demo."""
    members = Membership.objects.filter(team__is_demo=True, person__is_demo=True)
    return list(members.select_related("person").order_by("-role"))


def create_demo_members() -> list[Membership]:
    team = Team.objects.create(slug="commonbrain-demo", name="Demo Roastery", is_demo=True)
    for name, role in (("Admin", Role.OWNER), ("Member", Role.MEMBER)):
        person = Person(email=f"{name.lower()}@demo.invalid", name=f"Demo {name}", is_demo=True)
        person.set_unusable_password()
        person.save()
        add_member(team, person, role)
    return demo_members()


def entry_link(membership: Membership) -> str:
    return public_link("enter_demo", signing.dumps(membership.id.hex, salt=_SALT))


def demo_member_for(key: str) -> Membership:
    try:
        membership_id = signing.loads(key, salt=_SALT, max_age=LINK_SECONDS)
        return Membership.objects.get(id=membership_id, person__is_demo=True)
    except (signing.BadSignature, Membership.DoesNotExist):
        raise NotFound("demo") from None
