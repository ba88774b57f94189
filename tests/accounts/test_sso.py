import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from accounts.actions import invitations, recovery
from accounts.actions.teams import create_team
from accounts.models import Membership, Person
from brain.actions.deleting import delete_person
from brain.actions.members import remove_member
from commonbrain.signin_settings import read_oidc
from tests.support.database import every_row
from tests.support.identity_provider import ANOTHER_KEY
from tests.support.signing_in import PASSWORD, by_password, by_provider, signed_up, who

ADA = "ada@oak.example"


def roles_of(email):
    return dict(Membership.objects.filter(person__email=email).values_list("team__slug", "role"))


def invitation_key(cast, email, role="member"):
    (invitation,) = invitations.invite_people(cast.admin.actor, addresses=email, role=role).invitations
    return invitations.link_to(invitation).rpartition("/")[2]


def test_a_verified_address_at_an_admitted_domain_joins_as_a_member(cast, idp):
    browser = by_provider(idp, "Ada@Oak.example", form={"next": "/connect"})
    assert (who(browser), browser.answer.url, roles_of(ADA)) == (ADA, "/connect", {"oak-lab": "member"})
    assert Person.objects.get(email=ADA).name == "Ada Ash"
    assert by_provider(idp, "Ada@Oak.example", form={"next": "https://elsewhere.example"}).answer.url == "/memory"


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        ({"iss": "https://another.example"}, 502),
        ({"aud": "another client"}, 502),
        ({"exp": 1}, 502),
        ({"sub": None}, 502),
        ({"email_verified": False}, 403),
        ({"email_verified": "false"}, 403),
        ({"email_verified": None}, 403),
    ],
    ids=str,
)
def test_a_token_that_is_wrong_lets_nobody_in(cast, idp, claims, status):
    email, before = cast.owner.person.email, every_row()
    idp.user_info = {"sub": f"subject of {email}", "email": email}
    browser = by_provider(idp, email, **claims)
    assert (browser.answer.status_code, who(browser), every_row()) == (status, None, before)


def test_a_token_signed_by_another_key_lets_nobody_in(cast, idp):
    idp.key = ANOTHER_KEY
    assert who(by_provider(idp, ADA)) is None


def test_an_answer_counts_once_and_only_in_the_browser_that_asked(cast, idp, client):
    idp.become(ADA)
    back = idp.authorize(client.post("/sso/start").url)
    assert Client().get(back).status_code == client.get(back + "x").status_code == 403
    assert [client.get(back).status_code for _ in range(2)] == [302, 403]


def test_a_code_from_another_sign_in_fails_pkce(cast, idp, client):
    idp.become(ADA)
    stolen, own = (idp.authorize(each.post("/sso/start").url).partition("&") for each in (Client(), client))
    assert (client.get(f"{stolen[0]}&{own[2]}").status_code, who(client)) == (502, None)


@pytest.mark.parametrize(("subject", "signed_in"), [(f"subject of {ADA}", ADA), ("another", None)])
def test_an_address_in_the_user_info_counts_if_it_is_the_same_subjects(cast, idp, subject, signed_in):
    idp.user_info = {"sub": subject, "email": ADA, "email_verified": True}
    assert who(by_provider(idp, ADA, email_verified=None)) == signed_in


def test_a_provider_that_does_not_answer_is_reported(idp, settings, client, caplog):
    settings.OIDC = settings.OIDC._replace(issuer=f"{idp.url}/nothing")
    assert client.post("/sso/start").status_code == 502
    assert "404" in caplog.text


@pytest.mark.parametrize("email", ["ada@elsewhere.example", "ada@sub.oak.example", "ada@not-oak.example"])
def test_another_domain_gets_no_account_unless_sign_up_is_open(cast, idp, settings, email):
    before = every_row()
    assert (who(by_provider(idp, email)), every_row()) == (None, before)
    settings.OPEN_SIGNUP = True
    assert (who(by_provider(idp, email)), roles_of(email)) == (email, {})


@pytest.mark.parametrize("email", [ADA, "guest@elsewhere.example"])
def test_an_invitation_works_through_the_provider_for_its_address_alone(cast, idp, email):
    form = {"invitation": invitation_key(cast, email, "admin")}
    assert who(by_provider(idp, "other@oak.example", form=form)) is None
    assert (who(by_provider(idp, email, form=form)), roles_of(email)) == (email, {"oak-lab": "admin"})


def test_someone_who_was_removed_comes_back_only_by_invitation(cast, idp):
    by_provider(idp, ADA)
    remove_member(cast.admin.actor, Membership.objects.get(person__email=ADA).id)
    assert (who(by_provider(idp, ADA)), roles_of(ADA)) == (ADA, {})
    delete_person(Person.objects.get(email=ADA), typed=ADA)
    assert who(by_provider(idp, ADA, sub="a new subject")) is None
    assert who(by_provider(idp, "renamed@oak.example", sub=f"subject of {ADA}")) is None
    by_provider(idp, ADA, form={"invitation": invitation_key(cast, ADA)})
    assert roles_of(ADA) == {"oak-lab": "member"}


def test_nobody_but_the_operator_can_make_the_team_that_a_domain_names(cast, idp, settings):
    settings.OIDC = settings.OIDC._replace(domains={"oak.example": "ash"})
    assert create_team(cast.outsider.person, name="Ash").team.slug != "ash"
    assert who(by_provider(idp, ADA)) is None


def test_an_account_that_the_operator_made_opens_to_its_verified_address(cast, idp):
    email = cast.admin.person.email
    assert (who(by_provider(idp, email)), roles_of(email)) == (email, {"oak-lab": "admin"})


def test_an_account_that_signed_itself_up_is_linked_only_by_its_password(cast, idp):
    earlier = signed_up(cast, ADA)
    browser = by_provider(idp, ADA)
    assert browser.answer.url == "/sso/link"
    assert browser.post("/sso/link", {"password": "a guess"}).status_code == 422
    assert earlier.post("/sso/link", {"password": PASSWORD}).url == "/sign-in"
    assert (who(browser), roles_of(ADA)) == (None, {"elm-lab": "member"})
    browser.post("/sso/link", {"password": PASSWORD})
    assert (who(browser), who(by_provider(idp, ADA))) == (ADA, ADA)
    assert roles_of(ADA) == {"elm-lab": "member", "oak-lab": "member"}


def test_the_operator_can_give_such_an_account_to_the_addresss_holder(cast, idp):
    earlier = signed_up(cast, ADA)
    recovery.reset_sso(ADA)
    assert (who(by_provider(idp, ADA)), who(earlier), who(by_password(ADA))) == (ADA, None, None)


def test_an_account_follows_its_subject_and_not_its_address(cast, idp):
    by_provider(idp, ADA, sub="first")
    person = Person.objects.get(email=ADA)
    assert who(by_provider(idp, ADA, sub="the address's next holder")) is None
    by_provider(idp, "ash@oak.example", sub="first")
    assert Person.objects.get(email="ash@oak.example") == person
    assert who(by_provider(idp, cast.owner.person.email, sub="first")) == "ash@oak.example"


GOOD = {
    "ISSUER": "https://id.example/",
    "CLIENT_ID": "c",
    "DOMAINS": "A.example=oak, b.example=elm",
    "REQUIRED": "True",
}


def read(variables):
    env = environ.Env()
    env.ENVIRON = {f"COMMONBRAIN_OIDC_{name}": value for name, value in variables.items()}
    return read_oidc(env)


def test_the_variables_are_read():
    oidc = read(GOOD)
    assert (oidc.domains, oidc.is_required) == ({"a.example": "oak", "b.example": "elm"}, True)
    assert read({"ISSUER": "", "REQUIRED": "false"}) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ISSUER", ""),
        ("ISSUER", "http://id.example"),
        ("CLIENT_ID", ""),
        ("DOMAINS", "a.example"),
        ("REQUIRED", "ture"),
    ],
)
def test_a_wrong_variable_is_named(name, value):
    with pytest.raises(ImproperlyConfigured, match=f"COMMONBRAIN_OIDC_{name}"):
        read(GOOD | {name: value})


def test_an_address_that_an_account_has_left_gets_no_reset_link(cast, idp, settings, mailoutbox):
    settings.OPEN_SIGNUP = True
    Client().post("/sign-up", {"email": ADA, "password1": PASSWORD})
    by_provider(idp, ADA).post("/sso/link", {"password": PASSWORD})
    assert who(by_provider(idp, "renamed@oak.example", sub=f"subject of {ADA}")) == "renamed@oak.example"

    for email in (ADA, "renamed@oak.example"):
        Client().post("/password/forgotten", {"email": email})

    assert [mail.to for mail in mailoutbox] == [["renamed@oak.example"]]
