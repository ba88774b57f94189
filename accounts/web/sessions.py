"""Every way in ends here, so that none skips the second factor or a required provider."""

import time
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actions.people import passwords_work
from accounts.actions.sso import oidc_settings
from accounts.models import Membership, Person
from accounts.web.pages import CURRENT_TEAM, View

RECENT_SECONDS = 10 * 60
# We don't hear when the provider turns someone off, so while it is required, it is asked again after this long.
REQUIRED_PROVIDER_SECONDS = 12 * 3600
_WAY_IN, _SIGNED_IN_AT = "way_in", "signed_in_at"


class WayIn(StrEnum):
    PASSWORD = "password"
    PROVIDER = "provider"
    CONSOLE = "console"  # a link that only the server's command line prints


def sign_in(
    request: HttpRequest, person: Person, way: WayIn, *, membership: Membership | None = None, then: str | None = None
) -> HttpResponse:
    """allauth asks for the second factor, if there is one, and only then calls `note_sign_in`."""
    logout(request)
    notes = {_WAY_IN: way, CURRENT_TEAM: membership and str(membership.team_id)}
    return perform_login(request, person, redirect_url=then, signal_kwargs=notes)


def note_sign_in(request: HttpRequest, notes: dict[str, Any]) -> None:
    """allauth's own pages give no notes, and all of them go by a password."""
    request.session.update({_WAY_IN: WayIn.PASSWORD, _SIGNED_IN_AT: time.time()} | notes)


def signed_in_recently(request: HttpRequest) -> bool:
    return _age(request) < RECENT_SECONDS


def require_provider(respond: View) -> View:
    """Middleware. While the provider is required, it ends sessions that began with a password, and old ones."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not passwords_work():
            way = request.session.get(_WAY_IN, WayIn.PASSWORD)
            if (way == WayIn.PASSWORD or _age(request) > REQUIRED_PROVIDER_SECONDS) and request.user.is_authenticated:
                logout(request)
        return respond(request)

    return middleware


def _age(request: HttpRequest) -> float:
    return time.time() - request.session.get(_SIGNED_IN_AT, 0)


def by_password(view: View, *, may_look: bool = False) -> View:
    """Closes a page while the provider is required."""

    @wraps(view)
    def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if passwords_work() or (may_look and request.method in ("GET", "HEAD")):
            return view(request, **kwargs)
        return refuse_password(request)

    return page


def refuse_password(request: HttpRequest) -> HttpResponse:
    message = f"This server takes no passwords. Sign in with {oidc_settings().name}."
    return render(request, "refused.html", {"message": message}, status=403)


def limited(action: str) -> Callable[[View], View]:
    """Counts a page's POSTs against one of the limits on rate."""

    def decorate(view: View) -> View:
        @wraps(view)
        def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.method == "POST" and not ratelimit.consume(request, action=action):
                raise ImmediateHttpResponse(too_many(request))
            return view(request, **kwargs)

        return page

    return decorate


def too_many(request: HttpRequest, minutes: int = 1) -> HttpResponse:
    wait = "a minute" if minutes == 1 else f"up to {minutes} minutes"
    response = render(request, "refused.html", {"message": f"Too many tries. Wait {wait}, and try again."}, status=429)
    response["Retry-After"] = minutes * 60
    return response
