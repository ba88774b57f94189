from uuid import uuid4

from django.db import models
from django.utils import timezone

from accounts.models import Agent, Person, Team
from brain.models.batches import Import
from brain.models.facts import Fact, Version

CHAT_TITLE_LIMIT = 200
QUOTE_LIMIT = 2000
REASON_LIMIT = 500


class Chat(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32, help_text="A hash of the caller's id for it, which could be anything.")
    is_named = models.BooleanField(help_text="False for the default chat, which takes the calls that name none.")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=CHAT_TITLE_LIMIT, blank=True)
    is_incognito = models.BooleanField(db_default=False, default=False, help_text="It is never captured.")
    last_call_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_chat_per_key", fields=["team", "person", "key"])]

    def __str__(self) -> str:
        return self.title or (f"Chat {self.uuid.hex[:6]}" if self.is_named else "Default chat")


class Source(models.Model):
    """Where a proposal came from. It is a table of its own so that no read of a fact carries it by accident."""

    fact = models.OneToOneField(Fact, models.CASCADE, primary_key=True, related_name="source")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    chat = models.ForeignKey(Chat, models.SET_NULL, null=True, related_name="sources")
    chat_title = models.CharField(max_length=CHAT_TITLE_LIMIT, blank=True)
    quote = models.CharField(max_length=QUOTE_LIMIT, blank=True)
    corrects = models.ManyToManyField(Version, related_name="+", help_text="What approval would replace.")
    batch = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="sources")
    is_drafted = models.BooleanField(default=False, help_text="By the background model, in upkeep.")
    grounds = models.ManyToManyField(Version, related_name="+", help_text="The facts that it was drafted from.")
    dismissal_reason = models.CharField(max_length=REASON_LIMIT, blank=True)

    @property
    def proposer(self) -> str:
        return "upkeep" if self.is_drafted else str(self.person or "a former member")

    @property
    def corrected(self) -> list[Version]:
        """Less any that has since moved to another space, which its reviewers may not be able to see."""
        return [version for version in self.corrects.all() if version.fact.space_id == self.fact.space_id]

    @property
    def would_replace(self) -> list[Fact]:
        return [version.fact for version in self.corrected if version.is_in_force]

    @property
    def standing_grounds(self) -> list[Version]:
        return [each for each in self.grounds.all() if each.is_in_force and each.fact.space_id == self.fact.space_id]


class Echo(models.Model):
    """Someone else proposed the same while it waited."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    fact = models.ForeignKey(Fact, models.CASCADE, related_name="+", db_index=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(name="one_echo_per_person", fields=["fact", "person"])]
