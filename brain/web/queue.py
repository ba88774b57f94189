"""The queue of proposals on the memory page."""

from typing import Any

from django.http import HttpRequest

from accounts.actors import Actor
from brain.recall.cards import cards_for
from brain.recall.imports import waiting_batches
from brain.recall.proposals import waiting_proposals
from brain.recall.spaces import visible_spaces
from brain.recall.upkeep import waiting_changes
from brain.text.fingerprints import text_hash
from brain.web.forms import ids_in

AT_A_TIME, AT_MOST = 20, 200


def queue(request: HttpRequest, actor: Actor) -> dict[str, Any] | None:
    """None if the page that asks already shows this."""
    filters: dict[str, Any] = {**ids_in(request.GET, "person", "agent", "batch"), "topic": request.GET.get("about", "")}
    everything, matching = waiting_proposals(actor), waiting_proposals(actor, **filters)
    room = AT_MOST if request.GET.get("all") else AT_A_TIME
    count, batches = everything.count(), waiting_batches(actor)
    # An import's proposals come last, so that they never bury an agent's.
    parts = [matching.filter(source__batch=None), matching.exclude(source__batch=None)] if batches else [matching]
    keys = [key for part in parts for key in part.values_list("id", flat=True)[: room + 1]][: room + 1]
    changes = waiting_changes(actor).count() if actor.is_admin else 0
    state = text_hash(f"{visible_spaces(actor)}{count}{keys}{changes}")
    if state == request.GET.get("state"):
        return None
    return {
        "cards": cards_for(actor, sorted(matching.filter(id__in=keys[:room]), key=lambda fact: keys.index(fact.id)))
        if keys
        else [],
        "batches": batches,
        "change_count": changes,
        "waiting_count": count,
        "oldest": everything.values_list("created_at", flat=True).first(),
        "has_more": len(keys) > room,
        "queue_state": state,
        "choices": _choices(everything.filter(source__batch=None), filters),
    }


def _choices(waiting: Any, chosen: dict[str, Any]) -> list[tuple[str, str, dict[Any, str], Any]]:
    """For each filter: its name, its label for no choice, the values among those waiting, and the one chosen."""
    columns = (
        "source__person",
        "source__person__name",
        "source__person__email",
        "source__agent",
        "source__agent__name",
        "topic",
    )
    rows = waiting.order_by().values_list(*columns).distinct()
    people = {person: name or email for person, name, email, *_ in rows if person}
    agents = {agent: name for *_, agent, name, _ in rows if agent}
    topics = {topic: topic for *_, topic in rows}
    filters = [
        ("person", "Anyone", people, chosen.get("person")),
        ("agent", "Any agent", agents, chosen.get("agent")),
        ("about", "Any topic", topics, chosen["topic"]),
    ]
    return [
        (name, label, dict(sorted(values.items(), key=lambda pair: pair[1].casefold())), value)
        for name, label, values, value in filters
    ]
