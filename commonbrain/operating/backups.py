"""A backup is a zip, whose checksums show damage, around pg_dump's output, which age may have encrypted."""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import pyrage
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from commonbrain.embedded.supervisor import wait_until
from commonbrain.operating.backup_keys import lock, unlock
from commonbrain.operating.files import new_file
from commonbrain.operating.postgres_tools import dumping, replacing_tables, running, tables

ABOUT, DUMP, LOCKED_DUMP, KEY = "about.json", "database.dump", "database.dump.age", "key.locked"
# A first start fills these, before anyone has put anything in.
_BOOKKEEPING = {"django_migrations", "django_content_type", "auth_permission", "foundation_cache", "brain_modelstate"}


def write_backup(path: Path, *, passphrase: str) -> None:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    if not migrations:
        raise CommandError("This database holds no Commonbrain to back up. Check DATABASE_URL.")
    try:
        with new_file(path) as file, ZipFile(file, "w") as backup:
            backup.writestr(ABOUT, json.dumps({"made_at": timezone.now().isoformat(), "migrations": migrations}))
            key = pyrage.x25519.Identity.generate()
            if passphrase:
                backup.writestr(KEY, lock(key, passphrase))
            name = LOCKED_DUMP if passphrase else DUMP
            with dumping("--format=custom") as dump, backup.open(name, "w", force_zip64=True) as entry:
                if passphrase:
                    pyrage.encrypt_io(dump, entry, [key.to_public()])
                else:
                    shutil.copyfileobj(dump, entry)
    except (OSError, pyrage.EncryptError) as error:
        raise CommandError(f"Can't write {path}: {getattr(error, 'strerror', None) or error}.") from None


def restore_backup(path: Path, *, ask_passphrase: Callable[[], str], replace: bool) -> None:
    """If it fails, the database is as it was."""
    _require_unused()
    if not replace and _holds_anything():
        raise CommandError(
            "This database is not empty. To delete all that it holds in favour of the backup, add --replace."
        )
    try:
        with ZipFile(path) as backup:
            if backup.testzip():
                raise BadZipFile
            _require_known_version(json.loads(backup.read(ABOUT))["migrations"])
            key = unlock(backup.read(KEY), ask_passphrase()) if KEY in backup.namelist() else None
            with (
                backup.open(LOCKED_DUMP if key else DUMP) as entry,
                replacing_tables() as sql,
                running("pg_restore", "--no-owner", "--file=-", stdin=subprocess.PIPE, stdout=sql) as unpacking,
            ):
                assert unpacking.stdin
                if key:
                    _decrypt(entry, unpacking, key)
                else:
                    shutil.copyfileobj(entry, unpacking.stdin)
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, pyrage.DecryptError):
        raise CommandError(f"{path} is damaged, cut short or not a backup.") from None
    except OSError as error:
        raise CommandError(f"Can't read {path}: {error.strerror or 'it is damaged'}.") from None


def _decrypt(entry: IO[bytes], reader: "subprocess.Popen[bytes]", key: "pyrage.x25519.Identity") -> None:
    try:
        pyrage.decrypt_io(entry, reader.stdin, [key])
    except (OSError, pyrage.DecryptError) as error:
        # pyrage tells a reader that has gone from a damaged file only in words.
        raise (BrokenPipeError if "Broken pipe" in str(error) else BadZipFile) from None


def _require_unused() -> None:
    """A running server would go on answering from caches of the memory that was replaced."""

    def is_alone() -> bool:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT count(*) = 1 FROM pg_stat_activity "
                "WHERE datname = current_database() AND usename = session_user AND backend_type = 'client backend'"
            )
            return cursor.fetchone()[0]

    if not wait_until(is_alone, seconds=1):
        raise CommandError("This database is in use. Stop Commonbrain first.")


def _holds_anything() -> bool:
    present = set(tables()) - _BOOKKEEPING
    if present - set(connection.introspection.django_table_names()):
        return True
    with connection.cursor() as cursor:
        cursor.execute(" OR ".join(["SELECT false", *(f"EXISTS (SELECT FROM {table})" for table in present)]))
        return cursor.fetchone()[0]


def _require_known_version(migrations: list[list[str]]) -> None:
    loader = MigrationLoader(None)
    known = {key for name, migration in loader.disk_migrations.items() for key in (name, *migration.replaces)}
    if any(app in loader.migrated_apps and (app, name) not in known for app, name in migrations):
        raise CommandError("This backup is from a later version of Commonbrain. Upgrade first.")
