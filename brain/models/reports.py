from django.db import models
from django.utils import timezone

from accounts.models import Agent, Person, Team
from brain.models.facts import Fact

NOTE_LIMIT = 500


class Report(models.Model):
    """That someone found a fact helpful or outdated. A reporter is a person on the page, or through one agent."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    fact = models.ForeignKey(Fact, models.CASCADE, related_name="reports")
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    agent = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    on_page = models.BooleanField()
    is_helpful = models.BooleanField()
    is_ruling = models.BooleanField(default=False, help_text="An admin's word that the fact is a dead end.")
    is_open = models.BooleanField(default=True, help_text="Its reporter's latest, and not settled since.")
    note = models.CharField(max_length=NOTE_LIMIT, blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Use(models.Model):
    """How often chats were given a fact. It is kept apart, so that serving never writes to the fact itself."""

    fact = models.OneToOneField(Fact, models.CASCADE, primary_key=True, related_name="use", db_constraint=False)
    team = models.ForeignKey(Team, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    times = models.PositiveBigIntegerField()
    last_at = models.DateTimeField()
