"""The resolver is a stub where it matters, and every connection goes to a loopback server of our own."""

import json
import socket
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from standardwebhooks import Webhook

from brain.models import Alert, Fact
from brain.tasks import send_alerts
from tests.support.loopback import A_PUBLIC_ADDRESS, stand_in_host

ADDRESS = "https://hooks.example/services/T0/B0/abc"


def later(**span):
    passed = timedelta(**span)
    Fact.objects.update(created_at=F("created_at") - passed)
    Alert.objects.update(not_before=F("not_before") - passed, told_at=F("told_at") - passed)
    send_alerts()


def set_webhook(cast, address):
    return cast.admin.api.call("PATCH", "/settings", {"webhook_url": address})


@pytest.fixture
def receiver(cast, monkeypatch, tmp_path):
    with stand_in_host("hooks.example", monkeypatch, tmp_path) as host:
        host.secret = set_webhook(cast, ADDRESS).json()["webhook_secret"]
        yield host


def test_admins_get_one_mail_for_a_burst_and_a_reminder_while_it_waits(cast, settings, mailoutbox):
    settings.SENDS_MAIL = True
    cast.owner.api.call("PATCH", "/settings", {"mail_me": False})
    for n in range(3):
        cast.waiting(f"Fact {n}")
    send_alerts()
    assert mailoutbox == []
    later(minutes=1)
    cast.waiting("Fact 3")
    later(minutes=1)
    (mail,) = mailoutbox
    assert (mail.subject, mail.to) == ("3 proposals wait for approval in oak-lab", [cast.admin.person.email])
    later(minutes=15)
    assert ("Fact 3" in mailoutbox[1].body, "Fact 2" in mailoutbox[1].body) == (True, False)
    later(days=1)
    assert len(mailoutbox) == 2
    later(days=6)
    assert "The oldest has waited 1\xa0week" in mailoutbox[2].body
    assert "1\xa0week ago" in cast.admin.browser.get("/memory").text


def test_the_webhook_is_signed_and_users_text_is_escaped(cast, receiver):
    cast.waiting("<!channel> & <https://evil.example|click> @here")
    later(minutes=1)
    later(minutes=1)
    ((path, headers, body),) = receiver.requests
    message = Webhook(receiver.secret).verify(body, dict(headers))
    assert (path, receiver.dialled) == ("/services/T0/B0/abc", [A_PUBLIC_ADDRESS])
    assert "&lt;!channel&gt; &amp; &lt;https://evil.example|click&gt; @\u2060here" in message["text"]
    assert message["mrkdwn"] is False


@pytest.mark.parametrize("status", [500, 429, 302])
def test_a_failed_webhook_is_shown_and_retried_under_the_same_id(cast, receiver, status):
    receiver.status = status
    cast.waiting("A fact")
    later(minutes=1)
    assert cast.admin.api.get("/settings").json()["webhook_error"] == f"It answered {status}."
    assert Alert.objects.get(failures=1).not_before > timezone.now() + timedelta(seconds=100)  # its Retry-After
    receiver.status = 200
    later(minutes=5)
    later(minutes=5)
    first, second = (headers["webhook-id"] for _, headers, _ in receiver.requests)
    assert (first, cast.admin.api.get("/settings").json()["webhook_error"]) == (second, "")


@pytest.mark.parametrize(
    "private", ["127.0.0.1", "10.1.2.3", "169.254.0.7", "100.64.0.1", "::1", "::ffff:10.1.2.3", "64:ff9b::a01:203"]
)
def test_a_private_address_is_refused_when_set_and_when_a_name_comes_to_lead_there(cast, receiver, private):
    receiver.resolves_to.append(private)
    assert "private address" in set_webhook(cast, ADDRESS + "2").json()["detail"]
    assert "private address" in cast.admin.api.post("/settings/test-webhook").json()["error"]
    assert receiver.dialled == []


def test_the_operator_can_allow_private_addresses(cast, receiver, settings):
    settings.ALLOW_PRIVATE_WEBHOOKS, receiver.resolves_to[:] = True, ["127.0.0.1"]
    assert cast.admin.api.post("/settings/test-webhook").json()["delivered"]
    assert json.loads(receiver.requests[0][2])["type"] == "test"


@pytest.mark.parametrize(
    "address",
    [
        "http://hooks.example/a",
        "ftp://hooks.example",
        "hooks",
        "https://a:b@hooks.example",
        "https://[",
        "https://a\x00",
    ],
)
def test_an_address_that_is_not_plain_https_is_refused(cast, receiver, address):
    assert set_webhook(cast, address).json()["errors"].keys() == {"webhook_url"}


def test_a_name_that_does_not_resolve_is_refused(cast, monkeypatch):
    def unknown(*args, **kwargs):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "looked up" in set_webhook(cast, ADDRESS).json()["detail"]
