import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.core.management import CommandError

UNFINISHED = ".commonbrain-unfinished-"


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """It appears only once it is whole, and only its owner can read it."""
    if path.exists():
        raise CommandError(f"{path} exists. Name a new file.")
    descriptor, draft = tempfile.mkstemp(prefix=UNFINISHED, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    with suppress(OSError):  # not every file system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
