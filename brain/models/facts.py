from typing import Any
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Person, Team
from brain.models.spaces import Space
from brain.text.drafts import CONTENT, DETAILS_LIMIT, TAG_LIMIT, TEXT_LIMIT, TOPIC_LIMIT, Draft, Kind
from brain.text.fingerprints import fold_case
from brain.text.ratings import Verdict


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
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.FACT.value)
    pinned = models.BooleanField(default=False)
    ends_at = models.DateTimeField(null=True)
    review_at = models.DateTimeField(null=True)
    fingerprint = models.CharField(max_length=32, db_collation="C")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CONTENT}

    @property
    def draft(self) -> Draft:
        return Draft(**self.content)


def _where_known(name: str, fields: list[str], *condition: Q, **more: Any) -> models.Index:
    return models.Index(name=name, fields=fields, condition=Q(*condition, state="known", **more))


class Fact(Content):
    """A fact in any state, with its latest content. While it waits, it is a proposal."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    space = models.ForeignKey(Space, models.CASCADE, related_name="facts")
    state = models.CharField(max_length=10, choices=State)
    version = models.PositiveIntegerField(default=0)
    topic_key = models.TextField(db_collation="C", help_text="The topic without letter case, for grouping.")
    tag_keys = ArrayField(models.TextField(), default=list)
    name_key = models.TextField(db_collation="C", blank=True, help_text="A space knows one of each, but for facts.")
    standing = models.FloatField(default=0, help_text="When it was last vouched for or sought. Higher goes in first.")
    # What its reports add up to: see brain.text.ratings.
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    proved_until = models.DateTimeField(null=True, help_text="It is an insight until then.")
    dead_since = models.DateTimeField(null=True, help_text="Set while it is out of the prompt as a dead end.")
    reported_at = models.DateTimeField(null=True, help_text="Of the latest report against it that waits for a ruling.")
    lapses_at = models.DateTimeField(null=True, help_text="When one of its reports stops counting.")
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
            _where_known("known_by_standing", ["space", "-standing", "-id"]),
            _where_known("known_by_topic", ["space", "topic_key", "-id"]),
            # Few facts are in any of these, so they cost a bulk load nothing.
            _where_known("known_pinned", ["space"], pinned=True),
            _where_known("known_by_kind", ["space", "kind", "name_key"], ~Q(kind="fact")),
            _where_known("known_dead_ends", ["space"], dead_since__isnull=False),
            _where_known("known_reported", ["space"], reported_at__isnull=False),
            _where_known("known_by_proof", ["space", "proved_until"], proved_until__isnull=False),
            _where_known("known_by_end", ["space", "ends_at"], ends_at__isnull=False),
            _where_known("known_by_review", ["space", "review_at"], review_at__isnull=False),
            models.Index(name="facts_by_lapse", fields=["lapses_at"], condition=Q(lapses_at__isnull=False)),
            GinIndex(
                name="known_by_tag", fields=["tag_keys"], condition=Q(state="known") & ~Q(tag_keys=[]), fastupdate=False
            ),
            models.Index(name="waiting_by_age", fields=["space", "id"], condition=Q(state="waiting")),
            models.Index(name="past_by_change", fields=["state", "space", "-updated_at"], condition=~Q(state="known")),
            models.Index(name="replaced_by_fact", fields=["replaced_by"], condition=Q(replaced_by__isnull=False)),
        ]

    def take_keys(self, draft: Draft) -> None:
        """What it is looked up by."""
        self.topic_key, self.tag_keys, self.name_key = fold_case(draft.topic), draft.tag_keys, draft.name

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
