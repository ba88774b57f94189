from argparse import Namespace
from typing import Any

from commonbrain_client.shapes import Placed
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import note, show


def search(options: Namespace) -> None:
    found = signed_in().search(" ".join(options.query), mode=options.mode, limit=options.limit, **_filters(options))
    show(found, map(_line, found["results"]), as_json=options.json)
    if found["mode"] == "keyword" != options.mode:
        note("Only keywords were used, because similarity search is not available.")
    if not found["results"]:
        note("No known fact matches.")


def prompt(options: Namespace) -> None:
    given = signed_in().prompt(
        " ".join(options.query), format=options.format, preset=options.preset, **_filters(options)
    )
    show(given, filter(None, given["text"].split("\n")), as_json=options.json)
    if not given["text"]:
        note("Memory is paused." if given.get("paused") else "Facts appear here once an admin approves them.")


def fetch(options: Namespace) -> None:
    fact = signed_in().fetch(" ".join(options.name))
    show(fact, [_line(fact), *fact["details"].splitlines()], as_json=options.json)


def rate(options: Namespace) -> None:
    brain = signed_in()
    id = options.id if "-" in options.id else brain.fetch(options.id)["id"]  # a prompt gives only an id's start
    fact = brain.rate(id, options.rating, note=options.note, correction=options.correction)
    fate = [fact["correction"]["detail"]] if fact["correction"] else []
    show(fact, [f"Noted: {_line(fact)}", *fate], as_json=options.json)
    note_masked(fact["masked"])


def propose(options: Namespace) -> None:
    answer = signed_in().propose(
        " ".join(options.text),
        chat=options.chat,
        chat_title=options.chat_title,
        quote=options.quote,
        corrects=options.corrects,
        **_content(options),
    )
    reason = [f"Reason: {answer['reason']}"] if answer.get("reason") else []
    show(answer, [answer["detail"], *reason], as_json=options.json)
    note_masked(answer["masked"])


def add(options: Namespace) -> None:
    fact = signed_in().add(" ".join(options.text), pinned=options.pin or None, **_content(options))
    show(fact, [f"Added: {_line(fact)}"], as_json=options.json)
    note_masked(fact["masked"])


def note_masked(masked: list[str]) -> None:
    if masked:
        note(f"Masked before saving: {', '.join(masked)}.")


def _filters(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("space", "topic", "tag")}


def _content(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("topic", "details", "tags", "space", "kind", "ends_at")}


def _line(fact: Placed) -> str:
    place = fact["topic"] if fact["space"] == "team" else f"{fact['space_name']}: {fact['topic']}"
    return f"[{place}] {fact['text']}  ({fact['id']}) {fact.get('warning', '')}".rstrip()
