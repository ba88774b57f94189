"""The team's pages that show memory."""

from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actors import Actor
from accounts.web.pages import team_page
from brain.actions.members import preview_removal, remove_member
from brain.recall.prompt import prompt_for


@team_page("GET")
def agent(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    shown, query = directory.agent(actor, id), request.GET.get("q", "")
    context = {"agent": shown, "query": query, "prompt": prompt_for(replace(actor, agent_id=shown.id), query=query)}
    return render(request, "brain/agent.html", context | {"members": directory.agents_members(actor, id)})


@team_page("GET", "POST")
def removal(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method != "POST":
        return render(request, "brain/removal.html", {"removal": preview_removal(actor, id)})
    removed = remove_member(actor, id)
    messages.success(request, f"{removed.person} is no longer in the team.")
    return redirect("team")
