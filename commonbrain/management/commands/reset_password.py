from typing import Any

from django.core.management import CommandParser

from accounts.actions.people import password_reset_link
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Prints a link that lets a person choose a new password. It works once, for three days."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        self.stdout.write(password_reset_link(email))
