import io
import sys


def main() -> int:
    """The hook runs before every message, so it must not wait for the other commands to be imported."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.argv[1:2] == ["hook"]:
        from commonbrain_client.hook.running import run_hook

        return run_hook(sys.argv[2:])
    from commonbrain_client.commands.running import run_command

    return run_command(sys.argv[1:])
