"""What the map's script asks for."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from accounts.actors import Actor
from accounts.web.pages import team_page
from brain.recall.mapping import map_json, map_state
from brain.recall.search import MOST_RESULTS, search_facts
from brain.recall.spaces import EVERY_SPACE
from brain.web.facts import shown_fact


@team_page("GET")
def graph(request: HttpRequest, actor: Actor) -> HttpResponse:
    """With the `state` of the map that is shown, it says only whether that is still current."""
    days = request.GET.get("days", "")
    scope: dict[str, Any] = {"space": request.GET.get("space", ""), "days": int(days[:9]) if days.isdecimal() else 0}
    if "state" in request.GET:
        return JsonResponse({"has_changed": request.GET["state"] != map_state(actor, **scope)})
    return HttpResponse(map_json(actor, **scope), content_type="application/json")


@team_page("GET")
def matches(request: HttpRequest, actor: Actor) -> HttpResponse:
    space = request.GET.get("space") or EVERY_SPACE
    hits = search_facts(actor, query=request.GET.get("q", ""), space=space, limit=MOST_RESULTS).hits
    return JsonResponse({"ids": [hit.fact.uuid for hit in hits]})


@team_page("GET")
def inspector(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    return render(request, "brain/map/inspector.html", shown_fact(actor, id))
