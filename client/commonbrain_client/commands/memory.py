from argparse import Namespace

from commonbrain_client.shapes import Brief
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import note, show


def search(options: Namespace) -> None:
    found = signed_in().search(" ".join(options.query), mode=options.mode, limit=options.limit)
    show(found, map(_line, found["results"]), as_json=options.json)
    if found["mode"] != (options.mode or "hybrid"):
        note("Only keywords were used, because similarity search is not available.")
    if not found["results"]:
        note("No known fact matches.")


def prompt(options: Namespace) -> None:
    given = signed_in().prompt(" ".join(options.query))
    show(given, filter(None, given["text"].split("\n")), as_json=options.json)
    if not given["text"]:
        note("Facts appear here once an admin approves them.")


def propose(options: Namespace) -> None:
    answer = signed_in().propose(
        " ".join(options.text),
        topic=options.topic,
        details=options.details,
        tags=options.tags,
        chat=options.chat,
        chat_title=options.chat_title,
        quote=options.quote,
        corrects=options.corrects,
    )
    reason = [f"Reason: {answer['reason']}"] if answer.get("reason") else []
    show(answer, [answer["detail"], *reason], as_json=options.json)
    note_masked(answer["masked"])


def add(options: Namespace) -> None:
    fact = signed_in().add(" ".join(options.text), topic=options.topic, details=options.details, tags=options.tags)
    show(fact, [f"Added: {_line(fact)}"], as_json=options.json)
    note_masked(fact["masked"])


def note_masked(masked: list[str]) -> None:
    if masked:
        note(f"Masked before saving: {', '.join(masked)}.")


def _line(fact: Brief) -> str:
    return f"[{fact['topic']}] {fact['text']}  ({fact['id']})"
