from typing import Any

from commonbrain.management.base import DatabaseCommand, setup_notice


class Command(DatabaseCommand):
    help = "Migrates the database, and prints the set-up link if nobody has used it."
    may_be_first = True

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(setup_notice() or "The database is ready.")
