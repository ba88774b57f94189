from celery import shared_task
from django.core.management import call_command
from django.db import connection

from accounts import mail
from accounts.oauth.cleanup import clear_lapsed


@shared_task(name="accounts.send_mail")
def send_mail() -> None:
    while mail.send_next():
        pass


@shared_task(name="accounts.clear_expired")
def clear_expired() -> None:
    call_command("clearsessions")
    clear_lapsed()
    with connection.cursor() as cursor:  # the limits' counts, which hold addresses. Django clears only a full cache.
        cursor.execute("DELETE FROM foundation_cache WHERE expires < now()")
