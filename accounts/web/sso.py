"""The pages of single sign-on."""

import time
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actions import sso
from accounts.actions.leaving import AWAITING_PASSWORD
from accounts.models import Person
from accounts.web.forms import PasswordForm
from accounts.web.pages import open_page, posted, render_form
from accounts.web.provider import hear_from_provider, send_to_provider
from accounts.web.sessions import RECENT_SECONDS, WayIn, limited, sign_in


@open_page("POST")
@limited("login")
def start(request: HttpRequest) -> HttpResponse:
    errand = {"next": get_next_redirect_url(request), "invitation": request.POST.get("invitation", "")[:200]}
    return send_to_provider(request, errand)


@open_page("GET")
def callback(request: HttpRequest) -> HttpResponse:
    identity, errand = hear_from_provider(request)
    try:
        return _arrive(request, identity, errand)
    except sso.NeedsPassword:
        request.session[AWAITING_PASSWORD] = {"identity": identity._asdict(), "errand": errand, "at": time.time()}
        return redirect("sso_link")


@open_page("GET", "POST")
@limited("login")
def link(request: HttpRequest) -> HttpResponse:
    awaiting = request.session.get(AWAITING_PASSWORD)
    if not (settings.OIDC and awaiting and time.time() - awaiting["at"] < RECENT_SECONDS):
        return redirect("account_login")
    identity, form = sso.Identity(**awaiting["identity"]), PasswordForm(posted(request))
    if form.is_valid():
        if proven := get_adapter().authenticate(request, email=identity.email, **form.cleaned_data):
            return _arrive(request, identity, awaiting["errand"], proven)
        form.add_error("password", "That is not this account's password.")
    return render_form(request, "accounts/sso_link.html", form, email=identity.email)


def _arrive(
    request: HttpRequest, identity: sso.Identity, errand: dict[str, Any], proven: Person | None = None
) -> HttpResponse:
    person, joined = sso.arrive(identity, invitation=errand["invitation"], proven=proven)
    return sign_in(request, person, WayIn.PROVIDER, membership=joined, then=errand["next"])
