import os
import sys
from argparse import Namespace
from pathlib import Path

from commonbrain_client.commands.account import require_agent_scope
from commonbrain_client.connect.changes import connecting, describe, make, undoing
from commonbrain_client.connect.tools import TOOLS, Credential, Wiring
from commonbrain_client.files import CONFIG_VARIABLE, config_folder, read_text, write_text
from commonbrain_client.rules import with_block
from commonbrain_client.signin.logins import TOKEN_VARIABLE, URL_VARIABLE, current_login, signed_in
from commonbrain_client.terminal import say
from commonbrain_client.transcripts import why_not_capture


def connect(options: Namespace) -> None:
    wiring = Wiring() if options.undo else _wiring(options)
    setup = TOOLS[options.tool](wiring)
    # All are worked out first, so that a file that can't be parsed leaves the others alone too.
    changes = [(undoing if options.undo else connecting)(path, entries) for path, entries in setup.files.items()]
    for change in changes:
        if not options.dry_run:
            make(change)
        say(*describe(change, with_values=not options.undo))
    if options.dry_run:
        say("", "This was a dry run: nothing was written.")
    elif not options.undo:
        say("", *setup.steps)
        if wiring.credential == "environment":
            say(f"It needs {URL_VARIABLE} and {TOKEN_VARIABLE} in its environment.")
        if options.capture:
            say(why_not_capture(signed_in()) or "What is said in each chat is sent to the server when the chat ends.")
        say(f"To take this back: brain connect {options.tool} --undo")


def sync(options: Namespace) -> int:
    before = read_text(options.file)
    after = with_block(before or "", signed_in().prompt(space="team", format="full")["text"])
    if after == before:
        say(f"{options.file} is up to date.")
    elif options.check:
        say(f"{options.file} is out of date. Run `brain sync {options.file}`.")
        return 1
    else:
        write_text(options.file, after, new_mode=0o666)
        say(f"Updated {options.file}.")
    return 0


def _wiring(options: Namespace) -> Wiring:
    require_agent_scope(signed_in())
    login = current_login()
    saved: Credential = "browser" if login.client_id else "saved token"
    credential: Credential = "environment" if os.environ.get(TOKEN_VARIABLE) else saved
    return Wiring(login.url, credential, _program(), options.every, options.capture)


def _program() -> tuple[str, ...]:
    """Needs no environment: a tool started from the desktop lacks the shell's, and Codex passes on little of it."""
    path = Path(sys.argv[0]).absolute().as_posix()
    if os.environ.get(CONFIG_VARIABLE):
        return "env", f"{CONFIG_VARIABLE}={config_folder().parent}", path
    return (path,)
