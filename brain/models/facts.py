from typing import Any
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Person, Team
from brain.models.spaces import Space
from brain.text.drafts import DETAILS_LIMIT, TAG_LIMIT, TEXT_LIMIT, TOPIC_LIMIT, Draft


class State(models.TextChoices):
    WAITING = "waiting"
    KNOWN = "known"
    DISMISSED = "dismissed"
    FORGOTTEN = "forgotten"
    WITHDRAWN = "withdrawn"


class Content(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    text = models.CharField(max_length=TEXT_LIMIT)
    topic = models.CharField(max_length=TOPIC_LIMIT)
    details = models.CharField(max_length=DETAILS_LIMIT, blank=True)
    tags = ArrayField(models.CharField(max_length=TAG_LIMIT), default=list)
    fingerprint = models.CharField(max_length=32, db_collation="C")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def content(self) -> dict[str, Any]:
        return {"text": self.text, "topic": self.topic, "details": self.details, "tags": self.tags}

    @property
    def draft(self) -> Draft:
        return Draft(**self.content)


class Fact(Content):
    """A fact in any state, with its latest content. While it waits, it is a proposal."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    space = models.ForeignKey(Space, models.CASCADE, related_name="facts")
    state = models.CharField(max_length=10, choices=State)
    version = models.PositiveIntegerField(default=0)
    topic_key = models.TextField(db_collation="C", help_text="The topic without letter case, for grouping.")
    standing = models.FloatField(default=0, help_text="Higher goes into a full prompt first.")
    terms = models.TextField(blank=True, help_text="What it is filed under while known: see brain.text.entries.")
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaced", db_index=False)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            # Nobody ruled on a withdrawn proposal, so its wording is free to be proposed again.
            models.UniqueConstraint(
                name="one_fact_per_wording", fields=["space", "fingerprint"], condition=~Q(state="withdrawn")
            )
        ]
        indexes = [
            models.Index(name="known_by_standing", fields=["space", "-standing", "-id"], condition=Q(state="known")),
            models.Index(name="known_by_topic", fields=["space", "topic_key", "-id"], condition=Q(state="known")),
            models.Index(name="waiting_by_age", fields=["space", "id"], condition=Q(state="waiting")),
            models.Index(name="past_by_change", fields=["state", "space", "-updated_at"], condition=~Q(state="known")),
            models.Index(name="replaced_by_fact", fields=["replaced_by"], condition=Q(replaced_by__isnull=False)),
        ]

    @property
    def as_proposed(self) -> "Version":
        """What its proposer may always see. Later wording may have been forgotten."""
        return min(self.versions.all(), key=lambda version: version.number)


class Version(Content):
    """What a fact said at one time. Never changed."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    author = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_version_per_number", fields=["fact", "number"])]
        indexes = [models.Index(name="version_by_wording", fields=["fingerprint", "team"])]

    @property
    def is_in_force(self) -> bool:
        """Whether its fact is known, and still says this."""
        return self.fact.state == State.KNOWN and self.fact.fingerprint == self.fingerprint
