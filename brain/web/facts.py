from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.actors import Actor
from accounts.web.pages import is_htmx, page_of, posted, render_form, team_page
from brain.actions.curating import add_fact, edit_fact
from brain.actions.forgetting import erase_fact, forget_fact, restore_fact
from brain.actions.proposing import propose_fact
from brain.models import State
from brain.recall.cards import hints_for
from brain.recall.chats import receipts_of_fact
from brain.recall.facts import known_fact, topics
from brain.recall.history import fact_history
from brain.recall.proposals import facts_under_review, kept_fact, proposals
from brain.recall.reports import reports_on
from brain.recall.spaces import access_of
from brain.text.drafts import Kind, accept_kind
from brain.web.forms import AddForm, ContentForm, EditForm, RatingForm, RestoreForm, VersionForm, seen_in
from brain.web.pieces import Undo, changed, piece, report_masked, told_proposer
from brain.web.rows import rows_for
from foundation.forms import required, showing_refusals
from foundation.refusals import Invalid

RECENT_REPORTS = 5


@team_page("POST")
def add(request: HttpRequest, actor: Actor) -> HttpResponse:
    space = access_of(actor).named(request.POST.get("space", ""))
    form = AddForm(request.POST, space=space)
    if form.is_valid():
        with showing_refusals(form):
            saved = add_fact(actor, **form.cleaned_data, replaces=seen_in(request.POST.getlist("replaces")))
            return changed(request, "Added.", masked=saved.masked, then="brain/add.html", form=AddForm(space=space))
    return piece(request, "brain/add.html", form=form)


@team_page("GET", "POST")
def new(request: HttpRequest, actor: Actor) -> HttpResponse:
    """Anything, with every field. It is known at once where the person keeps the space, and proposed elsewhere."""
    access, kind = access_of(actor), accept_kind(request.GET.get("kind", ""))
    initial = {"topic": request.GET.get("topic", ""), "space": access.named(request.GET.get("space", "")).handle}
    form = ContentForm(posted(request), initial=initial, kind=kind, spaces=access.visible, may_pin=actor.is_admin)
    if form.is_valid():
        with showing_refusals(form):
            if access.named(form.cleaned_data["space"]) in access.kept:
                saved = add_fact(actor, kind=kind, **form.cleaned_data)
                report_masked(request, saved.masked)
                messages.success(request, "Added.")
                return redirect("fact", saved.fact.uuid)
            if told_proposer(request, form, propose_fact(actor, kind=kind, **form.cleaned_data)):
                return redirect("own_proposals")
    return render_form(request, "brain/new.html", form, kind=kind, kinds=Kind, topics=topics(actor))


@team_page("POST")
def hints(request: HttpRequest, actor: Actor) -> HttpResponse:
    with suppress(Invalid):  # half-typed; adding it will say what is wrong
        typed = hints_for(actor, **{name: request.POST.get(name, "") for name in ("text", "topic", "space")})
        return render(request, "brain/add_hints.html", {"hints": typed})
    return HttpResponse()


@team_page("GET")
def show(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if is_htmx(request):
        return render(request, "brain/fact.html", {"row": rows_for(actor, [known_fact(actor, id)])[0]})
    return render_fact_page(request, actor, id, rating_form=RatingForm())


@team_page("GET", "POST")
def edit(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = EditForm(posted(request), fact=kept_fact(actor, id), access=access_of(actor))
    if form.is_valid():
        with showing_refusals(form):
            saved = edit_fact(actor, id, **form.cleaned_data)
            (row,) = rows_for(actor, [saved.fact])
            return changed(request, "Saved.", masked=saved.masked, then="brain/fact.html", row=row)
    newer = kept_fact(actor, id) if form.has_error("__all__", "stale_version") else None
    if newer and newer.state == State.KNOWN:
        form.rebase(newer)
    fact = newer or kept_fact(actor, id)
    tags = hints_for(actor, space=form.initial["space"], **fact.content).suggested_tags
    return piece(request, "brain/fact_edit.html", form=form, id=id, newer=newer, suggested_tags=tags)


@team_page("GET", "POST")
def forget(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    form = VersionForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            fact = forget_fact(actor, id, **form.cleaned_data)
            undo = Undo(reverse("restore_fact", args=[id]), [("version", fact.version)])
            return changed(request, "Forgotten.", undo=undo)
    return piece(request, "brain/fact_forget.html", form=form, fact=kept_fact(actor, id))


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
        return render(request, "brain/fact_erase.html", {"fact": kept_fact(actor, id)})
    erase_fact(actor, id, **required(VersionForm(request.POST)))
    return changed(request, "Erased for good.")


def shown_fact(actor: Actor, id: UUID) -> dict[str, Any]:
    reviewed = facts_under_review(actor).filter(uuid=id).first()
    fact = reviewed or known_fact(actor, id)
    reports = list(reports_on(actor, id)[: RECENT_REPORTS + 1]) if fact.state == State.KNOWN else []
    return {
        "fact": fact,
        "row": rows_for(actor, [fact])[0],
        "is_reviewed": bool(reviewed),
        "reports": reports[:RECENT_REPORTS],
        "has_more_reports": len(reports) > RECENT_REPORTS,
    }


def render_fact_page(request: HttpRequest, actor: Actor, id: UUID, *, rating_form: BaseForm) -> HttpResponse:
    context = shown_fact(actor, id)
    if context["is_reviewed"]:
        fact, reviewed = context["fact"], facts_under_review(actor)
        context["history"] = fact_history(actor, id)
        context["proposed"] = proposals(actor).filter(uuid=id).first()
        context["replaced"] = reviewed.filter(replaced_by=fact)
        context["replaced_by"] = reviewed.filter(id=fact.replaced_by_id).first()
    if context["row"].is_kept:
        context["page"] = page_of(request, receipts_of_fact(actor, id))
    return render_form(request, "brain/fact_page.html", rating_form, **context)
