"""What we accept of a client's description of itself, whether it registers or publishes a document."""

from typing import Any
from urllib.parse import urlsplit

from django.urls import reverse
from oauth2_provider.cimd import CIMDError, SafeMetadataFetcher

from accounts.models.people import NAME_LIMIT
from foundation.links import LOOPBACK_HOSTS
from foundation.refusals import Invalid
from foundation.text.intake import accept_name

GRANTS = ["authorization_code", "refresh_token"]
MOST_REDIRECTS = 20
REDIRECT_LIMIT = 2000


def accept_metadata(metadata: Any) -> dict[str, Any]:
    """Keeps the name and the redirects. Whatever grants a client lists, it gets the one in which a person consents."""
    if not isinstance(metadata, dict):
        raise Invalid("body", "Send a JSON object.")
    redirects, name = metadata.get("redirect_uris"), metadata.get("client_name") or "Unnamed client"
    if not isinstance(redirects, list) or not 1 <= len(redirects) <= MOST_REDIRECTS:
        raise Invalid("redirect_uris", f"Give a list of 1 to {MOST_REDIRECTS} addresses.")
    for redirect in redirects:
        _check_redirect(redirect)
    return {
        "client_name": accept_name("client_name", str(name), limit=NAME_LIMIT),
        "redirect_uris": redirects,
        "grant_types": GRANTS,
        "response_types": ["code"],
    }


def _check_redirect(redirect: Any) -> None:
    plain = isinstance(redirect, str) and redirect.isascii() and redirect.isprintable() and " " not in redirect
    try:
        address = urlsplit(redirect if plain and len(redirect) <= REDIRECT_LIMIT else "")
    except ValueError:
        address = urlsplit("")
    if not address.hostname or "@" in address.netloc or "\\" in redirect:
        raise Invalid("redirect_uris", "Each must be a whole address, with a host and no user name.")
    if address.scheme == "http" and address.hostname not in LOOPBACK_HOSTS:
        raise Invalid("redirect_uris", "Plain http is for this machine only. Use https.")


class MetadataFetcher(SafeMetadataFetcher):
    """The toolkit's fetcher keeps to public HTTPS addresses, pins the address it checked, and follows no redirect."""

    def fetch(self, client_id: str) -> tuple[dict[str, Any], int]:
        metadata, seconds = super().fetch(client_id)
        methods = [metadata.get("token_endpoint_auth_method", "none")]
        if isinstance(also := metadata.get("token_endpoint_auth_methods_supported"), list):
            methods += also
        if "none" not in methods:
            raise CIMDError("the client can't act as a public one")
        try:
            return {"client_id": metadata.get("client_id"), **accept_metadata(metadata)}, seconds
        except Invalid as refusal:
            raise CIMDError(refusal.message) from None


class OnlyAtConsent:
    """So that nobody who is not signed in can make this server fetch anything."""

    def has_permission(self, request: Any, client_id: str) -> bool:
        return urlsplit(request.uri).path == reverse("oauth_authorize")
