import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen


def start_child(module: str, *arguments: str) -> Popen[bytes]:
    """A process that goes on when this one is ended, and holds none of its streams open."""
    return Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=Path(__file__).parents[1],  # -m imports from the working folder, which must not be someone's project
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,
        start_new_session=True,
    )
