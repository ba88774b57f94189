import signal
import sys
from getpass import getpass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.utils import timezone

from commonbrain.embedded.services import await_database, existing_database
from commonbrain.management.base import ProductCommand
from commonbrain.operating import schedule
from commonbrain.operating.backups import write_backup
from commonbrain.operating.sizes import in_megabytes


class Command(ProductCommand):
    help = "Writes the whole database to one file, whether or not Commonbrain is running."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group()
        what.add_argument("file", nargs="?", type=Path, help="default: a dated one, in COMMONBRAIN_BACKUP_DIR or here")
        what.add_argument("--on-schedule", action="store_true", help="keep running, as it does under `serve`")
        parser.add_argument(
            "--encrypt", action="store_true", help="ask for a passphrase, unless COMMONBRAIN_BACKUP_PASSPHRASE has one"
        )

    def handle(self, *args: Any, file: Path | None, on_schedule: bool, encrypt: bool, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that an unfinished file is removed
        folder, passphrase = settings.OPERATING.backup_folder, settings.OPERATING.backup_passphrase
        if on_schedule:
            if not folder or (encrypt and not passphrase):
                raise CommandError(f"Set COMMONBRAIN_BACKUP_{'PASSPHRASE' if folder else 'DIR'} first.")
            return schedule.keep_backing_up(folder)
        if encrypt and not passphrase:
            passphrase = _new_passphrase()
        # It never migrates, so that it can be run just before an upgrade does.
        with existing_database():
            await_database(seconds=5)
            if folder and not file:
                file = schedule.back_up_into(folder, passphrase=passphrase)
            else:
                file = file or Path()
                file = file / schedule.dated_name() if file.is_dir() else file
                write_backup(file, passphrase=passphrase)
                schedule.note_backup(timezone.now())
        kind = "encrypted" if passphrase else "not encrypted, and holds every team's facts"
        self.stdout.write(f"Wrote {file} ({in_megabytes(file.stat().st_size)}). It is {kind}.")
        return None


def _new_passphrase() -> str:
    if not sys.stdin.isatty():
        raise CommandError("There is no terminal to ask at. Set COMMONBRAIN_BACKUP_PASSPHRASE.")
    passphrase = getpass("Passphrase: ")
    if not passphrase or passphrase != getpass("Again: "):
        raise CommandError("Those were empty or not the same. Nothing was written.")
    return passphrase
