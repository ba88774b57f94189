"""The ways into a team: the set-up link, an invitation, the demo, a new team, and the switcher."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actions import demo, invitations, people, teams
from accounts.actors import Actor
from accounts.models import Person
from accounts.web.forms import NewPersonForm, NewTeamForm, SetupForm
from accounts.web.pages import enter_team, memberships_of, open_page, person_page, posted, render_form, team_page
from foundation.forms import showing_refusals
from foundation.refusals import NotFound


@open_page("GET", "POST")
def setup(request: HttpRequest, key: str) -> HttpResponse:
    people.check_setup_key(key)
    form = SetupForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            return enter_team(request, people.set_up(key, **form.cleaned_data))
    return render_form(request, "accounts/setup.html", form)


@open_page("GET", "POST")
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invitations.invitation_for(key)
    if request.user.is_authenticated and request.method == "POST":
        return enter_team(request, invitations.join(request.user, key))
    form = NewPersonForm(posted(request), initial={"email": invitation.email})
    form.fields["email"].disabled = bool(invitation.email)
    if form.is_valid():
        with showing_refusals(form):
            return enter_team(request, invitations.sign_up_and_join(key, **form.cleaned_data))
    return render_form(request, "accounts/join.html", form, invitation=invitation)


@open_page("GET")
def enter_demo(request: HttpRequest, key: str) -> HttpResponse:
    return enter_team(request, demo.demo_member_for(key))


@team_page("POST")
def delete_demo(request: HttpRequest, actor: Actor) -> HttpResponse:
    demo.delete_demo(actor)
    if not Person.objects.filter(id=actor.person_id).exists():
        logout(request)
    messages.success(request, "The demo is deleted.")
    return redirect("home")


@person_page("GET", "POST")
def new_team(request: HttpRequest, person: Person) -> HttpResponse:
    form = NewTeamForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            return enter_team(request, teams.create_team(person, name=form.cleaned_data["team_name"]))
    return render_form(request, "accounts/new_team.html", form)


@person_page("POST")
def switch_team(request: HttpRequest, person: Person, id: UUID) -> HttpResponse:
    for membership in memberships_of(request):
        if membership.team_id == id:
            return enter_team(request, membership)
    raise NotFound("team")
