from typing import Any

from django.core.management import CommandParser

from accounts.actions.recovery import remove_second_factor
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Removes a person's second factor and recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        remove_second_factor(email)
        self.stdout.write(f"{email} now signs in without a code.")
