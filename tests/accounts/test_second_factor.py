from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from accounts.actions import recovery
from accounts.actions.people import password_reset_link, setup_link
from tests.support.signing_in import (
    PASSWORD,
    by_password,
    by_provider,
    code_for,
    give_second_factor,
    path_of,
    who,
    with_password,
)

NEW_PASSWORD = {"password1": PASSWORD, "password2": PASSWORD}
WAYS_IN = {
    "password": lambda browser, email, idp: by_password(email, browser=browser),
    "provider": lambda browser, email, idp: by_provider(idp, email, browser),
    "reset link": lambda browser, email, idp: browser.post(
        browser.get(path_of(password_reset_link(email))).url, NEW_PASSWORD
    ),
    "set-up link": lambda browser, email, idp: browser.post(
        path_of(setup_link()), {"team_name": "New", "name": "A", "email": email, "password": PASSWORD}
    ),
    "operator's link": lambda browser, email, idp: browser.post(path_of(recovery.sign_in_link(email))),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_no_way_in_skips_the_code(cast, idp, client, way):
    email = with_password(cast.member)
    secret = give_second_factor(email)
    WAYS_IN[way](client, email, idp)
    assert who(client) is None
    for wrong in ({"code": "wrong"}, {}):
        assert (client.post("/sign-in/code", wrong).status_code, who(client)) == (200, None)
    client.post("/sign-in/code", {"code": code_for(secret)})
    assert who(client) == email


def test_the_providers_sign_in_still_counts_as_one_after_the_code(cast, idp, require_sso):
    email = with_password(cast.member)
    secret = give_second_factor(email)
    half_way = by_password(email)
    require_sso()
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        assert half_way.post("/sign-in/code", {"code": code_for(secret)}).url == "/memory"
    browser = by_provider(idp, email)
    browser.post("/sign-in/code", {"code": code_for(secret)})
    assert (who(half_way), who(browser)) == (None, email)


def test_someone_without_a_password_turns_it_on_uses_a_recovery_code_once_and_turns_it_off(cast, idp):
    email = cast.member.person.email
    browser = by_provider(idp, email)
    secret = browser.get("/account/second-factor").context["form"].secret
    codes = browser.post("/account/second-factor", {"code": code_for(secret)}, follow=True).context["unused_codes"]
    first, second = by_provider(idp, email), by_provider(idp, email)
    for each in (first, second):
        each.post("/sign-in/code", {"code": codes[0]})
    assert (who(first), who(second)) == (email, None)
    assert first.post("/account/second-factor/off").url == "/account"
    assert who(by_provider(idp, email)) == email


@pytest.mark.parametrize("page", ["second-factor/off", "recovery-codes/new", "delete"])
def test_an_old_session_must_sign_in_again_first(cast, page):
    email = with_password(cast.member)
    browser = by_password(email)
    give_second_factor(email)
    with time_machine.travel(timezone.now() + timedelta(minutes=11)):
        assert browser.post(f"/account/{page}", {"typed": email}).url.startswith("/account/sign-in-again?next=")
    assert by_password(email).answer.url == "/sign-in/code"


def test_the_operator_removes_it(cast):
    email = with_password(cast.member)
    give_second_factor(email)
    recovery.remove_second_factor(email)
    assert who(by_password(email, browser=Client())) == email
