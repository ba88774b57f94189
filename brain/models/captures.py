from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from accounts.models import Agent, Membership, Team
from brain.models.batches import Job
from brain.models.facts import Fact
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT, Chat
from brain.text.drafts import TEXT_LIMIT, TOPIC_LIMIT


class Capture(Job):
    """A conversation that was sent in, and the receipt for it. Only its person sees either."""

    class State(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        FAILED = "failed"
        INCOGNITO = "incognito"

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="captures")
    title = models.CharField(max_length=CHAT_TITLE_LIMIT, blank=True)
    state = models.CharField(max_length=10, choices=State)
    turns = ArrayField(models.TextField(), default=list, help_text='Masked, each as "role: text", for a few days.')
    turn_hashes = ArrayField(models.TextField(), default=list, help_text="So that a chat sent again is read only on.")
    parts_read = models.IntegerField(default=0, help_text="By the background model.")
    failures = models.IntegerField(default=0)


class Finding(models.Model):
    """What a capture found. Its words are here only while it is held; after that they are the proposal's."""

    HELD = "held"

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    capture = models.ForeignKey(Capture, models.CASCADE, related_name="findings")
    text = models.CharField(max_length=TEXT_LIMIT, blank=True)
    topic = models.CharField(max_length=TOPIC_LIMIT, blank=True)
    quote = models.CharField(max_length=QUOTE_LIMIT, blank=True)
    is_personal = models.BooleanField()
    outcome = models.CharField(max_length=20, default=HELD, help_text="Held, or what proposing it answered.")
    fact = models.ForeignKey(Fact, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [models.Index(name="held_findings", fields=["capture"], condition=Q(outcome="held"))]
