"""OpenID Connect, as allauth speaks it, with stricter checks. It ends in an Identity, and signs nobody in."""

import logging
from typing import Any

from allauth.socialaccount.internal import statekit
from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.http import HttpRequest, HttpResponse
from requests import RequestException

from accounts.actions.people import accept_email
from accounts.actions.sso import Identity, oidc_settings
from foundation.links import public_link
from foundation.refusals import Forbidden, Refusal

logger = logging.getLogger(__name__)

_ID = "oidc"
# allauth takes the provider's JSON as it comes, so an odd answer breaks it in any of these ways.
_FAILURES = (OAuth2Error, RequestException, LookupError, TypeError, ValueError)


class ProviderFailed(Refusal):
    status = 502


class _Protocol(OpenIDConnectOAuth2Adapter):
    def get_provider(self) -> "_Provider":
        return _Provider(self.request)

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return public_link("sso_callback")


class _Provider(OpenIDConnectProvider):
    oauth2_adapter_class = _Protocol

    def __init__(self, request: HttpRequest) -> None:
        oidc = oidc_settings()
        choices = {
            "server_url": oidc.issuer.rstrip("/"),
            "oauth_pkce_enabled": True,
            # Tokens must name the issuer that the operator set, whatever the discovery document says.
            "openid_configuration_overrides": {"issuer": oidc.issuer},
        }
        client = {"client_id": oidc.client_id, "secret": oidc.client_secret}
        super().__init__(request, SocialApp(provider=self.id, provider_id=_ID, settings=choices, **client))


def send_to_provider(request: HttpRequest, errand: dict[str, Any]) -> HttpResponse:
    """The errand waits in the session, and comes back from `hear_from_provider`."""
    provider = _Provider(request)
    try:
        return provider.redirect(request, "login", data=errand)
    except _FAILURES as error:
        raise _failed(error) from None


def hear_from_provider(request: HttpRequest) -> tuple[Identity, dict[str, Any]]:
    provider = _Provider(request)
    state = statekit.unstash_state(request, provider_id=_ID, state_id=request.GET.get("state", ""))
    if state is None:
        raise Forbidden("This sign-in has expired, or did not start in this browser. Start again.")
    if "code" not in request.GET:
        raise Forbidden(f"You were not signed in by {oidc_settings().name}.")
    try:
        claims = _claims(request, provider, state["pkce_code_verifier"])
    except _FAILURES as error:
        raise _failed(error) from None
    if claims.get("email_verified") not in (True, "true"):
        raise Forbidden(f"Your e-mail address is not verified by {oidc_settings().name}. Verify it there first.")
    return Identity(claims["sub"], accept_email(str(claims.get("email"))), str(claims.get("name") or "")), state["data"]


def _claims(request: HttpRequest, provider: _Provider, verifier: str) -> dict[str, Any]:
    protocol = provider.get_oauth2_adapter(request)
    # Asked of the client, since the adapter skips the signature of a token that it fetched itself.
    tokens = protocol.get_client(request, provider.app).get_access_token(request.GET["code"], verifier)
    claims = protocol._decode_id_token(provider.app, tokens["id_token"])
    if not claims["sub"]:
        raise ValueError("The ID token has no subject.")
    if "email_verified" in claims:
        return claims
    details = protocol._fetch_user_info(tokens["access_token"])  # some providers give the address only there
    if details["sub"] != claims["sub"]:
        raise ValueError("The user info is of another subject than the ID token.")
    return details


def _failed(error: Exception) -> ProviderFailed:
    logger.warning("Single sign-on failed: %.300r", error.__cause__ or error)
    return ProviderFailed(f"Signing in with {oidc_settings().name} failed. This server's log says why.")
