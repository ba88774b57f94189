"""What a client calls: discovery, registration, tokens and revocation."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.core import ratelimit
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from oauth2_provider.generators import generate_client_secret
from oauth2_provider.models import Application
from oauth2_provider.views import RevokeTokenView, TokenView

from accounts.oauth.cleanup import end_dead_connections
from accounts.oauth.clients import GRANTS, accept_metadata
from accounts.oauth.resources import is_ours, resource_at
from accounts.oauth.validator import SCOPES
from accounts.web.pages import View, open_page
from foundation.links import public_link
from foundation.refusals import Invalid

SECRET_METHODS = ["client_secret_basic", "client_secret_post"]
BODY_LIMIT = 64 * 1024
# The toolkit parses parameters and looks them up as they come.
UNREADABLE = (ValueError, DataError)


def endpoint(method: str) -> Callable[[View], View]:
    """These use no cookie, so a client that runs in a browser may call them from anywhere."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @open_page(method, "OPTIONS")
        @wraps(view)
        def answer(request: HttpRequest) -> HttpResponse:
            if len(request.body) > BODY_LIMIT:
                return _error("invalid_request", f"The body is over {BODY_LIMIT // 1024} KB.", 413)
            try:
                response = HttpResponse(status=204) if request.method == "OPTIONS" else view(request)
            except UNREADABLE:
                response = _error("invalid_request", "A parameter is badly encoded, or holds a NUL character.")
            response["Access-Control-Allow-Origin"] = "*"
            response["Access-Control-Allow-Headers"] = "Authorization, Content-Type, MCP-Protocol-Version"
            return response

        return answer

    return decorate


@endpoint("GET")
def resource_metadata(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {
            "resource": resource_at(request.get_host()),
            "resource_name": "Commonbrain",
            "authorization_servers": [settings.PUBLIC_URL],
            "scopes_supported": SCOPES,
            "bearer_methods_supported": ["header"],
        }
    )


@endpoint("GET")
def server_metadata(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {
            "issuer": settings.PUBLIC_URL,
            "authorization_endpoint": public_link("oauth_authorize"),
            "token_endpoint": public_link("oauth_token"),
            "registration_endpoint": public_link("oauth_register"),
            "revocation_endpoint": public_link("oauth_revoke"),
            "scopes_supported": [*SCOPES, "offline_access"],
            "response_types_supported": ["code"],
            "grant_types_supported": GRANTS,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": ["none", *SECRET_METHODS],
            "revocation_endpoint_auth_methods_supported": ["none", *SECRET_METHODS],
            "client_id_metadata_document_supported": True,
            "authorization_response_iss_parameter_supported": True,
        }
    )


@endpoint("POST")
def register(request: HttpRequest) -> HttpResponse:
    if not ratelimit.consume(request, action="register_client"):
        response = _error("temporarily_unavailable", "Too many registrations from this address. Wait a minute.", 429)
        response["Retry-After"] = 60
        return response
    try:
        return JsonResponse(_register(json.loads(request.body)), status=201)
    except (ValueError, RecursionError):
        return _error("invalid_client_metadata", "The body is not JSON.")
    except Invalid as refusal:
        return _error(
            "invalid_redirect_uri" if refusal.field == "redirect_uris" else "invalid_client_metadata", refusal.message
        )


@endpoint("POST")
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in GRANTS:
        return _error("unsupported_grant_type", f"Send a form whose grant_type is one of: {', '.join(GRANTS)}.")
    if not all(map(is_ours, request.POST.getlist("resource"))):
        return _error("invalid_target", "This server gives tokens for itself alone.")
    with transaction.atomic():
        return TokenView.as_view()(request)


@endpoint("POST")
def revoke(request: HttpRequest) -> HttpResponse:
    response = RevokeTokenView.as_view()(request)
    if response.status_code == 200:
        end_dead_connections()
    return response


def _register(asked: Any) -> dict[str, Any]:
    metadata = accept_metadata(asked)
    method = asked.get("token_endpoint_auth_method")
    secret = generate_client_secret() if method in SECRET_METHODS else ""
    client = Application(
        name=metadata["client_name"],
        redirect_uris=" ".join(metadata["redirect_uris"]),
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        client_type=Application.CLIENT_CONFIDENTIAL if secret else Application.CLIENT_PUBLIC,
        client_secret=secret,
        hash_client_secret=bool(secret),
        registration_source=Application.RegistrationSource.DCR,
    )
    try:
        client.full_clean()
    except ValidationError as error:
        raise Invalid("redirect_uris", " ".join(error.messages)) from None
    client.save()
    metadata |= {"client_id": client.client_id, "token_endpoint_auth_method": method if secret else "none"}
    return metadata | ({"client_secret": secret, "client_secret_expires_at": 0} if secret else {})


def _error(code: str, description: str, status: int = 400) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": description}, status=status)
