import os
import sys

from commonbrain_client.commands.grammar import parser
from commonbrain_client.errors import BrainError, Problem
from commonbrain_client.terminal import note, show


def run_command(arguments: list[str]) -> int:
    options = parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (BrainError, OSError) as error:
        note(f"brain: {error}")
        if isinstance(error, Problem):
            problem = {**error.body, "status": error.status, "code": error.code, "detail": error.detail}
            show(problem, [], as_json=getattr(options, "json", False))
    return 1
