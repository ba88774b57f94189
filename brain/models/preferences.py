from django.db import models
from django.utils import timezone

from accounts.models import Team

WEBHOOK_LIMIT = 500


class Preferences(models.Model):
    """A team's choices about its memory."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="preferences")
    webhook_url = models.CharField(max_length=WEBHOOK_LIMIT, blank=True)
    webhook_secret = models.CharField(max_length=60, blank=True)
    gaps_since = models.DateTimeField(null=True, help_text="When gaps were turned on, while they are.")
    captures = models.BooleanField(default=False, help_text="Conversations may be sent in.")
    upkeeps = models.BooleanField(default=True, help_text="Upkeep runs each week.")


class Alert(models.Model):
    """How far a team's admins have been told of its proposals by one channel. What lies beyond is owed."""

    class Channel(models.TextChoices):
        MAIL = "mail"
        WEBHOOK = "webhook"

    team = models.ForeignKey(Team, models.CASCADE, related_name="alerts", db_index=False)
    channel = models.CharField(max_length=10, choices=Channel)
    told_up_to = models.BigIntegerField(default=0, help_text="A fact's key. Within a team, keys rise in commit order.")
    checks_told_at = models.DateTimeField(null=True, help_text="Reports and reviews due by then have been told.")
    told_at = models.DateTimeField(null=True)
    not_before = models.DateTimeField(default=timezone.now)
    failures = models.PositiveSmallIntegerField(default=0)
    last_error = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_alert_per_channel", fields=["team", "channel"])]
