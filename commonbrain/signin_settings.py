"""Single sign-on, which docs/signing-in.md explains, and OAuth for connectors."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_PREFIX = "COMMONBRAIN_OIDC_"


class Oidc(NamedTuple):
    issuer: str
    client_id: str
    client_secret: str
    name: str
    domains: dict[str, str]  # each with the slug of the team that admits it
    is_required: bool


def read_oidc(env: environ.Env) -> Oidc | None:
    given = {name.removeprefix(_PREFIX): text.strip() for name, text in env.ENVIRON.items() if name.startswith(_PREFIX)}
    required = given.pop("REQUIRED", "").lower()
    if required not in ("", "true", "false", "1", "0"):  # a slip must not leave passwords working
        raise _wrong("REQUIRED", "true or false")
    is_required = required in ("true", "1")
    if not (is_required or any(given.values())):
        return None
    issuer = urlsplit(given.get("ISSUER", ""))
    is_local = issuer.scheme == "http" and issuer.hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local or (issuer.scheme == "https" and issuer.hostname)) or "/.well-known/" in issuer.path:
        raise _wrong("ISSUER", "the provider's issuer, such as https://id.example.com")
    if not given.get("CLIENT_ID"):
        raise _wrong("CLIENT_ID", "the id that the provider gave this server")
    return Oidc(
        issuer=given["ISSUER"],
        client_id=given["CLIENT_ID"],
        client_secret=given.get("CLIENT_SECRET", ""),
        name=given.get("NAME") or "single sign-on",
        domains=dict(map(_domain_and_team, given.get("DOMAINS", "").replace(",", " ").split())),
        is_required=is_required,
    )


def oauth_provider(*, issuer: str) -> dict[str, Any]:
    return {
        "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.validator.Validator",
        "ACCESS_TOKEN_GENERATOR": "accounts.oauth.validator.new_access_token",
        "REFRESH_TOKEN_GENERATOR": "accounts.oauth.validator.new_refresh_token",
        "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
        "REFRESH_TOKEN_EXPIRE_SECONDS": 90 * 24 * 3600,
        "REFRESH_TOKEN_REUSE_PROTECTION": True,
        "SCOPES": {"read": "Read", "propose": "Propose"},
        "OIDC_ISS_ENDPOINT": issuer,
        "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders", "windsurf", "zed"],
        "ALLOW_LOCALHOST_LOOPBACK": True,
        "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
        "CIMD_ENABLED": True,
        "CIMD_METADATA_FETCHER": "accounts.oauth.clients.MetadataFetcher",
        "CIMD_REGISTRATION_PERMISSION_CLASSES": ["accounts.oauth.clients.OnlyAtConsent"],
        "CIMD_MAX_CONCURRENT_FETCHES": 2,
        **{
            f"COMPLIANT_BCP_RFC9700_{rule}": True
            for rule in ("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "AUTHZ_RESPONSE_ISS", "TOKEN_STORAGE")
        },
    }


def _domain_and_team(pair: str) -> tuple[str, str]:
    if found := re.fullmatch(r"([\w.-]+)=([\w-]+)", pair, re.ASCII):
        return found[1].lower(), found[2]
    raise _wrong("DOMAINS", "like example.com=TEAM_SLUG, with commas between several")


def _wrong(name: str, wanted: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{_PREFIX}{name} must be {wanted}.")
