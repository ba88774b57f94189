from django.db import models

from accounts.models import Team
from brain.models.sources import Chat


class Receipt(models.Model):
    """That a chat was given a fact. It holds neither the query nor the text, and outlives an erased fact."""

    class Via(models.TextChoices):
        PROMPT = "prompt"
        SEARCH = "search"
        FETCH = "fetch"

    pk = models.CompositePrimaryKey("chat", "fact_uuid")
    team = models.ForeignKey(Team, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    chat = models.ForeignKey(Chat, models.CASCADE, related_name="receipts", db_constraint=False, db_index=False)
    fact_uuid = models.UUIDField(db_index=True)
    version = models.PositiveIntegerField()
    via = models.CharField(max_length=10, choices=Via)
    given_at = models.DateTimeField()
    is_private = models.BooleanField(default=False, help_text="Of a personal fact, so for the chat's person alone.")
    retracted = models.BooleanField(default=False, help_text="The chat has been told that this no longer holds.")
