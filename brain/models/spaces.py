from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower

from accounts.models import Agent, Membership, Person, Team
from accounts.models.people import NAME_LIMIT


class SpaceKind(models.TextChoices):
    TEAM = "team", "Whole team"
    GROUP = "group"
    AGENT = "agent"
    PERSONAL = "personal", "Only you"


class Space(models.Model):
    """Who a fact is for. A group is nothing more than a space with seats."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="spaces", db_index=False)
    kind = models.CharField(max_length=10, choices=SpaceKind)
    name = models.CharField(max_length=NAME_LIMIT)
    agent = models.OneToOneField(Agent, models.CASCADE, null=True, related_name="space")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    delete_at = models.DateTimeField(null=True, help_text="Set once its person has left the team.")
    # Here, so that the one statement that finds a caller's spaces brings their settings too.
    settings = models.JSONField(default=dict, help_text="The team's or the agent's: see brain.text.settings.")
    revision = models.BigIntegerField(default=0, help_text="Raised by every change to what is known here.")
    known = models.IntegerField(default=0)
    vector_model = models.TextField(blank=True, help_text="Every known fact has, or is owed, this model's vector.")
    graph_model = models.TextField(blank=True, help_text="The model whose vectors have an HNSW index here.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_team_space", fields=["team"], condition=Q(kind="team")),
            models.UniqueConstraint(name="one_space_per_person", fields=["team", "person"]),
            models.UniqueConstraint("team", Lower("name"), name="one_group_per_name", condition=Q(kind="group")),
            models.CheckConstraint(
                name="personal_space_has_a_person",
                condition=Q(kind="personal", person__isnull=False) | (~Q(kind="personal") & Q(person__isnull=True)),
            ),
        ]


class Seat(models.Model):
    """That a member is in a group."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    space = models.ForeignKey(Space, models.CASCADE, related_name="seats")
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="seats", db_index=False)
    is_reviewer = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_seat_per_member", fields=["membership", "space"])]
