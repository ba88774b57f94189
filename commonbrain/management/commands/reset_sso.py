from typing import Any

from django.core.management import CommandParser

from accounts.actions.recovery import reset_sso
from commonbrain.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Gives an account to whoever next proves its address by single sign-on. Its password and sessions end."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", metavar="ADDRESS")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        reset_sso(email)
        self.stdout.write(f"The next single sign-on as {email} opens this account.")
