"""Backups into the operator's folder: when one is due, which are kept, and how the last went."""

import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.management import CommandError
from django.db import Error, connection
from django.utils import timezone

from commonbrain.operating.backups import write_backup
from commonbrain.operating.files import UNFINISHED

logger = logging.getLogger(__name__)

LOOK_SECONDS, RETRY_SECONDS = 60, 600
_NAME = "commonbrain-%Y%m%dT%H%M%SZ.zip"
_MADE_AT, _FAILURE = "backup-made-at", "backup-failure"


def dated_name() -> str:
    return timezone.now().strftime(_NAME)


def keep_backing_up(folder: Path) -> None:
    while True:
        pause = LOOK_SECONDS
        try:
            back_up_if_due(folder)
        except CommandError as error:
            logger.error("The backup failed. %s", error)
            pause = RETRY_SECONDS
        except Error:
            logger.exception("The backup waits for Postgres.")
        connection.close()
        time.sleep(pause)


def back_up_if_due(folder: Path) -> None:
    """The files say when, so that a restart neither skips a backup nor pushes old ones out."""
    newest = max(_backups_in(folder), default=None)
    if newest is None or newest <= timezone.now() - timedelta(hours=settings.OPERATING.backup_hours):
        back_up_into(folder, passphrase=settings.OPERATING.backup_passphrase)
    elif not last_backup_at():
        note_backup(newest)


def back_up_into(folder: Path, *, passphrase: str) -> Path:
    path = folder / dated_name()
    try:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            _clear_unfinished(folder)
            write_backup(path, passphrase=passphrase)
            for _, old in sorted(_backups_in(folder).items())[: -settings.OPERATING.backups_kept]:
                old.unlink()
        except OSError as error:
            raise CommandError(f"Can't use {folder}: {error.strerror}.") from None
    except CommandError as error:
        _note(_FAILURE, str(error))
        raise
    note_backup(timezone.now())
    _note(_FAILURE, "")
    return path


def note_backup(made_at: datetime) -> None:
    _note(_MADE_AT, made_at)


def last_backup_at() -> datetime | None:
    return cache.get(_MADE_AT)


def last_failure() -> str:
    return cache.get(_FAILURE, "")


def _note(key: str, value: object) -> None:
    with suppress(Error):  # which must not hide how the backup itself went
        cache.set(key, value, None)


def _backups_in(folder: Path) -> dict[datetime, Path]:
    """Only files with our own names, and none that a wrong clock dated in the future."""
    found = {}
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(ValueError):
                found[datetime.strptime(path.name, _NAME).replace(tzinfo=UTC)] = path
    return {made_at: path for made_at, path in found.items() if made_at <= timezone.now()}


def _clear_unfinished(folder: Path) -> None:
    """What a killed backup left. One that is still running keeps writing to its file."""
    for path in folder.glob(f"{UNFINISHED}*"):
        if path.stat().st_mtime < time.time() - 3600:
            path.unlink()
