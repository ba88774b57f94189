from uuid import uuid4

from django.db import models

from accounts.models import Team

GAP_LIMIT = 200


class Gap(models.Model):
    """A search that found nothing. Neither the asker nor the time of day is kept."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    fingerprint = models.CharField(max_length=32)
    text = models.CharField(max_length=GAP_LIMIT)
    times = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_gap_per_wording_and_day", fields=["team", "fingerprint", "day"])
        ]
