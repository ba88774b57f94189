"""The Alerts and Gaps pages."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actions.teams import choose_mail
from accounts.actors import Actor
from accounts.web.pages import posted, render_form, team_page
from brain.actions.preferences import answer_gaps, change_preferences, dismiss_gaps, try_webhook
from brain.actions.serving import note_persons_search
from brain.recall.gaps import GAP_LIFETIME, gap_groups
from brain.recall.preferences import gaps_are_on, settings_for
from brain.web.forms import AddForm, WebhookForm, ids_in
from brain.web.pieces import report_masked
from foundation.forms import showing_refusals


@team_page("GET", "POST")
def alerts(request: HttpRequest, actor: Actor) -> HttpResponse:
    if not actor.is_admin and request.method != "POST":  # a group's reviewer has only their mail to choose
        return render(
            request, "brain/alerts.html", {"chosen": {"mail_me": directory.own_membership(actor).mail_when_waiting}}
        )
    chosen = settings_for(actor)
    form = WebhookForm(posted(request), initial={"webhook_url": chosen["webhook_url"]})
    if form.is_valid():
        with showing_refusals(form):
            change_preferences(actor, **form.cleaned_data)
            if "test" in request.POST and (error := try_webhook(actor)):
                messages.error(request, f"The test did not arrive. {error}")
            else:
                messages.success(request, "The test arrived." if "test" in request.POST else "Saved.")
            return redirect("alerts")
    return render_form(request, "brain/alerts.html", form, chosen=chosen)


@team_page("POST")
def switch_mail(request: HttpRequest, actor: Actor) -> HttpResponse:
    choose_mail(actor, wanted="on" in request.POST)
    return redirect("alerts")


@team_page("GET", "POST")
def gaps(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = AddForm(posted(request), auto_id=False)
    ids: list[Any] = [ids_in({"gap": value}, "gap").get("gap") for value in request.POST.getlist("gap")]
    if "dismiss" in request.POST:
        dismiss_gaps(actor, gaps=ids)
        return redirect("gaps")
    if form.is_valid():
        with showing_refusals(form):
            report_masked(request, answer_gaps(actor, gaps=ids, **form.cleaned_data).masked)
            messages.success(request, "Added.")
            return redirect("gaps")
    context = {"groups": gap_groups(actor), "is_on": gaps_are_on(actor), "days": GAP_LIFETIME.days, "answered": ids[:1]}
    return render(request, "brain/gaps.html", context | {"form": form}, status=422 if form.errors else 200)


@team_page("POST")
def switch_gaps(request: HttpRequest, actor: Actor) -> HttpResponse:
    change_preferences(actor, gaps="on" in request.POST)
    return redirect("gaps")


@team_page("POST")
def note_search(request: HttpRequest, actor: Actor) -> HttpResponse:
    note_persons_search(actor, query=request.POST.get("q", ""))
    return HttpResponse(status=204)
