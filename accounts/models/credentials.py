import uuid

from django.db import models
from django.db.models.functions import Lower

from accounts.models.people import NAME_LIMIT, Membership, Person, Team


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


class Connection(models.Model):
    """Lets one agent act for one member, by an API token or by OAuth. Disconnecting deletes the row."""

    class Kind(models.TextChoices):
        TOKEN = "token", "API token"
        OAUTH = "oauth", "Signed in"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="connections")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="connections")
    kind = models.CharField(max_length=10, choices=Kind)
    scope = models.CharField(max_length=10, choices=Scope)
    digest = models.CharField(max_length=64, unique=True, help_text="Of the API token, or of the OAuth code.")
    last_characters = models.CharField(max_length=4, blank=True)
    token_family = models.UUIDField(null=True, unique=True, help_text="Shared by the OAuth tokens that it gives.")
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(name="oauth_is_never_admin", condition=~models.Q(kind="oauth", scope="admin"))
        ]


class Usage(models.Model):
    """That a person has called through an agent. It outlives their connections."""

    pk = models.CompositePrimaryKey("agent", "person")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="usage", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="usage")
    last_call_at = models.DateTimeField()
    last_recall_at = models.DateTimeField(null=True)
