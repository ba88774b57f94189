"""A person's own proposals: suggesting a fact or a correction, and what became of them."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actors import Actor
from accounts.web.pages import page_of, posted, render_form, team_page
from brain.actions.proposing import propose_fact, withdraw_proposal
from brain.recall.facts import known_fact, topics
from brain.recall.proposals import own_proposals
from brain.recall.spaces import access_of
from brain.web.forms import SuggestionForm, ids_in
from brain.web.pieces import told_proposer
from foundation.forms import showing_refusals


@team_page("GET", "POST")
def own(request: HttpRequest, actor: Actor) -> HttpResponse:
    corrected = next((known_fact(actor, id) for id in ids_in(request.GET, "corrects").values()), None)
    initial = {"text": corrected.text, "topic": corrected.topic, "corrects": corrected.uuid} if corrected else {}
    shared = tuple(space for space in access_of(actor).drawn if not space.is_personal)
    form = SuggestionForm(posted(request), initial=initial, spaces=() if corrected else shared)
    if form.is_valid():
        with showing_refusals(form):
            if told_proposer(request, form, propose_fact(actor, **form.cleaned_data)):
                return redirect("own_proposals")
    context = {"page": page_of(request, own_proposals(actor)), "corrected": corrected, "topics": topics(actor)}
    return render_form(request, "brain/own_proposals.html", form, **context)


@team_page("POST")
def withdraw(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    withdraw_proposal(actor, id)
    messages.success(request, "Withdrawn.")
    return redirect("own_proposals")
