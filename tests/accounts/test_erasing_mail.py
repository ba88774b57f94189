from datetime import timedelta

import time_machine
from django.utils import timezone

from accounts.actions.invitations import invite_people
from accounts.models import OutgoingMail
from brain.tasks import send_alerts
from tests.support.database import every_row


def test_erasing_takes_back_an_unsent_alert_and_the_rest_is_told_anew(cast, settings):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"
    invite_people(cast.admin.actor, addresses="guest@x.example", role="member")
    erased, _ = cast.waiting("Quince is a secret"), cast.waiting("Another one waits")
    cast.outsider.api.propose("In another team")
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        send_alerts()
    assert OutgoingMail.objects.filter(body__contains="Quince").exists()

    assert cast.admin.api.post(f"/facts/{erased}/erase", version=1).status_code == 204

    assert "Quince" not in every_row()
    assert {mail.recipient for mail in OutgoingMail.objects.all()} == {"guest@x.example", cast.outsider.person.email}
    with time_machine.travel(timezone.now() + timedelta(minutes=17)):
        send_alerts()
    assert OutgoingMail.objects.filter(body__contains="Another one waits").count() == 2
