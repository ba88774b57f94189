from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from brain.transfer.archiving import archive_lines
from commonbrain.management.base import DatabaseCommand, system_actor
from commonbrain.operating.files import new_file
from foundation.sql import snapshot


class Command(DatabaseCommand):
    help = "Writes a team's archive, which import-team restores into another server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as team.jsonl")
        parser.add_argument("--team", required=True, metavar="SLUG")

    def handle(self, *args: Any, file: Path, team: str, **options: Any) -> None:
        actor = system_actor(team)
        try:
            with new_file(file) as written, snapshot():
                written.writelines(archive_lines(actor))
        except OSError as error:
            raise CommandError(f"Can't write {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {file}. It holds no personal space, transcript, password or token.")
