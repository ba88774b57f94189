from typing import Any

from commonbrain.embedded.services import database
from commonbrain.management.base import ProductCommand, migrate, setup_notice


class Command(ProductCommand):
    help = "Migrates the database, and prints the set-up link if nobody has used it."

    def handle(self, *args: Any, **options: Any) -> None:
        with database():
            migrate()
            self.stdout.write(setup_notice() or "The database is ready.")
