"""The memory page. htmx asks for one region of it at a time, by naming that region as its target."""

from contextlib import suppress
from itertools import groupby
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actors import Actor
from accounts.web.pages import team_page
from brain.recall.facts import shelf, topics
from brain.recall.prompt import prompt_for
from brain.recall.proposals import waiting_proposals
from brain.recall.search import Mode, search_facts
from brain.recall.status import Similarity, memory_status
from brain.text.fingerprints import text_hash
from brain.text.prompts import MOST_CHARACTERS, MOST_FACTS
from brain.web.forms import AddForm

FACTS_AT_A_TIME = 50
PROPOSALS_AT_A_TIME = 10


@team_page("GET")
def memory(request: HttpRequest, actor: Actor) -> HttpResponse:
    region = request.headers.get("HX-Target")
    if region == "queue":
        context = _queue(request, actor)
        if context["queue_state"] == request.GET.get("state"):
            return HttpResponse(status=204)
        return render(request, "brain/queue.html", context | {"refreshed": True})
    if region == "meter":
        return render(request, "brain/meter.html", _meter(actor))
    if region in ("known", "more"):
        return render(request, "brain/known.html" if region == "known" else "brain/shelf.html", _known(request, actor))
    context = _meter(actor) | _known(request, actor) | (_queue(request, actor) if actor.is_admin else {})
    return render(request, "brain/memory.html", context | {"form": AddForm(), "modes": Mode})


def _queue(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    waiting = waiting_proposals(actor)
    show_all = "all" in request.GET
    proposals, count = list(waiting[: 50 * PROPOSALS_AT_A_TIME if show_all else PROPOSALS_AT_A_TIME]), waiting.count()
    shown = [(each.id, each.version, [old.is_in_force for old in each.source.corrects.all()]) for each in proposals]
    return {
        "proposals": proposals,
        "waiting_count": count,
        "queue_state": text_hash(f"{count}{shown}"),
        "show_all": show_all,
    }


def _meter(actor: Actor) -> dict[str, Any]:
    status = memory_status(actor)
    return {
        "prompt": prompt_for(actor),
        "most_facts": MOST_FACTS,
        "most_characters": MOST_CHARACTERS,
        "search_trouble": status.similarity not in (Similarity.READY, Similarity.INDEXING) and status.similarity.label,
    }


def _known(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    query, topic, mode = request.GET.get("q", ""), request.GET.get("topic", ""), request.GET.get("mode", Mode.HYBRID)
    context = {
        "query": query,
        "topic": topic,
        "mode": mode,
        "topics": topics(actor),
        "in_prompt": set(prompt_for(actor).facts),
    }
    if query.strip():
        return context | {"results": search_facts(actor, query=query, mode=mode)}
    after = None
    with suppress(ValueError):
        after = UUID(request.GET.get("after", ""))
    stretch = shelf(actor, topic=topic, after=after, size=FACTS_AT_A_TIME)
    groups = [list(facts) for _, facts in groupby(stretch.facts, lambda fact: fact.topic_key)]
    return context | {"groups": groups, "last": stretch.has_more and stretch.facts[-1]}
