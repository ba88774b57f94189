from typing import Any

from django.core.management import CommandParser

from accounts.actions.recovery import sign_in_link
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Prints a link that signs a person in, even where single sign-on is required. It works once, for 15 minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        self.stdout.write(sign_in_link(email))
