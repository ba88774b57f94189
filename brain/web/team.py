"""The team's pages that show memory."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actors import Actor
from accounts.web.pages import page_of, team_page
from brain.actions.members import PERSONAL_SPACE_KEPT, preview_removal, remove_member
from brain.recall.explaining import explain_prompt

TABS = {"text": "The text", "in": "What is in, and why", "out": "What is out, and why"}


@team_page("GET")
def agent(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    shown, query = directory.agent(actor, id), request.GET.get("q", "")
    explained, show = explain_prompt(actor, agent_id=id, query=query), request.GET.get("show", "text")
    context: dict[str, Any] = {"agent": shown, "query": query, "show": show, "tabs": TABS}
    context |= {"prompt": explained.made.prompt, "is_paused": explained.made.is_paused}
    if show == "in":
        context["reasons"] = explained.inside
    elif show == "out":
        page = page_of(request, explained.outside)
        context |= {"page": page, "reasons": map(explained.why_not, page)}
    return render(request, "brain/agent.html", context | {"members": directory.agents_members(actor, id)})


@team_page("GET", "POST")
def removal(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method != "POST":
        return render(
            request, "brain/removal.html", {"removal": preview_removal(actor, id), "kept": PERSONAL_SPACE_KEPT}
        )
    removed = remove_member(actor, id)
    messages.success(request, f"{removed.person} is no longer in the team.")
    return redirect("team")
