import uuid

from django.db import models
from django.db.models.functions import Lower

from accounts.models.people import NAME_LIMIT, Membership, Team


class Scope(models.TextChoices):
    """Each includes those before it."""

    READ = "read"
    PROPOSE = "propose"
    ADMIN = "admin"


class Agent(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    team = models.ForeignKey(Team, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=NAME_LIMIT)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("team", Lower("name"), name="one_agent_per_name")]

    def __str__(self) -> str:
        return self.name


class ApiToken(models.Model):
    """Lets one agent act for one member. Revoking it, or removing the member, deletes the row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tokens")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="tokens")
    scope = models.CharField(max_length=10, choices=Scope)
    digest = models.CharField(max_length=64, unique=True)
    last_characters = models.CharField(max_length=4)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)
