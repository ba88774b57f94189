"""The Upkeep page, and a search that the background model has rewritten."""

from urllib.parse import urlencode
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.actors import Actor
from accounts.web.pages import team_page
from brain.actions.drafting import rewrite_search, try_model
from brain.actions.preferences import change_preferences
from brain.actions.tidying import approve_change, dismiss_change
from brain.actions.upkeep import ask_for_upkeep
from brain.recall.preferences import preferences
from brain.recall.status import is_operator
from brain.recall.upkeep import last_upkeep, waiting_changes
from brain.web.forms import ids_in, seen_in
from brain.web.pieces import changed
from foundation.refusals import Conflict

CHANGES_AT_A_TIME = 50


@team_page("GET", "POST")
def upkeep(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        if "weekly" in request.POST:
            change_preferences(actor, upkeep=bool(request.POST["weekly"]))
        else:
            ask_for_upkeep(actor)
        return redirect("upkeep")
    changes = waiting_changes(actor)
    context = {
        "run": last_upkeep(actor),
        "is_weekly": preferences(actor).upkeeps,
        "changes": changes[:CHANGES_AT_A_TIME],
        "count": changes.count(),
        "model": settings.BACKGROUND_MODEL,
        "operates": is_operator(actor),
    }
    return render(request, "brain/upkeep/upkeep.html", context)


@team_page("POST")
def decide(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if "dismiss" in request.POST:
        dismiss_change(actor, id)
        return changed(request, "Left as it is.", otherwise="upkeep")
    seen, keep = seen_in(request.POST.getlist("seen")), ids_in(request.POST, "keep").get("keep")
    saved = approve_change(actor, id, seen=seen, keep=keep, text=request.POST.get("text", ""))
    return changed(request, "Done. Its history can undo it.", masked=saved.masked, otherwise="upkeep")


@team_page("POST")
def test_model(request: HttpRequest, actor: Actor) -> HttpResponse:
    try:
        messages.success(request, try_model(actor))
    except Conflict as failure:
        messages.error(request, failure.message)
    return redirect("upkeep")


@team_page("POST")
def rewrite(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = request.POST.get("q", "")
    try:
        query = rewrite_search(actor, query=query)
        messages.info(request, "The model rewrote your search.")
    except Conflict as failure:
        messages.error(request, failure.message)
    return redirect(f"{reverse('memory')}?{urlencode({'q': query})}#known-heading")
