"""Where this installation keeps things."""

import hashlib
import os
import re
import secrets
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

# A socket's whole path ends at about 100 bytes, and has to pass through a URL and Postgres's list syntax.
_FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,75}", re.ASCII)


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "commonbrain"


def default_cache_folder() -> Path:
    # Root runs Postgres as another user, who can't reach root's home.
    if os.geteuid() == 0:
        return Path("/var/cache/commonbrain")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "commonbrain"


def socket_folder(data: Path) -> Path:
    beside_data = data / "run"
    if _FIT_FOR_SOCKETS.fullmatch(str(beside_data)):
        return beside_data
    return Path("/tmp", f"commonbrain-{hashlib.sha256(bytes(data)).hexdigest()[:16]}")


def make_private(folder: Path) -> Path:
    """Creates the folder if need be, and makes sure that nobody else can enter it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
        if status.st_uid != os.geteuid() or not stat.S_ISDIR(status.st_mode):
            raise ImproperlyConfigured(f"{folder} belongs to another user. Run this as that user.")
        folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"Can't use {folder}: {error.strerror}.") from None
    return folder


def stored_secret(data: Path) -> str:
    """Generated on first use. Linking a finished file into place means that two first uses agree."""
    path = make_private(data) / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=data) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
