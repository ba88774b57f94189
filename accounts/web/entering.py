"""The ways into a team: the set-up link, an invitation, the operator's link, the demo, a new team, and the switcher."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actions import demo, invitations, people, recovery, teams
from accounts.models import Person
from accounts.web.forms import NewPersonForm, NewTeamForm, SetupForm
from accounts.web.pages import enter_team, memberships_of, open_page, person_page, posted, render_form
from accounts.web.sessions import WayIn, limited, refuse_password, sign_in
from foundation.forms import showing_refusals
from foundation.refusals import NotFound


@open_page("GET", "POST")
def setup(request: HttpRequest, key: str) -> HttpResponse:
    people.check_setup_key(key)
    form = SetupForm(posted(request))
    if not people.passwords_work():
        del form.fields["password"]
    if form.is_valid():
        with showing_refusals(form):
            owner = people.set_up(key, **form.cleaned_data)
            return sign_in(request, owner.person, WayIn.CONSOLE, membership=owner)
    return render_form(request, "accounts/setup.html", form)


@open_page("GET", "POST")
@limited("signup")
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invitations.invitation_for(key)
    if request.user.is_authenticated and request.method == "POST":
        return enter_team(request, invitations.join(request.user, key))
    if request.method == "POST" and not people.passwords_work():
        return refuse_password(request)
    form = NewPersonForm(posted(request), initial={"email": invitation.email})
    form.fields["email"].disabled = bool(invitation.email)
    if form.is_valid():
        with showing_refusals(form):
            member = invitations.sign_up_and_join(key, **form.cleaned_data)
            return sign_in(request, member.person, WayIn.PASSWORD, membership=member)
    return render_form(request, "accounts/join.html", form, invitation=invitation, key=key)


@open_page("GET", "POST")
def enter_by_link(request: HttpRequest, key: str) -> HttpResponse:
    """It takes a click, so that a chat program's preview of the link does not use it up."""
    person = recovery.person_for_link(key)
    if request.method == "POST":
        return sign_in(request, person, WayIn.CONSOLE)
    return render(request, "accounts/enter_by_link.html", {"email": person.email})


@open_page("GET")
def enter_demo(request: HttpRequest, key: str) -> HttpResponse:
    member = demo.demo_member_for(key)
    return sign_in(request, member.person, WayIn.CONSOLE, membership=member)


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
