import getpass
import os
import sys
import threading
import webbrowser
from argparse import Namespace

from commonbrain_client.client import Client
from commonbrain_client.errors import BrainError, NotSignedIn
from commonbrain_client.shapes import Me
from commonbrain_client.signin.browser import sign_in
from commonbrain_client.signin.logins import TOKEN_VARIABLE, Login, login_lock, save_login, saved_login, signed_in
from commonbrain_client.signin.tokens import revoke
from commonbrain_client.terminal import note, say, show
from commonbrain_client.transport import is_loopback, server_address


def login(options: Namespace) -> None:
    url = server_address(options.url)
    if url.startswith("http:") and not is_loopback(url):
        note("This address is not HTTPS, so others on the network can read your token.")
    if options.token:
        new = Login(url, (getpass.getpass("API token: ") if sys.stdin.isatty() else sys.stdin.readline()).strip())
    else:
        new = sign_in(url, lambda address: _visit(address, open_browser=not options.no_browser))
    me = Client(url, new.token).me()
    _replace_login(new)
    say(_identity(url, me))
    if os.environ.get(TOKEN_VARIABLE):
        note(f"{TOKEN_VARIABLE} is set, and is used instead for as long as it is.")


def logout(options: Namespace) -> None:
    old = _replace_login(None)
    say(f"Signed out of {old.url}." if old else "You were not signed in.")
    if old and not old.client_id:
        note("The API token itself works until it is revoked on the server.")


def whoami(options: Namespace) -> None:
    client = signed_in()
    me = client.me()
    show(me, [_identity(client.url, me)], as_json=options.json)


def headers(options: Namespace) -> None:
    client = signed_in()
    if client.url != server_address(options.url):
        raise NotSignedIn(f"You are signed in to another server. Run `brain login {options.url}`.")
    require_agent_scope(client)
    show({"Authorization": f"Bearer {client.token}"}, [], as_json=True)


def require_agent_scope(client: Client) -> None:
    if client.me()["scope"] == "admin":
        raise BrainError(
            "This token has the admin scope, with which an agent could approve its own proposals. "
            f"Run `brain login {client.url}`, or use a token with the propose scope."
        )


def _visit(address: str, *, open_browser: bool) -> None:
    note("To sign in, visit this address in a browser on this machine:", address)
    if open_browser:
        # With some browsers, `open` returns only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _replace_login(new: Login | None) -> Login | None:
    with login_lock():
        old = saved_login()
        save_login(new)
    try:
        if old:
            revoke(old)
    except BrainError as error:
        note(f"The earlier sign-in is gone from this machine, but disconnect it on the server too. {error}")
    return old


def _identity(url: str, me: Me) -> str:
    return f"Signed in to {me['team']['name']} at {url} as {me['email']} ({me['role']}), with the {me['scope']} scope."
