from django.db import models
from django.utils import timezone

from accounts.models.credentials import Agent
from accounts.models.people import Person, Team


class AuditEvent(models.Model):
    """Who did what, and when. It holds ids and never a fact's text, so that the text can be erased."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=40)
    subject = models.UUIDField(db_index=True)
    context = models.JSONField(default=dict)
    is_private = models.BooleanField(default=False, help_text="About a personal space, so for its person alone.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="audit_by_team", fields=["team", "-id"])]
