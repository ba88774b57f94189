"""Single sign-on, the second factor and deleting, on `serve` itself."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import axe_faults, follow_menu, look
from tests.support.identity_provider import CLIENT_ID, CLIENT_SECRET, IdentityProvider
from tests.support.signing_in import code_for

SIGNED_ITSELF_UP = "from accounts.models import Person; Person.objects.create(email='bo@oak.example')"


@pytest.fixture
def with_sso(new_server, tmp_path):
    with IdentityProvider() as idp:
        oidc = {"ISSUER": idp.url, "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET, "NAME": "Oak ID"}
        oidc |= {"DOMAINS": "oak.example=oak", "REQUIRED": "true"}
        with new_server(tmp_path, **{f"COMMONBRAIN_OIDC_{name}": value for name, value in oidc.items()}) as server:
            yield server, idp


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def test_someone_joins_by_their_domain_adds_a_second_factor_and_deletes_their_account(with_sso, open_page):
    server, idp = with_sso
    setup = open_page(*server.link("setup"))
    for label, text in {"Team name": "Oak", "Your name": "Olive", "E-mail address": "olive@oak.example"}.items():
        setup.get_by_label(label).fill(text)
    press(setup, "Create team")
    setup.wait_for_url("**/memory")
    page = open_page(server.ask("sign_in_link", "olive@oak.example"), "phone")
    expect(page.get_by_text("This link signs you in")).to_be_visible()
    assert not axe_faults(page)
    server.ask("shell", "--no-imports", "--command", SIGNED_ITSELF_UP)
    idp.become("bo@oak.example")
    page.goto(f"{server.url}/sign-in")
    press(page, "Sign in with Oak ID")
    expect(page.get_by_role("heading")).to_have_text("Is this account yours?")
    assert not axe_faults(page)

    idp.become("ada@oak.example")
    page.goto(f"{server.url}/account")
    look(page, "sign-in-with-provider")
    assert not axe_faults(page)
    press(page, "Sign in with Oak ID")
    press(page, "Set up a second factor")
    look(page, "second-factor")
    page.get_by_label("Authenticator code").fill(code_for(page.locator("pre").inner_text()))
    press(page, "Turn on")
    recovery_code = page.locator("pre").inner_text().split()[0]
    assert not axe_faults(page)
    press(page, "Done")
    press(page, "Sign out")
    press(page, "Sign in with Oak ID")
    page.get_by_label("Code").fill(recovery_code)
    assert not axe_faults(page)
    press(page, "Sign in")
    follow_menu(page, "Ada Ash")
    press(page, "Delete your account")
    look(page, "delete-account")
    page.get_by_label("to confirm").fill("ada@oak.example")
    press(page, "Delete my account")
    expect(page.get_by_text("Your account is deleted.")).to_be_visible()
