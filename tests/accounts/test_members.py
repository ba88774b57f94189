import pytest

from accounts.actions.people import create_person
from accounts.actions.provisioning import provision_member
from accounts.actions.teams import change_role
from accounts.models import Connection
from brain.actions.curating import add_fact
from brain.actions.members import remove_member
from foundation.refusals import Conflict, Forbidden, Invalid
from tests.support.database import every_row


def test_a_token_is_shown_once_kept_hashed_and_shows_its_last_use(cast):
    browser = cast.member.browser
    secret = browser.post("/tokens", {"agent_name": "Helper", "scope": "read"}).context["issued"]["secret"]
    assert secret not in browser.get("/tokens").text + every_row() + str(browser.session.load())
    assert "never used" in browser.get("/tokens").text
    assert browser.get("/api/v1/facts", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
    assert "last used" in browser.get("/tokens").text


def test_a_token_outlives_the_secret_key_but_not_its_revocation(cast, settings):
    api = cast.member.api
    settings.SECRET_KEY = "another"
    assert api.get("/facts").status_code == 200
    cast.member.browser.post(f"/connections/{Connection.objects.get().id}/end")
    assert api.get("/facts").status_code == 401


def test_rights_follow_the_role_as_it_stands_now(cast):
    api = cast.admin.api
    change_role(cast.owner.actor, cast.admin.membership.id, role="member")
    assert (api.get("/proposals").status_code, api.propose("A fact").status_code) == (403, 201)
    with pytest.raises(Forbidden):
        add_fact(cast.admin.actor, text="By an actor from before the change")


def test_only_owners_make_unmake_or_remove_owners(cast):
    before = every_row()
    with pytest.raises(Forbidden):
        change_role(cast.admin.actor, cast.admin.membership.id, role="owner")
    with pytest.raises(Forbidden):
        change_role(cast.admin.actor, cast.owner.membership.id, role="member")
    with pytest.raises(Forbidden):
        remove_member(cast.admin.actor, cast.owner.membership.id)
    assert every_row() == before


def test_the_last_owner_can_neither_leave_nor_step_down(cast):
    with pytest.raises(Conflict):
        remove_member(cast.owner.actor, cast.owner.membership.id)
    with pytest.raises(Conflict):
        change_role(cast.owner.actor, cast.owner.membership.id, role="admin")


def test_removal_first_shows_what_it_affects_and_keeps_approved_facts(cast):
    cast.admin.api.approve(cast.waiting("Approved"))
    cast.waiting("Still waiting")
    address = f"/team/members/{cast.member.membership.id}/remove"
    preview = cast.admin.browser.get(address).text
    assert "1 connection will stop working" in preview
    assert "Still waiting" in preview
    cast.admin.browser.post(address)
    assert cast.member.api.get("/facts").status_code == 401
    assert cast.member.browser.get("/memory").url == "/teams/new"
    assert (cast.admin.api.texts("/facts"), cast.admin.api.texts("/proposals")) == (["Approved"], [])


def test_a_member_can_leave(cast):
    cast.member.browser.post(f"/team/members/{cast.member.membership.id}/remove")
    assert not cast.member.person.memberships.exists()


def test_provisioning_raises_a_role_and_never_lowers_one(cast):
    email = cast.member.person.email
    assert [provision_member(team_slug="oak-lab", email=email, role=role).role for role in ("admin", "member")] == [
        "admin",
        "admin",
    ]


def test_provisioning_does_not_hand_a_team_to_whoever_signed_up_with_an_address(cast):
    create_person(email="chief@oak-lab.example", name="Anyone", password="a long enough phrase")
    with pytest.raises(Invalid, match="Invite them by link"):
        provision_member(team_slug="oak-lab", email="chief@oak-lab.example", role="owner")


@pytest.mark.parametrize("names", [("Helper", "HELPER"), ("İx", "ix"), ("Straße", "STRAẞE")])
def test_an_agents_name_in_another_case_is_the_same_agent(cast, names):
    assert len({cast.member.token("read", agent=name).get("/me").json()["agent"] for name in names}) == 1
