from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from accounts.actions import demo, invitations
from accounts.actions.people import password_reset_link, setup_link
from accounts.actions.teams import change_role
from accounts.models import Invitation, Membership, Person, Team
from brain.actions.demo import ensure_demo
from foundation.refusals import Invalid
from tests.support.database import every_row

NEWCOMER = {"name": "New Person", "email": "New@Example.com", "password": "a long enough phrase"}


def path_of(link):
    return urlsplit(link).path


def role_of(email):
    return Membership.objects.get(person__email=email, team__slug="oak-lab").role


def invite(cast, addresses="new@example.com", role="member"):
    invited = invitations.invite_people(cast.admin.actor, addresses=addresses, role=role)
    return [path_of(invitations.link_to(invitation)) for invitation in invited.invitations]


def test_the_setup_link_makes_an_owner_once(db, client):
    link = path_of(setup_link())
    assert client.post(link + "x", {**NEWCOMER, "team_name": "Oak Lab"}).status_code == 404
    assert "too short" in client.post(link, {**NEWCOMER, "team_name": "Oak Lab", "password": "short"}).text
    assert "What the Brain Knows" in client.post(link, {**NEWCOMER, "team_name": "Oak Lab"}, follow=True).text
    assert role_of("new@example.com") == "owner"
    assert Client().get(link).status_code == 404
    assert setup_link() is None


@pytest.mark.parametrize("is_open", [False, True])
def test_sign_up_is_by_invitation_unless_the_operator_opens_it(db, client, settings, is_open):
    settings.OPEN_SIGNUP = is_open
    page = client.post("/sign-up", {"email": "New@Example.com", "password1": NEWCOMER["password"]}, follow=True).text
    assert Person.objects.exists() == ("You are not in a team" in page) == is_open


def test_an_invitation_works_once_and_for_its_address_alone(cast, client):
    (link,) = invite(cast, role="admin")
    assert cast.outsider.browser.post(link).status_code == 403
    client.post(link, {**NEWCOMER, "email": "someone.else@example.com"})
    assert role_of("new@example.com") == "admin"
    assert Client().get(link).status_code == 404


def test_an_invitation_does_not_hand_over_an_existing_account(cast, client):
    (link,) = invite(cast, cast.outsider.person.email)
    before = every_row()
    assert "already has an account" in client.post(link, NEWCOMER).text
    assert every_row() == before
    cast.outsider.browser.post(link)
    assert role_of(cast.outsider.person.email) == "member"


def test_addresses_are_read_as_people_paste_them(cast):
    pasted = 'A Name <a@x.example>; "Name, B" <B@x.example>,c@x.example\r\n\r\n'
    pasted += "D\td@x.example.\na@x.example member@oak-lab.example"
    invited = invitations.invite_people(cast.admin.actor, addresses=pasted, role="member")
    assert [invitation.email for invitation in invited.invitations] == [f"{name}@x.example" for name in "abcd"]
    assert invited.already_members == ["member@oak-lab.example"]


@pytest.mark.parametrize(
    ("addresses", "role"),
    [("a@x.example\nb.x.example", "member"), ("a@x.example b@", "member"), ("a@x.example", "owner")],
)
def test_a_bad_list_invites_nobody(cast, addresses, role):
    with pytest.raises(Invalid):
        invite(cast, addresses, role)
    assert not Invitation.objects.exists()


@pytest.mark.parametrize(
    "end",
    [
        lambda cast, link: invitations.revoke_invitation(cast.owner.actor, link.id),
        lambda cast, link: invitations.renew_team_link(cast.owner.actor),
        lambda cast, link: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda cast, link: change_role(cast.owner.actor, cast.admin.membership.id, role="member"),
    ],
    ids=["revoked", "replaced", "expired", "its maker demoted"],
)
def test_the_teams_link_admits_many_until_it_ends(cast, end):
    link = invitations.renew_team_link(cast.admin.actor)
    path = path_of(invitations.link_to(link))
    Client().post(path, NEWCOMER)
    cast.outsider.browser.post(path)
    cast.owner.browser.post(path)
    assert [role_of(email) for email in ("new@example.com", cast.outsider.person.email, cast.owner.person.email)] == [
        "member",
        "member",
        "owner",
    ]
    end(cast, link)
    assert Client().post(path, {**NEWCOMER, "email": "late@example.com"}).status_code == 404


def test_a_person_switches_between_their_teams(cast):
    cast.admin.api.add("Oak's fact")
    browser = cast.member.browser
    assert "s fact" not in browser.post("/teams/new", {"team_name": "Oak lab"}, follow=True).text
    assert "s fact" in browser.post(f"/teams/{cast.member.team.id}/switch", follow=True).text


def test_a_reset_link_from_the_command_line_works_once_and_ends_other_sign_ins(cast, client):
    earlier = cast.member.browser
    link = path_of(password_reset_link(cast.member.person.email.upper()))
    form = client.get(link).url
    client.post(form, {"password1": NEWCOMER["password"], "password2": NEWCOMER["password"]})
    assert earlier.get("/memory").status_code == 302
    assert "Bad Token" in Client().get(link, follow=True).text
    signed_in = Client().post("/sign-in", {"login": cast.member.person.email, "password": NEWCOMER["password"]})
    assert signed_in.url == "/memory"


def test_a_used_setup_link_stays_used_when_its_owners_account_goes(db, client):
    link = path_of(setup_link())
    client.post(link, {**NEWCOMER, "team_name": "Oak Lab"})
    Person.objects.all().delete()
    assert (Client().get(link).status_code, Client().get(path_of(setup_link())).status_code) == (404, 200)


def test_the_demo_is_made_once_and_deleted_in_one_step(cast, client):
    cast.admin.api.add("A real fact")
    before = every_row()
    admin, member = ensure_demo()
    assert ensure_demo() == [admin, member]
    assert "Waiting for approval" not in Client().get(path_of(demo.entry_link(member)), follow=True).text
    assert "Bluefin" in client.get(path_of(demo.entry_link(admin)), follow=True).text
    assert client.post("/teams/new", {"team_name": "Mine"}).status_code == 403
    client.post("/team/delete-demo")
    assert not Team.objects.filter(is_demo=True).exists()
    assert every_row() == before
