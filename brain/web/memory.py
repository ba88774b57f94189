"""The memory page. htmx asks for one region of it at a time, by naming that region as its target."""

from contextlib import suppress
from itertools import groupby
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actors import Actor
from accounts.web.pages import team_page
from brain.drafting.model import has_model
from brain.recall.facts import shelf, topics
from brain.recall.filters import accept_filters
from brain.recall.preferences import gaps_are_on
from brain.recall.prompt import prompt_for
from brain.recall.reports import facts_to_check
from brain.recall.search import Mode, search_facts
from brain.recall.spaces import EVERY_SPACE, access_of
from brain.web.forms import AddForm
from brain.web.queue import queue
from brain.web.rows import rows_for

FACTS_AT_A_TIME, CHECKS_AT_A_TIME = 50, 10
VIEW_COOKIE = "commonbrain_view"
AGES = {"7": "The last week", "30": "The last month", "90": "The last three months", "365": "The last year"}


@team_page("GET")
def memory(request: HttpRequest, actor: Actor) -> HttpResponse:
    region = request.headers.get("HX-Target")
    if region == "queue":
        waiting = queue(request, actor)
        return render(request, "brain/queue/queue.html", waiting) if waiting else HttpResponse(status=204)
    if region == "meter":
        return render(request, "brain/meter.html", _meter(actor))
    if region == "checks":
        return render(request, "brain/checks.html", _checks(actor))
    if region == "more":
        return render(request, "brain/shelf.html", _known(request, actor))
    access, asked = access_of(actor), request.GET
    space = access.named(asked.get("space", ""))
    chips = {"space": space, "spaces": [each for each in access.visible if each.known or each == space]}
    if region == "known":
        return render(request, "brain/known.html", _known(request, actor) | chips | {"is_region": True})
    waiting = queue(request, actor) or {}
    # A link to a topic, a tag or a search leads to the list, whatever the browser remembers.
    view = asked.get("view") or (request.COOKIES.get(VIEW_COOKIE) if asked.keys() <= {"space", "days"} else "")
    context = chips | {
        "form": AddForm(space=space),
        "modes": Mode,
        "ages": AGES,
        "views": ("graph", "list"),
        "is_paused": access.is_team_paused,
        "is_graph": view == "graph",
        "has_queue": waiting["waiting_count"] or any(not each.is_personal for each in access.reviewed),
        "filters": _filters(request),
    }
    known = {} if view == "graph" else _known(request, actor)
    response = render(request, "brain/memory.html", _meter(actor) | _checks(actor) | known | waiting | context)
    if "view" in asked:
        response.set_cookie(VIEW_COOKIE, "graph" if view == "graph" else "list", 365 * 86400, samesite="Lax")
    return response


def _meter(actor: Actor) -> dict[str, Any]:
    return {
        "prompt": prompt_for(actor),
    }


def _checks(actor: Actor) -> dict[str, Any]:
    return {"checks": rows_for(actor, found) if (found := list(facts_to_check(actor)[:CHECKS_AT_A_TIME])) else []}


def _filters(request: HttpRequest) -> dict[str, Any]:
    return {name: value for name in ("space", "topic", "tag", "kind", "pinned") if (value := request.GET.get(name))}


def _known(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    query, mode, filters = request.GET.get("q", ""), request.GET.get("mode", Mode.HYBRID), _filters(request)
    context = {
        "query": query,
        "mode": mode,
        "filters": filters,
        "in_space": urlencode({"space": filters.get("space", "")}) + "&" if "space" in filters else "",
        "topics": topics(actor, space=filters.get("space", "")),
        "gaps_are_on": gaps_are_on(actor),
    }
    only: dict[str, Any] = {name: filters.get(name, "") for name in ("topic", "tag", "kind")}
    only["pinned"] = "pinned" in filters
    space = filters.get("space", EVERY_SPACE)
    if query.strip() and mode != Mode.NAME:
        results = search_facts(actor, query=query, mode=mode, space=space, only=accept_filters(**only))
        return context | {"results": results, "rows": rows_for(actor, results.hits), "can_rewrite": has_model()}
    after = None
    with suppress(ValueError):
        after = UUID(request.GET.get("after", ""))
    stretch = shelf(actor, space=space, about=query, after=after, size=FACTS_AT_A_TIME, **only)
    groups = [list(rows) for _, rows in groupby(rows_for(actor, stretch.facts), lambda row: row.fact.topic_key)]
    following = filters | ({"q": query, "mode": mode} if query else {})
    more = stretch.has_more and urlencode(following | {"after": stretch.facts[-1].uuid})
    return context | {"groups": groups, "more": more}
