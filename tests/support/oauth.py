"""An OAuth client, on Django's test client."""

import base64
import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

CALLBACK = "http://127.0.0.1:7777/callback"
VERIFIER = "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")


def register(**metadata):
    metadata = {
        "client_name": "Some Tool",
        "redirect_uris": [CALLBACK],
        "token_endpoint_auth_method": "none",
    } | metadata
    return Client().post("/oauth/register", metadata, content_type="application/json")


def consent_address(client_id, **changes):
    query = {"client_id": client_id, "response_type": "code", "redirect_uri": CALLBACK, "state": "s"}
    query |= {"code_challenge": CHALLENGE, "code_challenge_method": "S256"} | changes
    return "/oauth/authorize?" + urlencode({name: value for name, value in query.items() if value is not None})


def sent_back(response):
    return dict(parse_qsl(urlsplit(response.url).query))


def allow(someone, client_id, team=None, **changes):
    return someone.browser.post(consent_address(client_id, **changes), {"allow": "", "team": (team or someone.team).id})


def form_post(path, **fields):
    return Client().post(path, urlencode(fields), content_type="application/x-www-form-urlencoded")


def redeem(client_id, code, **changes):
    fields = {"client_id": client_id, "code": code, "code_verifier": VERIFIER, "redirect_uri": CALLBACK} | changes
    return form_post("/oauth/token", grant_type="authorization_code", **fields)


def refresh(tokens, **more):
    fields = {"client_id": tokens["client_id"], "refresh_token": tokens["refresh_token"]}
    return form_post("/oauth/token", grant_type="refresh_token", **fields, **more)


def sign_in(someone, client_id=None, **changes):
    client_id = client_id or register().json()["client_id"]
    code = sent_back(allow(someone, client_id, **changes))["code"]
    return redeem(client_id, code).json() | {"client_id": client_id}
