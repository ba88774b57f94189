from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts import directory
from accounts.actions.tokens import issue_token, revoke_token
from accounts.actors import Actor
from accounts.web.forms import TokenForm
from accounts.web.pages import posted, render_form, team_page
from foundation.forms import showing_refusals


@team_page("GET", "POST")
def tokens(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, issued = TokenForm(actor, posted(request)), None
    if form.is_valid():
        with showing_refusals(form):
            # Shown in this answer, without a redirect, so that the secret is never in the session.
            issued = {"secret": issue_token(actor, **form.cleaned_data), **form.cleaned_data}
            form = TokenForm(actor)
    context = {"tokens": directory.tokens(actor), "agents": directory.agents(actor), "issued": issued}
    return render_form(request, "accounts/tokens.html", form, **context)


@team_page("POST")
def revoke(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    revoke_token(actor, id)
    messages.success(request, "That token no longer works.")
    return redirect("tokens")
