"""Every command and its options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from commonbrain_client.commands import account, capture, memory, review, setup, transfer
from commonbrain_client.connect.tools import TOOLS
from commonbrain_client.hook.briefing import EVERY
from commonbrain_client.shapes import ExportFormat, Mode, Rating

SPACES = "team, personal, agent, or a group's name"


def parser() -> ArgumentParser:
    root = ArgumentParser(prog="brain", description="Your team's Commonbrain, from the terminal and in AI tools.")
    commands = root.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[Namespace], int | None], summary: str, *, json: bool = False) -> ArgumentParser:
        added = commands.add_parser(run.__name__.rstrip("_"), help=summary, description=summary)
        added.set_defaults(run=run)
        if json:
            added.add_argument("--json", action="store_true", help="print the server's answer as JSON")
        return added

    login = command(account.login, "sign in to a server")
    login.add_argument("url")
    login.add_argument("--token", action="store_true", help="read an API token from standard input, or ask for it")
    login.add_argument("--no-browser", action="store_true", help="print the address to visit, and open nothing")
    command(account.logout, "end the saved sign-in")
    command(account.whoami, "show who you act as", json=True)

    search = _with_filters(command(memory.search, "search known facts", json=True))
    search.add_argument("query", nargs="+")
    search.add_argument("--mode", choices=get_args(Mode))
    search.add_argument("--limit", type=int)

    prompt = _with_filters(command(memory.prompt, "print the prompt that agents are given", json=True))
    prompt.add_argument("--format", choices=["full", "short", "index"])
    prompt.add_argument("--preset", choices=["focused"])
    prompt.add_argument("query", nargs="*", help="when not every fact fits, prefer those relevant to this")

    fetch = command(memory.fetch, "print a fact with its details, or a procedure's steps", json=True)
    fetch.add_argument("name", nargs="+", help="an id, or a procedure's name")
    rate = command(memory.rate, "report a fact as helpful or outdated", json=True)
    rate.add_argument("id")
    rate.add_argument("rating", choices=get_args(Rating))
    rate.add_argument("--note", help="why, for the admins")
    rate.add_argument("--correction", help="what it should say instead, as a proposal")
    propose = _with_content(command(memory.propose, "propose a fact", json=True))
    propose.add_argument("--chat", help="your id for the conversation")
    propose.add_argument("--chat-title")
    propose.add_argument("--quote", help="the words that the fact came from")
    propose.add_argument("--corrects", metavar="ID", help="a known fact that approval replaces")

    add = _with_content(command(memory.add, "add a known fact (admin scope)", json=True))
    add.add_argument("--pin", action="store_true", help="put it in every prompt")

    reviewing = command(review.review, "go through what waits for approval (admin scope)", json=True)
    reviewing.add_argument("--space", help=SPACES)
    decision = reviewing.add_mutually_exclusive_group()
    decision.add_argument("--approve", metavar="ID")
    decision.add_argument("--dismiss", metavar="ID")
    reviewing.add_argument("--version", type=int, help="the version that you read")
    reviewing.add_argument("--reason", help="told to the proposer of what you dismiss")

    importing = command(transfer.import_, "bring in notes, spreadsheets or JSON (admin scope)", json=True)
    source = importing.add_mutually_exclusive_group(required=True)
    source.add_argument("paths", nargs="*", default=[], metavar="PATH", help="a file, a folder, or - for what is piped")
    source.add_argument("--undo", metavar="ID", help="erase what an import added")
    importing.add_argument("--dry-run", action="store_true", help="show what would become of each row")
    importing.add_argument("--review", action="store_true", help="let the facts wait for approval")
    importing.add_argument("--space", help=SPACES)

    export = command(transfer.export, "download what you may see, or the team's archive (admin scope)")
    export.add_argument("--format", choices=get_args(ExportFormat), default="markdown")
    export.add_argument("--space", help=f"all, {SPACES}")
    export.add_argument("-o", "--output", type=Path, metavar="FILE", help="instead of standard output")

    capturing = command(capture.capture, "turn chats into proposals", json=True)
    capturing.add_argument("paths", nargs="+", metavar="PATH", help="a transcript, a folder of logs, or -")
    capturing.add_argument("--chat", help="your id for the conversation, instead of the log's own")
    capturing.add_argument("--chat-title")

    incognito = command(capture.incognito, "keep all your chats from capture, and delete their transcripts")
    incognito.add_argument("--chat", metavar="ID", help="only this one")
    incognito.add_argument("--off", action="store_true", help="allow capture again (admin scope)")

    connect = command(setup.connect, "give an AI tool the MCP server and the hooks")
    connect.add_argument("tool", choices=TOOLS)
    connect.add_argument("--every", type=_count, default=EVERY, metavar="N", help="repeat the prompt after N messages")
    connect.add_argument("--capture", action="store_true", help="also send in each chat when it ends")
    connect.add_argument("--undo", action="store_true", help="take them out again")
    connect.add_argument("--dry-run", action="store_true", help="show the change without making it")

    sync = command(setup.sync, "keep the team's prompt in a block of a rules file")
    sync.add_argument("file", type=Path)
    sync.add_argument("--check", action="store_true", help="change nothing, and exit with 1 if it is out of date")

    commands.add_parser("hook", help="give a chat the memory (run by AI tools)")  # `main` runs it, ahead of all this
    command(account.headers, "print the saved token as an HTTP header (run by AI tools)").add_argument("url")
    return root


def _with_content(command: ArgumentParser) -> ArgumentParser:
    command.add_argument("text", nargs="+")
    command.add_argument("--topic")
    command.add_argument("--details", help="searched and fetched, never in a prompt")
    command.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="may be repeated")
    command.add_argument("--space", help=SPACES)
    command.add_argument("--kind", choices=["fact", "procedure", "summary", "profile"])
    command.add_argument("--ends-at", metavar="YYYY-MM-DD", help="when it leaves the prompt")
    return command


def _with_filters(command: ArgumentParser) -> ArgumentParser:
    command.add_argument("--space", help=SPACES)
    command.add_argument("--topic")
    command.add_argument("--tag")
    return command


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
