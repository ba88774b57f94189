import sys
from getpass import getpass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection

from commonbrain.embedded.services import await_database, database
from commonbrain.management.base import ProductCommand, migrate, pgvector_version
from commonbrain.operating.backups import restore_backup


class Command(ProductCommand):
    help = "Puts a backup into this installation's database, and migrates it. Stop Commonbrain first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="delete whatever the database holds now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with database():
            await_database(seconds=10)
            pgvector_version()
            try:
                restore_backup(file, ask_passphrase=_passphrase, replace=replace)
            except CommandError as error:
                raise CommandError(f"{error} Nothing was changed.") from None
            migrate()
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")  # or searches are slow until autovacuum comes round
        self.stdout.write(
            f"Restored {file}. Passwords and API tokens work as they did. Under another secret key, people sign in "
            "again and invitations need new links. At another address, agents connect again."
        )


def _passphrase() -> str:
    if not (settings.OPERATING.backup_passphrase or sys.stdin.isatty()):
        raise CommandError("This backup is encrypted. Set COMMONBRAIN_BACKUP_PASSPHRASE, or run this at a terminal.")
    return settings.OPERATING.backup_passphrase or getpass("Passphrase: ")
