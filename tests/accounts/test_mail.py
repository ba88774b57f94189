import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from accounts.actions.invitations import invite_people
from accounts.models import OutgoingMail
from accounts.tasks import send_mail
from tests.support.loopback import Inbox, free_port


@pytest.fixture
def smtp(settings):
    """A mail server that is configured but not started yet."""
    port = free_port()
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
    controller = Controller(Inbox(), hostname="127.0.0.1", port=port)
    yield controller
    controller.stop()


def test_mail_that_is_owed_is_sent_once_the_mail_server_is_back(cast, smtp):
    invite_people(cast.admin.actor, addresses="new@example.com", role="member")
    send_mail()
    smtp.start()
    OutgoingMail.objects.update(due_at=timezone.now())
    send_mail()
    send_mail()
    (mail,) = smtp.handler
    assert mail["To"] == "new@example.com"
    assert "http://127.0.0.1:8000/join/" in mail.get_content()


def test_a_reset_link_is_mailed_to_known_addresses_and_names_the_public_address(cast, client, smtp):
    smtp.start()
    for email in (cast.member.person.email, "stranger@example.com"):
        assert (
            client.post("/password/forgotten", {"email": email}, headers={"Host": "localhost:9"}).url
            == "/password/sent"
        )
    send_mail()
    (mail,) = smtp.handler
    assert "http://127.0.0.1:8000/password/reset/" in mail.get_content()
