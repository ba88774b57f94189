from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from commonbrain_client.client import Client
from commonbrain_client.commands.waiting import follow
from commonbrain_client.errors import BrainError
from commonbrain_client.shapes import Receipt
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import note, progress, say, show
from commonbrain_client.transcripts import logs_in, read_chat, why_not_capture

Receipts = dict[str, Receipt]  # by path


def capture(options: Namespace) -> int:
    client = signed_in()
    if reason := why_not_capture(client):
        raise BrainError(reason)
    paths = list(dict.fromkeys(path for named in options.paths for path in _transcripts(named)))
    if options.chat is not None and len(paths) > 1:
        raise BrainError("--chat names one conversation, so give one transcript.")
    sent, refusals = _send(client, paths, options)
    note(*refusals)
    receipts = follow(dict(sent), lambda: _refreshed(client, sent), _doing)
    results = [{"path": path, **receipt} for path, receipt in receipts.items()]
    show({"results": results, "refusals": refusals}, _report(receipts), as_json=options.json)
    return 1 if refusals or any(receipt["state"] == "failed" for receipt in receipts.values()) else 0


def incognito(options: Namespace) -> None:
    client, which = signed_in(), "Your chats are" if options.chat is None else "That chat is"
    if options.chat is not None and not options.chat.strip():
        raise BrainError("The chat's id is empty.")
    if options.off and client.me()["scope"] != "admin":
        page = "captures" if options.chat is None else "chats"
        raise BrainError(f"An agent could do this with your sign-in, so do it at {client.url}/{page}.")
    client.set_incognito(not options.off, chat=options.chat)
    say(f"{which} no longer incognito." if options.off else f"{which} incognito. Any transcripts are deleted.")


def _transcripts(named: str) -> list[str]:
    if named == "-" or not Path(named).is_dir():
        return [named]
    if logs := logs_in(Path(named)):
        return list(map(str, logs))
    raise BrainError(f"{named} holds no session logs. To send another transcript, name the file.")


def _send(client: Client, paths: list[str], options: Namespace) -> tuple[Receipts, list[str]]:
    receipts, refusals = {}, []
    for done, path in enumerate(paths):
        progress(f"Sending: {done:,} of {len(paths):,} chats")
        try:
            chat = read_chat(None if path == "-" else Path(path))
            if chat.said:
                receipts[path] = client.capture(chat.said, chat=options.chat or chat.id, chat_title=options.chat_title)
            elif path in options.paths:
                refusals.append(f"{path}: No conversation was found in it.")
        except (BrainError, OSError) as error:
            refusals.append(f"{path}: {error}")
            is_about_this_one = isinstance(error, OSError) or getattr(error, "code", "") in ("invalid", "too_large")
            if not is_about_this_one:
                refusals.append(f"{len(paths) - done:,} not sent. Run this again later: nothing is read twice.")
                break
    progress("")
    return receipts, refusals


def _refreshed(client: Client, receipts: Receipts) -> Receipts:
    """They are read in turn, so asking stops at the first that is still to be read."""
    for path in filter(lambda path: _is_awaited(receipts[path]), receipts):
        receipts[path] = client.receipt(receipts[path]["id"])
        if _is_awaited(receipts[path]):
            break
    return dict(receipts)


def _is_awaited(receipt: Receipt) -> bool:
    """After an error, the next try may be minutes away."""
    return receipt["state"] == "queued" and not receipt["error"]


def _doing(receipts: Receipts) -> str:
    left = sum(map(_is_awaited, receipts.values()))
    return f"Reading: {len(receipts) - left:,} of {len(receipts):,} chats" if left else ""


def _report(receipts: Receipts) -> Iterator[str]:
    states = {"queued": "Still to be read.", "failed": "Failed.", "incognito": "Incognito, so not captured."}
    for path, receipt in receipts.items():
        if receipt["state"] in states:
            yield f"{path}: {states[receipt['state']]} {receipt['error']}".rstrip()
        for finding in receipt["findings"]:
            if verb := {"pending": "proposed", "held": "held"}.get(finding["outcome"]):
                yield f"{verb}{' (only for you)' * finding['personal']}: {finding['text']}"
    proposed = sum(each["proposed"] for each in receipts.values())
    held = sum(each["held"] for each in receipts.values())
    repeats = sum(len(each["findings"]) for each in receipts.values()) - proposed - held
    counts = f"{proposed:,} proposed, {held:,} held until a slot is free, {repeats:,} seen before"
    yield f"{len(receipts):,} chat{'s' * (len(receipts) != 1)}: {counts}."
