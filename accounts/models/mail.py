from django.db import models
from django.utils import timezone

from accounts.models.people import Team


class OutgoingMail(models.Model):
    """A message that is owed. The row goes once the mail server has taken it."""

    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="+", help_text="If it is about one.")
    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
