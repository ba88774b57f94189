import os
import subprocess
import sys

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from commonbrain.fixed_settings import ACCOUNT_RATE_LIMITS
from tests.support import oauth
from tests.support.server import ROOT
from tests.support.signing_in import by_password, code_for, give_second_factor, who, with_password


@pytest.fixture(autouse=True)
def stopped_clock():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


def allowed_before_429(call):
    for tries in range(200):
        if (response := call(tries)).status_code == 429:
            assert int(response["Retry-After"]) > 0
            return tries
    return None


def test_wrong_passwords_close_one_account_for_ten_minutes(cast, stopped_clock):
    email = with_password(cast.member)
    assert allowed_before_429(lambda n: by_password(email, "wrong", Client(REMOTE_ADDR=f"10.0.0.{n}")).answer) == 10
    assert by_password(email).answer.status_code == 429
    assert who(by_password(with_password(cast.admin))) == cast.admin.person.email
    stopped_clock.shift(601)
    assert who(by_password(email)) == email


def test_wrong_codes_are_counted_across_sign_ins(cast):
    email = with_password(cast.member)
    secret = give_second_factor(email)
    assert allowed_before_429(lambda n: by_password(email).post("/sign-in/code", {"code": "wrong"})) == 10
    assert by_password(email).post("/sign-in/code", {"code": code_for(secret)}).status_code == 429


@pytest.mark.parametrize(
    ("path", "form", "allowed"),
    [
        ("/sso/start", lambda n: {}, 120),
        ("/sign-in", lambda n: {"login": f"{n}@x.example", "password": "wrong"}, 60),
        ("/join/wrong", lambda n: {}, 60),
        ("/password/forgotten", lambda n: {"email": "one@x.example"}, 5),
        ("/password/forgotten", lambda n: {"email": f"{n}@x.example"}, 20),
        ("/password/reset/a-b", lambda n: {}, 20),
    ],
)
def test_a_page_answers_429_past_its_stated_limit(db, client, path, form, allowed):
    assert allowed_before_429(lambda n: client.post(path, form(n))) == allowed


def test_registering_clients_answers_429_past_its_stated_limit(db):
    assert allowed_before_429(lambda n: oauth.register()) == 60


def test_the_docs_state_every_limit():
    docs = (ROOT / "docs/signing-in.md").read_text()
    periods = {"m": "a minute", "10m": "in 10 minutes"}
    for rate in ",".join(ACCOUNT_RATE_LIMITS.values()).split(","):
        amount, period, _ = rate.split("/")
        assert f"{amount} {periods[period]}" in docs


def test_the_deployment_checks_are_clean_behind_https():
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "commonbrain.settings",
        "COMMONBRAIN_PUBLIC_URL": "https://brain.example.com",
    }
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_low_limit_on_calls_still_lets_an_export_through_now_and_then(cast, settings):
    settings.CALLS_PER_MINUTE = 30
    assert [cast.member.api.get("/export").status_code for _ in range(2)] == [200, 429]
