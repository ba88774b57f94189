"""Single sign-on, the second factor, and limits on rate. docs/signing-in.md explains them."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_PREFIX = "COMMONBRAIN_OIDC_"

# "ip" may be a whole office. "key" is one account, for which wrong passwords and wrong codes count apart.
RATE_LIMITS = {
    "login": "120/m/ip",
    "login_failed": "60/m/ip,10/10m/key",
    "signup": "60/m/ip",
    "reset_password": "20/m/ip,5/m/key",
    "reset_password_from_key": "20/m/ip",
    "change_password": "5/m/user",
    "register_client": "60/m/ip",
}

SILENCED_CHECKS = [
    # The redirect to HTTPS is the proxy's. We only hear plain HTTP: from it, and from probes and tools on loopback.
    "security.W008",
    # HSTS is on for our host. Its subdomains, and browsers' preload list, are for the domain's owner to pledge.
    "security.W005",
    "security.W021",
    # Command-line clients need http://127.0.0.1 as a redirect. accounts.oauth.clients refuses http to any other host.
    "oauth2_provider.W008",
]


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


def _domain_and_team(pair: str) -> tuple[str, str]:
    if found := re.fullmatch(r"([\w.-]+)=([\w-]+)", pair, re.ASCII):
        return found[1].lower(), found[2]
    raise _wrong("DOMAINS", "like example.com=TEAM_SLUG, with commas between several")


def _wrong(name: str, wanted: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{_PREFIX}{name} must be {wanted}.")
