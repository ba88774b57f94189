"""The audit log, forgotten and dismissed facts, and chats."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actors import Actor
from accounts.web.pages import page_of, team_page
from brain.actions.forgetting import forget_from
from brain.actions.notebook import RECEIPT_LIFETIME
from brain.models import State
from brain.recall import chats, history
from brain.web.forms import CountForm, ids_in
from foundation.forms import required

FACTS_IN_PREVIEW = 100


@team_page("GET")
def audit(request: HttpRequest, actor: Actor) -> HttpResponse:
    kind, who = request.GET.get("kind", ""), ids_in(request.GET, "person", "agent")
    page = page_of(request, history.audit_events(actor, kind=kind, **who))
    choices = [
        ("kind", "Everything", history.AUDIT_KINDS, kind),
        (
            "person",
            "Anyone",
            {member.person_id: member.person for member in directory.members(actor)},
            who.get("person"),
        ),
        ("agent", "Any agent", {agent.id: agent.name for agent in directory.agents(actor)}, who.get("agent")),
    ]
    return render(
        request,
        "brain/records/audit.html",
        {"page": page, "entries": history.described(actor, page), "choices": choices},
    )


@team_page("GET")
def past(request: HttpRequest, actor: Actor) -> HttpResponse:
    state = request.GET.get("state", State.FORGOTTEN)
    page = page_of(request, history.past_facts(actor, state=state, space=request.GET.get("space", "")))
    return render(request, "brain/records/past.html", {"page": page, "state": state, "states": history.PAST_STATES})


@team_page("GET")
def all_chats(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(
        request,
        "brain/records/chats.html",
        {"page": page_of(request, chats.chats(actor)), "days": RECEIPT_LIFETIME.days},
    )


@team_page("GET")
def one_chat(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    page = page_of(request, chats.receipts_of_chat(actor, id))
    return render(
        request,
        "brain/records/chat.html",
        {"chat": chats.chat(actor, id), "page": page, "given": chats.with_texts(actor, page)},
    )


@team_page("GET", "POST")
def forget_all(request: HttpRequest, actor: Actor) -> HttpResponse:
    one = ids_in(request.GET, "chat", "person", "agent")
    if request.method == "POST":
        messages.success(
            request, f"Forgot {forget_from(actor, shown=required(CountForm(request.POST))['shown'], **one):,}."
        )
        return redirect("past")
    origin = chats.origin(actor, **one)
    context = {
        "origin": origin.name,
        "count": origin.facts.count(),
        "facts": origin.facts.order_by("-id")[:FACTS_IN_PREVIEW],
    }
    return render(request, "brain/records/forget_all.html", context)
