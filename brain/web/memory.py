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
from brain.recall.preferences import gaps_are_on
from brain.recall.prompt import prompt_for
from brain.recall.search import Mode, search_facts
from brain.recall.status import Similarity, memory_status
from brain.text.prompts import MOST_CHARACTERS, MOST_FACTS
from brain.web.forms import AddForm
from brain.web.queue import queue

FACTS_AT_A_TIME = 50


@team_page("GET")
def memory(request: HttpRequest, actor: Actor) -> HttpResponse:
    region = request.headers.get("HX-Target")
    if region == "queue":
        waiting = queue(request, actor)
        return render(request, "brain/queue/queue.html", waiting) if waiting else HttpResponse(status=204)
    if region == "meter":
        return render(request, "brain/meter.html", _meter(actor))
    if region in ("known", "more"):
        return render(request, "brain/known.html" if region == "known" else "brain/shelf.html", _known(request, actor))
    context = _meter(actor) | _known(request, actor) | ((actor.is_admin and queue(request, actor)) or {})
    return render(request, "brain/memory.html", context | {"form": AddForm(), "modes": Mode})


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
        "gaps_are_on": gaps_are_on(actor),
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
