"""Rating a fact, and what its keepers do about it: confirm and pin."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actors import Actor
from accounts.web.pages import is_htmx, page_of, team_page
from brain.actions.curating import edit_fact
from brain.actions.proposing import suggest_fact
from brain.actions.rating import confirm_fact, rate_fact
from brain.recall.facts import known_fact
from brain.recall.reports import reports_on
from brain.web.facts import render_fact_page, shown_fact
from brain.web.forms import RatingForm, VersionForm
from brain.web.pieces import changed, report_masked
from foundation.forms import required, showing_refusals
from foundation.refusals import Conflict


@team_page("GET", "POST")
def ratings(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    if request.method != "POST":
        context = {"fact": known_fact(actor, id), "page": page_of(request, reports_on(actor, id))}
        return render(request, "brain/fact_reports.html", context)
    form = RatingForm(request.POST)
    if form.is_valid():
        with showing_refusals(form):
            rated = rate_fact(actor, id, **form.cleaned_data)
            report_masked(request, rated.masked)
            if rated.correction:
                (messages.warning if isinstance(rated.correction, Conflict) else messages.info)(
                    request, rated.fate_of_correction
                )
            if form.cleaned_data["rating"] == "helpful":
                return _done(request, actor, id, "Noted. Thank you.")
            ruled = rated.fact.dead_since and not rated.fact.reported_at
            return _done(
                request,
                actor,
                id,
                "It is a dead end, and out of the prompt." if ruled else "Noted. An admin will rule on it.",
            )
    if is_htmx(request):
        required(form)
    return render_fact_page(request, actor, id, rating_form=form)


@team_page("POST")
def confirm(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    confirm_fact(actor, id, **required(VersionForm(request.POST)))
    return _done(request, actor, id, "Confirmed.")


@team_page("POST")
def pin(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    try:
        fact = edit_fact(actor, id, pinned="on" in request.POST, **required(VersionForm(request.POST))).fact
    except Conflict as refusal:
        if refusal.code != "pin_limit":
            raise
        messages.error(request, refusal.message)
        return redirect("space", shown_fact(actor, id)["row"].space.handle)
    return _done(request, actor, id, "Pinned: it is in every prompt." if fact.pinned else "Unpinned.")


@team_page("POST")
def suggest(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    return _done(request, actor, id, suggest_fact(actor, id).detail)


def _done(request: HttpRequest, actor: Actor, id: UUID, message: str) -> HttpResponse:
    if request.headers.get("HX-Target") == "inspected":
        return changed(request, message, then="brain/map/inspector.html", **shown_fact(actor, id))
    if is_htmx(request):
        return changed(request, message)
    messages.success(request, message)
    if "to_space" in request.POST:
        return redirect("space", shown_fact(actor, id)["row"].space.handle)
    return redirect("fact", id)
