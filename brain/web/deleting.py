"""The pages that say what a deletion takes and leaves, and then do it."""

from uuid import UUID

from allauth.account.decorators import reauthentication_required
from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actors import Actor
from accounts.models import Person
from accounts.web.pages import person_page, posted, render_form, team_page
from brain.actions import deleting
from foundation.forms import showing_refusals, text_field


class ConfirmForm(forms.Form):
    typed = text_field("", autocomplete="off", autocapitalize="none", spellcheck="false")

    def __init__(self, request: HttpRequest, name: str) -> None:
        super().__init__(posted(request))
        self.fields["typed"].label = f"Type “{name}” to confirm"


@person_page("GET", "POST")
@reauthentication_required(app="allauth.mfa")
def delete_account(request: HttpRequest, person: Person) -> HttpResponse:
    preview = deleting.preview_person(person)
    form = ConfirmForm(request, preview.name)
    if form.is_valid():
        with showing_refusals(form):
            deleting.delete_person(person, **form.cleaned_data)
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("account_login")
    return render_form(request, "brain/deleting/account.html", form, preview=preview)


@team_page("GET", "POST")
def delete_team(request: HttpRequest, actor: Actor) -> HttpResponse:
    preview = deleting.preview_team(actor)
    form = ConfirmForm(request, preview.name)
    if form.is_valid():
        with showing_refusals(form):
            deleting.delete_team(actor, **form.cleaned_data)
            messages.success(request, f"{preview.name} is deleted.")
            return redirect("home")
    return render_form(request, "brain/deleting/team.html", form, preview=preview)


@team_page("GET", "POST")
def delete_agent(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    preview = deleting.preview_agent(actor, id)
    if request.method != "POST":
        return render(request, "brain/deleting/agent.html", {"preview": preview, "agent_id": id})
    deleting.delete_agent(actor, id, mark=request.POST.get("mark", ""))
    messages.success(request, f"{preview.name} is deleted.")
    return redirect("team")


@team_page("POST")
def delete_demo(request: HttpRequest, actor: Actor) -> HttpResponse:
    deleting.delete_demo(actor)
    if not Person.objects.filter(id=actor.person_id).exists():
        logout(request)
    messages.success(request, "The demo is deleted.")
    return redirect("home")
