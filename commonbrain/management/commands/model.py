from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from brain.embeddings.condition import Similarity, model_condition
from brain.embeddings.tending import REQUESTS, tend_model
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Says how the embedding model is, after installing it, cancelling that, or retrying what failed."
    may_be_first = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", nargs="?", choices=list(REQUESTS))

    def handle(self, *args: Any, action: str | None, **options: Any) -> None:
        if action:
            REQUESTS[action]()
            tend_model()
        similarity, cause, percent = model_condition()
        progress = "" if percent is None else f"{percent}% is done."
        report = f"{settings.EMBEDDING_MODEL or 'none'}: {similarity.label} {cause or progress}".strip()
        if action != "cancel" and similarity in (Similarity.MODEL_MISSING, Similarity.UNREACHABLE, Similarity.FAILING):
            raise CommandError(report)
        self.stdout.write(report)
