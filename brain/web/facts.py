from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.actors import Actor
from accounts.web.pages import is_htmx, page_of, posted, team_page
from brain.actions.curating import add_fact, edit_fact
from brain.actions.forgetting import erase_fact, forget_fact, restore_fact
from brain.models import Fact, State
from brain.recall.cards import hints_for
from brain.recall.chats import receipts_of_fact
from brain.recall.facts import known_fact
from brain.recall.history import fact_history
from brain.recall.prompt import prompt_for
from brain.recall.proposals import fact_under_review, proposals
from brain.web.forms import AddForm, EditForm, RestoreForm, VersionForm, seen_in
from brain.web.pieces import Undo, changed, piece
from foundation.forms import required, showing_refusals
from foundation.refusals import Invalid


@team_page("POST")
def add(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = AddForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            saved = add_fact(actor, **form.cleaned_data, replaces=seen_in(request.POST.getlist("replaces")))
            return changed(request, "Added.", masked=saved.masked, then="brain/add.html", form=AddForm())
    return piece(request, "brain/add.html", form=form)


@team_page("POST")
def hints(request: HttpRequest, actor: Actor) -> HttpResponse:
    with suppress(Invalid):  # half-typed; adding it will say what is wrong
        typed = hints_for(actor, text=request.POST.get("text", ""), topic=request.POST.get("topic", ""))
        return render(request, "brain/add_hints.html", {"hints": typed})
    return HttpResponse()


@team_page("GET")
def show(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if is_htmx(request):
        return render(request, "brain/fact.html", _row(actor, known_fact(actor, id)))
    if not actor.is_admin:
        return render(request, "brain/fact_page.html", _row(actor, known_fact(actor, id)))
    context = {
        "history": fact_history(actor, id),
        "proposed": proposals(actor).filter(uuid=id).first(),
        "page": page_of(request, receipts_of_fact(actor, id)),
    }
    return render(request, "brain/fact_page.html", context | _row(actor, fact_under_review(actor, id)))


@team_page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = EditForm(posted(request), fact=fact_under_review(actor, id))
    if form.is_valid():
        with showing_refusals(form):
            saved = edit_fact(actor, id, **form.cleaned_data)
            return changed(request, "Saved.", masked=saved.masked, then="brain/fact.html", **_row(actor, saved.fact))
    newer = fact_under_review(actor, id) if form.has_error("__all__", "stale_version") else None
    if newer and newer.state == State.KNOWN:
        form.rebase(newer)
    return piece(request, "brain/fact_edit.html", form=form, id=id, newer=newer)


@team_page("GET", "POST")
def forget(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = VersionForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            fact = forget_fact(actor, id, **form.cleaned_data)
            return changed(
                request, "Forgotten.", undo=Undo(reverse("restore_fact", args=[id]), [("version", fact.version)])
            )
    return piece(request, "brain/fact_forget.html", form=form, fact=fact_under_review(actor, id))


@team_page("POST")
def restore(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    restore_fact(actor, id, **required(RestoreForm(request.POST)))
    if is_htmx(request):
        return changed(request, "It is known again.")
    messages.success(request, "Restored.")
    return redirect("fact", id)


@team_page("GET", "POST")
def erase(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method != "POST":
        return render(request, "brain/fact_erase.html", {"fact": fact_under_review(actor, id)})
    erase_fact(actor, id, **required(VersionForm(request.POST)))
    return changed(request, "Erased for good.")


def _row(actor: Actor, fact: Fact) -> dict[str, Any]:
    return {"fact": fact, "in_prompt": prompt_for(actor).facts}
