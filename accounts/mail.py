"""Mail is written to Postgres with the change that causes it, and a worker sends it."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.utils import timezone

from accounts.models import OutgoingMail
from foundation.waking import wake_on_commit

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 12  # with doubling waits, a day and a half


def send_team_mail(team_id: UUID, subject: str, body: str, addresses: list[str]) -> None:
    """It is dropped if the team is deleted before it has gone."""
    message = EmailMessage(subject, body, to=addresses)
    vars(message)["team_id"] = team_id
    message.send()


class OutboxBackend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        if not settings.SENDS_MAIL:
            return 0
        OutgoingMail.objects.bulk_create(
            OutgoingMail(
                team_id=vars(message).get("team_id"),
                recipient=recipient,
                subject=str(message.subject),
                body=str(message.body),
            )
            for message in email_messages
            for recipient in message.recipients()
        )
        wake_on_commit("accounts.send_mail")
        return len(email_messages)


@transaction.atomic
def send_next() -> bool:
    """Tries the oldest message that is due, and says whether there was one."""
    due = OutgoingMail.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
    mail = due.select_for_update(skip_locked=True).first()
    if mail is None:
        return False
    try:
        smtp = get_connection("django.core.mail.backends.smtp.EmailBackend")
        EmailMessage(mail.subject, mail.body, to=[mail.recipient], connection=smtp).send()
    except (OSError, ValueError) as error:
        mail.attempts += 1
        logger.warning("Mail %s failed on attempt %s of %s: %r", mail.id, mail.attempts, MOST_ATTEMPTS, error)
        if mail.attempts < MOST_ATTEMPTS:
            mail.due_at = timezone.now() + timedelta(seconds=30 * 2**mail.attempts)
            mail.save()
            return True
    mail.delete()
    return True
