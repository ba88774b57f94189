"""The page on which a person lets a client act for them in one team."""

import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from oauth2_provider.exceptions import FatalClientError, OAuthToolkitError
from oauth2_provider.http import OAuth2ResponseRedirect
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauthlib.common import add_params_to_uri
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error, OAuth2Error

from accounts.actors import Actor
from accounts.models import Person, Scope
from accounts.oauth.endpoints import UNREADABLE
from accounts.oauth.resources import is_ours
from accounts.web.pages import memberships_of, person_page
from foundation.links import LOOPBACK_HOSTS
from foundation.refusals import NotFound, Refusal

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@person_page("GET", "POST")
def authorize(request: HttpRequest, person: Person) -> HttpResponse:
    """The form posts back to the same address, so the request is checked the same way both times."""
    toolkit = get_oauthlib_core()
    try:
        _, credentials = toolkit.validate_authorization_request(request)
    except FatalClientError as failure:
        advice = "Remove this server from the tool, and add it again."
        raise Refusal(f"This tool's request is not valid: {failure.oauthlib_error.description} {advice}") from None
    except OAuthToolkitError as failure:
        return _decline(failure.oauthlib_error.redirect_uri, failure.oauthlib_error)
    except UNREADABLE:
        raise Refusal("This tool's request can't be read.") from None
    asked, redirect = credentials["request"], credentials["redirect_uri"]
    if problem := _problem_with(request, credentials):
        return _decline(redirect, _error(*problem, asked))
    if request.method != "POST":
        return render(request, "accounts/consent.html", _description(asked, redirect))
    if "allow" not in request.POST:
        return _decline(redirect, _error("access_denied", "The person said no.", asked))

    chosen = [member for member in memberships_of(request) if str(member.team_id) == request.POST.get("team")]
    if not chosen:
        raise NotFound("team")
    credentials |= {"actor": Actor.in_person(chosen[0]), "resource": []}
    credentials.pop("nonce", None)
    credentials.pop("claims", None)  # these two are OpenID Connect's, and the toolkit would store them unchecked
    with transaction.atomic():
        address, *_ = toolkit.create_authorization_response(request, asked.scopes, credentials, allow=True)
    return _redirect(address)


def _problem_with(request: HttpRequest, credentials: dict[str, Any]) -> tuple[str, str] | None:
    if credentials.get("code_challenge_method") != "S256" or not _CHALLENGE.fullmatch(credentials["code_challenge"]):
        return "invalid_request", "Use PKCE with the method S256."
    if not all(map(is_ours, request.GET.getlist("resource"))):
        return "invalid_target", f"This server gives tokens for {settings.PUBLIC_URL}/mcp alone."
    return None


def _description(asked: Any, redirect: str) -> dict[str, Any]:
    address = urlsplit(redirect)
    return {
        "client": asked.client,
        "published_by": urlsplit(asked.client_id).hostname,
        "may_propose": Scope.PROPOSE in asked.scopes,
        "destination": f"{address.scheme}://{address.netloc}",
        "on_this_computer": address.scheme != "https" or address.hostname in LOOPBACK_HOSTS,
    }


def _error(code: str, description: str, asked: Any) -> OAuth2Error:
    return CustomOAuth2Error(code, description=description, request=asked)


def _decline(redirect: str, error: OAuth2Error) -> HttpResponse:
    return _redirect(add_params_to_uri(redirect, [*error.twotuples, ("iss", settings.PUBLIC_URL)]))


def _redirect(address: str) -> HttpResponse:
    return OAuth2ResponseRedirect(address, settings.OAUTH2_PROVIDER["ALLOWED_REDIRECT_URI_SCHEMES"])
