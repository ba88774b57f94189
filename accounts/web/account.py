"""One's own account, and its second factor."""

from typing import Any

from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.actions import people
from accounts.models import Person
from accounts.web.forms import NameForm
from accounts.web.pages import person_page, posted, render_form
from foundation.forms import showing_refusals


@person_page("GET", "POST")
def account(request: HttpRequest, person: Person) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": person.name})
    if form.is_valid():
        with showing_refusals(form):
            people.rename(person, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("account")
    factors = {factor.type: factor.wrap() for factor in Authenticator.objects.filter(user=person)}
    return render_form(request, "accounts/account.html", form, factors=factors)


@person_page("GET")
def sign_in_again(request: HttpRequest, person: Person) -> HttpResponse:
    return render(request, "accounts/sign_in_again.html")


class AskForCode(AuthenticateView):
    def _build_forms(self) -> Any:
        """allauth takes a POST with no code for a security key's, which we don't offer."""
        self.auth_form = self.get_form_class()(user=self.stage.login.user, data=posted(self.request))
        self.webauthn_form = None
        return self.auth_form
