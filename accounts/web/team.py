"""The team's people, invitations and settings."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actions import invitations, teams
from accounts.actors import Actor
from accounts.models import Role
from accounts.web.forms import InviteForm, TeamSettingsForm
from accounts.web.pages import posted, render_form, team_page
from foundation.forms import showing_refusals


@team_page("GET")
def your_team(request: HttpRequest, actor: Actor) -> HttpResponse:
    roles = [role for role in Role if actor.is_owner or role != Role.OWNER]
    context = {
        "members": directory.members_with_last_use(actor),
        "agents": directory.agents_with_last_use(actor),
        "roles": roles,
    }
    return render(request, "accounts/team.html", context)


@team_page("POST")
def change_role(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    membership = teams.change_role(actor, id, role=request.POST.get("role", ""))
    messages.success(request, f"{membership.person}'s role is now {membership.role}.")
    return redirect("team")


@team_page("GET", "POST")
def invite(request: HttpRequest, actor: Actor) -> HttpResponse:
    pending = directory.open_invitations(actor)
    form = InviteForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            invited = invitations.invite_people(actor, **form.cleaned_data)
            if invited.invitations:
                how = "Their links are on the way by mail." if settings.SENDS_MAIL else "Send each their link below."
                messages.success(request, f"Invited {len(invited.invitations)}. {how}")
            if invited.already_members:
                messages.warning(request, f"Already in the team: {', '.join(invited.already_members)}.")
            return redirect("invitations")
    links = [(invitation, invitations.link_to(invitation)) for invitation in pending]
    team_link = next((pair for pair in links if not pair[0].email), None)
    personal = [pair for pair in links if pair[0].email]
    return render_form(request, "accounts/invitations.html", form, team_link=team_link, personal=personal)


@team_page("POST")
def renew_team_link(request: HttpRequest, actor: Actor) -> HttpResponse:
    invitations.renew_team_link(actor)
    return redirect("invitations")


@team_page("POST")
def revoke_invitation(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    invitations.revoke_invitation(actor, id)
    messages.success(request, "That link no longer works.")
    return redirect("invitations")


@team_page("GET", "POST")
def team_settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TeamSettingsForm(posted(request), initial=directory.team_settings(actor))
    if form.is_valid():
        with showing_refusals(form):
            teams.change_settings(actor, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("team_settings")
    return render_form(request, "accounts/settings.html", form)
