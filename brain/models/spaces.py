from uuid import uuid4

from django.db import models

from accounts.models import Team


class Space(models.Model):
    """Who a fact is for."""

    class Kind(models.TextChoices):
        TEAM = "team"

    uuid = models.UUIDField(default=uuid4, unique=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="spaces")
    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.BigIntegerField(default=0, help_text="Raised by every change to what is known here.")
    known = models.IntegerField(default=0)
    vector_model = models.TextField(blank=True, help_text="Every known fact has, or is owed, this model's vector.")
    graph_model = models.TextField(blank=True, help_text="The model whose vectors have an HNSW index here.")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_team_space", fields=["team"], condition=models.Q(kind="team"))]
