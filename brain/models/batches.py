from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Agent, Person, Team
from brain.models.facts import Fact
from brain.models.spaces import Space
from brain.text.drafts import TOPIC_LIMIT

FILE_NAME_LIMIT = 200


class Job(models.Model):
    """Owed while `due_at` is set. A worker takes it by moving that on, so a dead worker's job comes round again."""

    uuid = models.UUIDField(default=uuid4, unique=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    due_at = models.DateTimeField(null=True, default=timezone.now)
    error = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        indexes = [models.Index(name="%(class)s_by_due", fields=["due_at"], condition=Q(due_at__isnull=False))]


class Import(Job):
    class State(models.TextChoices):
        CHECKING = "checking"
        PREVIEW = "preview"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        APPROVING = "approving"
        UNDOING = "undoing"
        UNDONE = "undone"

    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    is_private = models.BooleanField(default=False, help_text="Some of it is for its person's own space.")
    name = models.CharField(max_length=FILE_NAME_LIMIT)
    for_review = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State)
    position = models.IntegerField(default=0, help_text="How many rows its present state has got through.")
    total = models.IntegerField(default=0)
    masked = models.IntegerField(default=0, help_text="Rows in which a secret was masked.")
    added = models.IntegerField(default=0)
    skipped = models.IntegerField(default=0)
    failed = models.IntegerField(default=0)
    kept = models.IntegerField(default=0, help_text="Facts that an undo left, since someone had changed them.")

    @property
    def title(self) -> str:
        return self.name or "Pasted text"


class ImportRow(models.Model):
    """A row of a file, cleaned and masked. The file itself is never stored."""

    class Outcome(models.TextChoices):
        ADDED = "added"
        SKIPPED = "skipped"
        FAILED = "failed"

    pk = models.CompositePrimaryKey("batch", "position")
    team = models.ForeignKey(Team, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    batch = models.ForeignKey(Import, models.CASCADE, related_name="rows", db_constraint=False, db_index=False)
    position = models.IntegerField()
    place = models.TextField(help_text="The file in a zip, or the sheet.")
    line = models.IntegerField()
    content = models.JSONField(
        null=True, help_text="Until it has been imported, so that erasing a fact leaves no text."
    )
    space_key = models.BigIntegerField(null=True)
    fingerprint = models.TextField(blank=True, db_collation="C")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    reason = models.TextField(blank=True)
    excerpt = models.TextField(blank=True, help_text="Of a row that could be no fact.")
    fact = models.ForeignKey(Fact, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False)


class Upkeep(Job):
    """One look through a team's known facts."""

    since = models.DateTimeField(null=True, help_text="Only facts that changed after this are looked at.")
    position = models.BigIntegerField(default=0, help_text="The last fact looked at.")
    topics = models.JSONField(null=True, help_text="Those still to be drafted for, once the facts are through.")
    looked_at = models.IntegerField(default=0)
    proposed = models.IntegerField(default=0)


class Change(models.Model):
    """A proposal to change known facts. It holds none of their words, and lapses when they change."""

    class Kind(models.TextChoices):
        DUPLICATE = "duplicate", "These say the same"
        CONFLICT = "conflict", "These may conflict"
        REFILE = "refile", "This may belong under another topic"

    uuid = models.UUIDField(default=uuid4, unique=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    fact = models.ForeignKey(Fact, models.CASCADE, related_name="+", help_text="The newer, of two.")
    other = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="+")
    topic = models.CharField(max_length=TOPIC_LIMIT, blank=True)
    wordings = models.TextField(help_text="The facts' fingerprints when it was proposed.")
    is_waiting = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_change_per_wordings", fields=["team", "fact", "wordings"])]
