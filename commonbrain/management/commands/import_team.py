from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from brain.transfer.archiving import restore_archive
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Restores a team's archive from another server, with its people and history."
    may_be_first = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--team", default="", metavar="SLUG", help="another slug than the archive's")

    def handle(self, *args: Any, file: Path, team: str, **options: Any) -> None:
        try:
            with file.open("rb") as lines:
                restored = restore_archive(lines, slug=team)
        except OSError as error:
            raise CommandError(f"Can't read {file}: {error.strerror}.") from None
        self.stdout.write(
            f"Restored {restored.slug}, with {restored.memberships.count():,} people. Those who are new here "
            "choose a password by `commonbrain reset-password ADDRESS`, and connect their agents again."
        )
