"""Spaces: groups and their people, pins, clearing, and recall settings."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actors import Actor
from accounts.web.pages import posted, render_form, team_page
from brain.actions.members import PERSONAL_SPACE_KEPT
from brain.actions.spaces import change_recall, change_seats, clear_space, create_group, delete_group
from brain.models import Space, SpaceKind
from brain.recall.explaining import explain_prompt
from brain.recall.groups import contents_of, pinned_in, seats_in, settings_of
from brain.recall.prompt import Why
from brain.recall.spaces import SpaceState, access_of
from brain.text.drafts import PIN_LIMIT
from brain.text.settings import PRESETS
from brain.web.forms import GroupForm, RecallForm
from foundation.forms import showing_refusals

FACTS_IN_PREVIEW = 100


@team_page("GET", "POST")
def all_spaces(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = GroupForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            return redirect("space", create_group(actor, **form.cleaned_data))
    return render_form(request, "brain/spaces/all.html", form)


@team_page("GET", "POST")
def one_space(request: HttpRequest, actor: Actor, space: str) -> HttpResponse:
    shown = access_of(actor).named(space)
    form = GroupForm(posted(request), initial={"name": shown.name})
    sent = zip(*(request.POST.getlist(name) for name in ("address", "was", "seat")), strict=False)
    changed = {address: seat for address, was, seat in sent if seat != was}
    if form.is_valid():
        with showing_refusals(form):
            change_seats(actor, space, **form.cleaned_data, seats=changed)
            messages.success(request, "Saved.")
            return redirect("space", shown.handle)
    pinned = pinned_in(actor, space)
    context: dict[str, Any] = {
        "space": shown,
        "pinned": pinned,
        "pinned_characters": sum(len(fact.text) for fact in pinned),
        "pin_limit": PIN_LIMIT,
        "days_kept": PERSONAL_SPACE_KEPT.days,
    }
    if shown.kind == SpaceKind.GROUP:
        seats = {seat.membership_id: "reviewer" if seat.is_reviewer else "member" for seat in seats_in(actor, space)}
        members = [
            (member, was := seats.get(member.id, ""), changed.get(member.person.email, was))
            for member in directory.members(actor)
        ]
        context["seats"] = {"": "Not in it", "member": "In the group", "reviewer": "Reviewer"}
        context["members"] = sorted(
            (pair for pair in members if pair[1] or actor.is_admin), key=lambda pair: not pair[1]
        )
    return render_form(request, "brain/spaces/one.html", form, **context)


@team_page("GET", "POST")
def clear(request: HttpRequest, actor: Actor, space: str) -> HttpResponse:
    how = request.GET.get("how", "forget")
    if request.method != "POST":
        contents = contents_of(actor, space)
        facts = contents.facts.order_by("-id")[:FACTS_IN_PREVIEW]
        return render(request, "brain/spaces/clear.html", {"contents": contents, "facts": facts, "how": how})
    mark = request.POST.get("mark", "")
    if how == "delete":
        delete_group(actor, space, mark=mark)
        messages.success(request, "The group is deleted.")
        return redirect("spaces")
    cleared = clear_space(actor, space, mark=mark, erase=how == "erase")
    messages.success(request, "Erased for good." if how == "erase" else f"Forgot {cleared.known:,}.")
    return redirect("space", cleared.space.handle)


@team_page("GET", "POST")
def recall(request: HttpRequest, actor: Actor, space: str) -> HttpResponse:
    chosen, shown = settings_of(actor, space), access_of(actor).named(space)
    if "pause" in request.POST:
        change_recall(actor, space, paused=bool(request.POST["pause"]) or None)
        return redirect("recall", shown.handle)
    team = settings_of(actor, "team") if shown.kind == SpaceKind.AGENT else None
    form = RecallForm(posted(request), initial=chosen, inherited=team)
    if form.is_valid():
        with showing_refusals(form):
            change_recall(actor, space, **form.cleaned_data | PRESETS.get(request.POST.get("preset", ""), {}))
            messages.success(request, "Saved.")
            return redirect("recall", shown.handle)
    return render_form(
        request,
        "brain/spaces/recall.html",
        form,
        space=shown,
        chosen=chosen,
        team=team,
        pins_left_out=_pins_left_out(actor, shown),
    )


def _pins_left_out(actor: Actor, space: SpaceState) -> int:
    agent_id = Space.objects.values_list("agent", flat=True).get(id=space.key)
    made = explain_prompt(actor, agent_id=agent_id).made
    return sum(fact.id not in made.prompt.facts for why, facts in made.line if why == Why.PINNED for fact in facts)
