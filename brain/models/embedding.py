from django.db import models
from django.utils import timezone


class ModelState(models.Model):
    """What every process has to agree on about an embedding model. It belongs to the installation, not to a team."""

    class Trouble(models.TextChoices):
        MODEL_MISSING = "model_missing"
        UNREACHABLE = "unreachable"
        FAILING = "failing"

    class Work(models.TextChoices):
        CONNECTING = "connecting"
        INSTALLING = "installing"

    key = models.TextField(primary_key=True, help_text="The provider, its address and the model.")
    centre = models.BinaryField(default=b"", help_text="Of a remote model: see brain.embeddings.centre.")
    trouble = models.TextField(choices=Trouble, blank=True)
    cause = models.TextField(blank=True)
    work = models.TextField(choices=Work, blank=True)
    percent = models.SmallIntegerField(default=0, help_text="Of an installation.")
    due_at = models.DateTimeField(null=True, default=timezone.now, help_text="When a worker next sees to the model.")
    turn = models.IntegerField(default=0, help_text="Raised to take the work away from whoever is at it.")
