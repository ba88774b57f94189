from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actors import Actor
from accounts.web.pages import is_htmx, posted, team_page
from brain.actions.curating import add_fact, edit_fact, forget_fact
from brain.models import Fact, State
from brain.recall.facts import known_fact
from brain.recall.history import fact_history
from brain.recall.prompt import prompt_for
from brain.recall.proposals import fact_under_review, proposals
from brain.web.forms import AddForm, EditForm, VersionForm
from brain.web.pieces import changed, piece
from foundation.forms import showing_refusals


@team_page("POST")
def add(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = AddForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            saved = add_fact(actor, **form.cleaned_data)
            return changed(request, "Added.", masked=saved.masked, then="brain/add.html", form=AddForm())
    return piece(request, "brain/add.html", form=form)


@team_page("GET")
def show(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    context = _row(actor, known_fact(actor, id))
    if is_htmx(request):
        return render(request, "brain/fact.html", context)
    if actor.is_admin:
        context |= {"history": fact_history(actor, id), "proposed": proposals(actor).filter(uuid=id).first()}
    return render(request, "brain/fact_page.html", context)


@team_page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = EditForm(posted(request), id=id, fact=fact_under_review(actor, id))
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
            forget_fact(actor, id, **form.cleaned_data)
            return changed(request, "Forgotten. Add it again to bring it back.")
    return piece(request, "brain/fact_forget.html", form=form, fact=fact_under_review(actor, id))


def _row(actor: Actor, fact: Fact) -> dict[str, Any]:
    return {"fact": fact, "in_prompt": prompt_for(actor).facts}
