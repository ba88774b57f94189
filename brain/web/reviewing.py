"""An admin's decisions on the page."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.actors import Actor
from accounts.web.pages import posted, team_page
from brain.actions.changes import Saved
from brain.actions.reviewing import approve_proposal, decide_proposals, dismiss_proposal
from brain.actions.versions import in_place_of
from brain.models import Fact, State
from brain.recall.cards import cards_for
from brain.recall.proposals import fact_under_review, proposal
from brain.recall.spaces import access_of
from brain.text.drafts import merged_content
from brain.web.forms import EditForm, VersionForm, ids_in, seen_in
from brain.web.pieces import Undo, changed, piece
from foundation.forms import showing_refusals
from foundation.refusals import Refusal

_DONE = {"approve": "approved", "dismiss": "dismissed", "reopen": "back in the queue"}


@team_page("GET")
def card(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    return _card(request, actor, id)


@team_page("POST")
def approve(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = VersionForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            edits: dict[str, Any] = {name: request.POST[name] for name in ("topic", "space") if name in request.POST}
            if "tag" in request.POST:
                edits["tags"] = [*proposal(actor, id).tags, *request.POST.getlist("tag")]
            return _approved(
                request, id, approve_proposal(actor, id, **form.cleaned_data, **edits, **_replaces(request))
            )
    return _card(request, actor, id, form)


@team_page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    """With `merge`, the form starts from both facts' words, and saving it replaces the older one."""
    fact = proposal(actor, id)
    older = next((fact_under_review(actor, other) for other in ids_in(request.GET, "merge").values()), None)
    replaced = fact.source.would_replace
    content = merged_content(older.draft, fact.draft) if older else in_place_of(replaced, fact.draft).content
    form = EditForm(posted(request), fact=fact, access=access_of(actor), content=content)
    if form.is_valid():
        with showing_refusals(form):
            return _approved(request, id, approve_proposal(actor, id, **form.cleaned_data, **_replaces(request)))
    fact = proposal(actor, id)
    # If someone else approved it meanwhile, what was typed can still be saved, as an edit of their fact.
    if form.is_bound and fact.state == State.KNOWN:
        form.rebase(fact)
        return piece(request, "brain/fact_edit.html", form=form, id=id, newer=fact)
    tags = cards_for(actor, [fact])[0].hints.suggested_tags
    return piece(request, "brain/queue/edit.html", form=form, fact=fact, older=older, suggested_tags=tags)


@team_page("POST")
def dismiss(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = VersionForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            reason = request.POST.get("preset") or request.POST.get("reason", "")
            saved = dismiss_proposal(actor, id, **form.cleaned_data, reason=reason)
            return changed(request, "Dismissed.", masked=saved.masked, undo=_undo([saved.fact]))
    return _card(request, actor, id, form)


@team_page("POST")
def decide_many(request: HttpRequest, actor: Actor) -> HttpResponse:
    decision = request.POST.get("decision", "")
    results = decide_proposals(actor, decision=decision, proposals=seen_in(request.POST.getlist("seen")))
    done, refused = (
        [saved.fact for saved in results if isinstance(saved, Saved)],
        [no for no in results if isinstance(no, Refusal)],
    )
    if not done:
        raise refused[0]
    if refused:
        messages.warning(request, f"{len(refused)} of {len(results)} stayed as they were. {refused[0].message}")
    return changed(request, f"{len(done)} {_DONE[decision]}.", undo=_undo(done) if decision != "reopen" else None)


def _card(request: HttpRequest, actor: Actor, id: UUID, form: BaseForm | None = None) -> HttpResponse:
    return piece(request, "brain/queue/card.html", form=form, card=cards_for(actor, [proposal(actor, id)])[0])


def _replaces(request: HttpRequest) -> dict[str, Any]:
    """What the button chose (nothing, for Keep both), or else what the card said that approving would replace."""
    return {"replaces": seen_in(request.POST.getlist("replaces") or request.POST.getlist("shown_replaces"))}


def _approved(request: HttpRequest, id: UUID, saved: Saved) -> HttpResponse:
    message = "Approved, in place of the older fact." if saved.fact.replaced.exists() else "Approved."
    return changed(request, message, masked=saved.masked, undo=_undo([saved.fact]) if saved.fact.uuid == id else None)


def _undo(facts: Sequence[Fact]) -> Undo:
    return Undo(
        reverse("decide_many"), [("decision", "reopen"), *(("seen", f"{fact.uuid}:{fact.version}") for fact in facts)]
    )
