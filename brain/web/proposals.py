from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actors import Actor
from accounts.web.pages import posted, team_page
from brain.actions.proposing import withdraw_proposal
from brain.actions.reviewing import approve_proposal, dismiss_proposal
from brain.models import State
from brain.recall.proposals import own_proposals, proposal
from brain.web.forms import DismissForm, EditForm, VersionForm
from brain.web.pieces import changed, piece
from foundation.forms import showing_refusals

APPROVED = "Approved. Every agent has it from now on."


@team_page("GET")
def own(request: HttpRequest, actor: Actor) -> HttpResponse:
    page = Paginator(own_proposals(actor), 50).get_page(request.GET.get("page"))
    return render(request, "brain/own_proposals.html", {"page": page})


@team_page("POST")
def withdraw(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    withdraw_proposal(actor, id)
    messages.success(request, "Withdrawn.")
    return redirect("own_proposals")


@team_page("GET")
def card(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    return piece(request, "brain/proposal.html", fact=proposal(actor, id))


@team_page("POST")
def approve(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = VersionForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            approve_proposal(actor, id, **form.cleaned_data)
            return changed(request, APPROVED)
    return piece(request, "brain/proposal.html", form=form, fact=proposal(actor, id))


@team_page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = EditForm(posted(request), id=id, fact=proposal(actor, id))
    if form.is_valid():
        with showing_refusals(form):
            return changed(request, APPROVED, masked=approve_proposal(actor, id, **form.cleaned_data).masked)
    fact = proposal(actor, id)
    # If someone else approved it meanwhile, what was typed can still be saved, as an edit of their fact.
    if form.is_bound and fact.state == State.KNOWN:
        form.rebase(fact)
        return piece(request, "brain/fact_edit.html", form=form, id=id, newer=fact)
    return piece(request, "brain/proposal_edit.html", form=form, fact=fact)


@team_page("POST")
def dismiss(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = DismissForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            return changed(request, "Dismissed.", masked=dismiss_proposal(actor, id, **form.cleaned_data).masked)
    return piece(request, "brain/proposal.html", form=form, fact=proposal(actor, id))
