from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.actions import invitations
from accounts.actions.people import password_reset_link, setup_link
from accounts.actions.recovery import sign_in_link
from foundation.refusals import Conflict
from tests.support import oauth
from tests.support.cast import Api
from tests.support.database import every_row
from tests.support.signing_in import PASSWORD, by_password, by_provider, path_of, signed_up, who, with_password


def test_no_password_reset_link_or_sign_up_lets_anyone_in(cast, require_sso, settings, client):
    email, settings.OPEN_SIGNUP = with_password(cast.owner), True
    reset = client.get(path_of(password_reset_link(email))).url
    join = path_of(invitations.link_to(invitations.renew_team_link(cast.owner.actor)))
    require_sso()
    before = every_row()
    form = dict.fromkeys(("password", "password1", "password2"), PASSWORD) | {"login": email, "email": "a@b.example"}
    for path in ("/sign-in", "/sign-up", "/password/forgotten", reset, join):
        assert client.post(path, form | {"name": "A"}).status_code == 403, path
        assert 'type="password"' not in client.get(path).text, path
    assert (who(client), every_row()) == (None, before)
    with pytest.raises(Conflict, match="sign-in-link"):
        password_reset_link(email)


def test_only_the_providers_sessions_outlive_the_change_even_at_the_consent_page(cast, idp, require_sso):
    email = with_password(cast.owner)
    browsers = [by_password(email), cast.admin.browser, signed_up(cast, "a@b.example"), by_provider(idp, email)]
    consent = oauth.consent_address(oauth.register().json()["client_id"])
    require_sso()
    answers = [browser.post(consent, {"allow": "", "team": cast.owner.team.id}).url for browser in browsers]
    assert [answer.partition("?")[0] for answer in answers] == ["/sign-in"] * 3 + [oauth.CALLBACK]


def test_tokens_and_connections_go_on_working(cast, require_sso):
    token, connected = cast.member.api, oauth.sign_in(cast.member)
    require_sso()
    refreshed = Api(oauth.refresh(connected).json()["access_token"])
    assert token.get("/me").status_code == refreshed.get("/me").status_code == 200


def test_an_older_account_is_still_linked_by_its_password(cast, idp, require_sso):
    signed_up(cast, "a@b.example")
    require_sso()
    browser = by_provider(idp, "a@b.example")
    browser.post("/sso/link", {"password": PASSWORD})
    assert who(browser) == "a@b.example"


def test_the_setup_link_needs_no_provider_and_its_owner_then_uses_one(idp, require_sso, client):
    require_sso()
    client.post(path_of(setup_link()), {"team_name": "Oak Lab", "name": "Op", "email": "op@else.example"})
    assert who(client) == who(by_provider(idp, "op@else.example")) == "op@else.example"
    assert "Oak Lab" in by_provider(idp, "ada@oak.example").get("/memory").text


def test_the_operators_link_works_once_and_for_a_quarter_of_an_hour(cast, require_sso, client):
    require_sso()
    link = path_of(sign_in_link(cast.owner.person.email))
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert client.post(link).status_code == 404
    assert (client.get(link).status_code, who(client)) == (200, None)
    client.post(link)
    assert (who(client), Client().post(link).status_code) == (cast.owner.person.email, 404)


def test_a_session_lasts_twelve_hours_however_busy_it_is(cast, idp, require_sso):
    browser, start = by_provider(idp, cast.owner.person.email), timezone.now()
    with time_machine.travel(start + timedelta(hours=13)):
        assert who(browser)
    require_sso()
    with time_machine.travel(start + timedelta(hours=11)):
        assert browser.post("/account", {"name": "Still here"}).url == "/account"
    with time_machine.travel(start + timedelta(hours=13)):
        assert who(browser) is None
