import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress

from commonbrain_client.client import Client
from commonbrain_client.commands.memory import note_masked
from commonbrain_client.errors import BrainError, Problem
from commonbrain_client.shapes import Proposal
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import note, say, show


def review(options: Namespace) -> None:
    client = signed_in()
    if options.approve or options.dismiss:
        _decide(client, options)
        return
    waiting = list(client.proposals(space=options.space))
    if not waiting:
        note("Nothing waits for approval.")
    if options.json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        lines = (line for proposal in waiting for line in _card(proposal))
        show({"results": waiting, "next": None}, lines, as_json=options.json)
        return
    with suppress(EOFError):
        for proposal in waiting:
            if not _ask(client, proposal):
                break


def _decide(client: Client, options: Namespace) -> None:
    if options.version is None:
        raise BrainError("Add --version, as `brain review` listed it: a decision is on the text that you read.")
    if options.approve:
        fact = client.approve(options.approve, version=options.version)
        show(fact, [f"Approved: {fact['text']}"], as_json=options.json)
    else:
        decided = client.dismiss(options.dismiss, version=options.version, reason=options.reason)
        show(decided, ["Dismissed."], as_json=options.json)
        note_masked(decided["masked"])


def _ask(client: Client, proposal: Proposal) -> bool:
    """Whether to go on to the next."""
    id, version = proposal["id"], proposal["version"]
    try:
        card = client.proposal(id)
    except Problem as problem:
        if problem.code != "not_found":
            raise
        return True  # it was erased since it was listed
    hints = [f"{other['relation']:<9}{other['text']} ({other['state']})" for other in card["similar"]]
    say(*_card(proposal, [*hints, *(f"caution  {caution.replace('_', ' ')}" for caution in card["cautions"])]))
    while True:
        choice = input("[a]pprove, [e]dit and approve, [d]ismiss, [s]kip or [q]uit? ").strip().lower()
        try:
            if choice in ("a", "approve"):
                client.approve(id, version=version)
                say("Approved.", "")
            elif choice in ("e", "edit"):
                fact = client.approve(id, version=version, changes={"text": input("New wording: ")})
                say(f"Approved: {fact['text']}", "")
                note_masked(fact["masked"])
            elif choice in ("d", "dismiss"):
                note_masked(client.dismiss(id, version=version, reason=input("Reason (optional): "))["masked"])
                say("Dismissed.", "")
            elif choice not in ("s", "skip", "q", "quit"):
                continue
            return not choice.startswith("q")
        except Problem as problem:
            say(problem.detail)
            if problem.code == "stale_version" and problem.body["current"]["state"] == "waiting":
                return _ask(client, client.proposal(id))
            if problem.code not in ("invalid", "duplicate"):  # other wording can mend those two
                return True


def _card(proposal: Proposal, hints: Sequence[str] = ()) -> Iterator[str]:
    """All that an approval covers, and where it came from."""
    fields = [
        ("kind", "" if proposal["kind"] == "fact" else proposal["kind"]),
        ("for", "" if proposal["space"] == "team" else proposal["space_name"]),
        ("ends", proposal["ends_at"] or ""),
        ("details", proposal["details"]),
        ("tags", ", ".join(proposal["tags"])),
        *(("replaces", old["text"]) for old in proposal["corrects"]),
        ("from", ", ".join(filter(None, [proposal["proposed_by"], proposal["agent"], proposal["chat_title"]]))),
        ("quote", proposal["quote"]),
        ("id", f"{proposal['id']} (version {proposal['version']})"),
    ]
    yield f"[{proposal['topic']}] {proposal['text']}"
    for label, value in fields:
        for number, line in enumerate(value.split("\n") if value else []):
            yield f"  {'' if number else label:<9}{line}"
    yield from (f"  {hint}" for hint in hints)
    yield ""
