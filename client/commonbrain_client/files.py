"""Where the command keeps things, and how it reads and writes a file."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from commonbrain_client.errors import BrainError

PRIVATE = 0o600
CONFIG_VARIABLE = "XDG_CONFIG_HOME"


def config_folder() -> Path:
    return _folder(CONFIG_VARIABLE, ".config")


def state_folder() -> Path:
    return _folder("XDG_STATE_HOME", ".local/state")


def state_file(kind: str, *key: str) -> Path:
    """A key can be any text, so it is hashed."""
    return state_folder() / kind / hashlib.sha256(ascii(key).encode()).hexdigest()[:32]


def read_text(path: Path) -> str | None:
    """With its line endings as they are, or None if there is no such file."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError:
        raise BrainError(f"{path} is not UTF-8 text, so it was left alone.") from None


def write_text(path: Path, text: str, *, new_mode: int = PRIVATE) -> None:
    write_pieces(path, [text.encode()], new_mode=new_mode)


def write_pieces(path: Path, pieces: Iterable[bytes], *, new_mode: int = PRIVATE) -> None:
    """All or nothing. A link stays a link, and a file that exists keeps its permissions."""
    if path.exists() and not path.is_file():
        raise BrainError(f"{path} is not an ordinary file, so it was left alone.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, new_mode)) as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.writelines(pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def line_ending(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _folder(variable: str, default: str) -> Path:
    chosen = Path(os.environ.get(variable, ""))
    return (chosen if chosen.is_absolute() else Path.home() / default) / "commonbrain"
