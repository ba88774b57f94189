from django.db import models
from django.utils import timezone


class OutgoingMail(models.Model):
    """A message that is owed. The row goes once the mail server has taken it."""

    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
