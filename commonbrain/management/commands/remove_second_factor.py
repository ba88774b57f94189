from typing import Any

from django.core.management import CommandParser

from accounts.actions.recovery import remove_second_factor
from commonbrain.embedded.services import database
from commonbrain.management.base import ProductCommand, migrate


class Command(ProductCommand):
    help = "Removes a person's second factor and recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        with database():
            migrate()
            remove_second_factor(email)
        self.stdout.write(f"{email} now signs in without a code.")
