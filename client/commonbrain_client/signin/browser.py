"""Signing in through the browser: OAuth 2.1 with PKCE, and a redirect to this machine."""

import base64
import hashlib
import queue
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from commonbrain_client.errors import BrainError
from commonbrain_client.signin.logins import Login
from commonbrain_client.signin.tokens import mcp_address, with_new_tokens
from commonbrain_client.transport import send

PATIENCE_MINUTES = 10
ENDPOINTS = ("authorization", "token", "registration", "revocation")


def sign_in(url: str, visit: Callable[[str], None]) -> Login:
    """`visit` gets the person to the consent page."""
    endpoints = _discover(url)
    state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
    with _listening(state) as (redirect, replies):
        client_id = _register(endpoints["registration"], redirect)
        request = {
            "response_type": "code",
            "client_id": client_id,
            "redirect_uri": redirect,
            "scope": "read propose",
            "resource": mcp_address(url),
            "state": state,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
        }
        visit(f"{endpoints['authorization']}?{urlencode(request)}")
        try:
            reply = replies.get(timeout=60 * PATIENCE_MINUTES)
        except queue.Empty:
            raise BrainError(f"The browser did not come back within {PATIENCE_MINUTES} minutes.") from None
    if "code" not in reply:
        raise BrainError(f"The sign-in was not allowed ({reply.get('error_description') or reply.get('error')}).")
    login = Login(url, "", "", client_id, endpoints["token"], endpoints["revocation"])
    return with_new_tokens(
        login, grant_type="authorization_code", code=reply["code"], redirect_uri=redirect, code_verifier=verifier
    )


def _discover(url: str) -> dict[str, str]:
    metadata = send("GET", f"{url}/.well-known/oauth-authorization-server").body
    issuer = str(metadata.get("issuer", url)).rstrip("/")
    if issuer != url:
        raise BrainError(f"This server gives its address as {issuer}. If that is right, run `brain login {issuer}`.")
    endpoints = {name: str(metadata.get(f"{name}_endpoint")) for name in ENDPOINTS}
    if not all(endpoint.startswith(f"{url}/") for endpoint in endpoints.values()):
        raise BrainError("This server offers no browser sign-in of its own. Use `brain login URL --token`.")
    return endpoints


def _register(endpoint: str, redirect: str) -> str:
    client = {
        "client_name": "brain command",
        "redirect_uris": [redirect],
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": "none",
    }
    return send("POST", endpoint, body=client).body["client_id"]


@contextmanager
def _listening(state: str) -> Iterator[tuple[str, queue.Queue[dict[str, str]]]]:
    replies: queue.Queue[dict[str, str]] = queue.Queue()

    class Callback(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            reply = dict(parse_qsl(urlsplit(self.path).query))
            if reply.get("state") != state:
                self.send_error(404)
                return
            page = b"You can close this tab and go back to the terminal."
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.send_header("Content-Length", str(len(page)))
            self.end_headers()
            self.wfile.write(page)
            replies.put(reply)

        def log_message(self, format: str, *args: object) -> None:
            """The request line holds the code."""

    # Threads, because a browser may open a spare connection and send nothing on it.
    with ThreadingHTTPServer(("127.0.0.1", 0), Callback) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/callback", replies
        finally:
            server.shutdown()
