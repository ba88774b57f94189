import sys
from typing import Any

from django.core.management import CommandParser

from commonbrain.embedded.services import await_database, existing_database
from commonbrain.management.base import ProductCommand, pending_migrations
from commonbrain.operating.checks import examine
from commonbrain.operating.entries import disagreeing_spaces, refile


class Command(ProductCommand):
    help = "Checks every part, and says how to mend what is wrong. It exits with 1 if anything is."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--mend", action="store_true", help="first make again search entries that are wrong")

    def handle(self, *args: Any, mend: bool, **options: Any) -> None:
        has_fault = False
        with existing_database() as is_stopped:
            if mend:
                self._mend()
            for line in examine(is_stopped=is_stopped):
                self.stdout.write(f"{line.level:5}  {line.subject:16}  {line.says}")
                has_fault |= line.level == "FAULT"
        if has_fault:
            sys.exit(1)

    def _mend(self) -> None:
        await_database(seconds=5)
        for space in [] if pending_migrations() else disagreeing_spaces():
            refile(space)
            self.stdout.write(f"Made the search entries of a space of {space.team.slug} again.")
