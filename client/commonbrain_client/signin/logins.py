"""The one saved sign-in, and the environment variables that override it."""

import json
import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from commonbrain_client.client import Client
from commonbrain_client.errors import BrainError, NotSignedIn
from commonbrain_client.files import config_folder, read_text, write_text
from commonbrain_client.transport import server_address

URL_VARIABLE, TOKEN_VARIABLE = "COMMONBRAIN_URL", "COMMONBRAIN_TOKEN"


class Login(NamedTuple):
    """All but the first two are empty for an API token."""

    url: str
    token: str
    refresh_token: str = ""
    client_id: str = ""
    token_endpoint: str = ""
    revocation_endpoint: str = ""


def signed_in() -> Client:
    """A client that acts as the `brain` command does."""
    login = current_login()
    return Client(login.url, login.token, renew=(lambda token: _renew(login.url, token)) if login.client_id else None)


def current_login() -> Login:
    url, token = os.environ.get(URL_VARIABLE), os.environ.get(TOKEN_VARIABLE)
    login = saved_login()
    url = server_address(url) if url else login and login.url
    if url and token:
        return Login(url, token)
    if login and login.url == url:
        return login
    raise NotSignedIn(f"Run `brain login {url or 'URL'}`, or set {URL_VARIABLE} and {TOKEN_VARIABLE}.")


def saved_login() -> Login | None:
    try:
        return Login(**json.loads(read_text(_path()) or ""))
    except (ValueError, TypeError):
        return None


def save_login(login: Login | None) -> None:
    """The caller holds `login_lock`."""
    if login:
        write_text(_path(), json.dumps(login._asdict(), indent=2))
    else:
        _path().unlink(missing_ok=True)


def login_lock() -> AbstractContextManager[object]:
    from filelock import FileLock  # slow to import, and the hook never takes the lock itself

    config_folder().mkdir(parents=True, exist_ok=True)
    return FileLock(config_folder() / "login.lock")


def _path() -> Path:
    return config_folder() / "login.json"


def _renew(url: str, refused: str) -> str:
    """A refresh token works once. A process of its own spends it, to save the next one even if this one is ended."""
    from commonbrain_client.children import start_child

    login = saved_login()
    if login and login.token == refused and login.refresh_token:
        child = start_child("commonbrain_client.signin.refreshing")
        complaint, _ = child.communicate(refused.encode())
        if child.returncode:
            raise BrainError(f"The sign-in could not be renewed. {complaint.decode(errors='replace').strip()}")
        login = saved_login()
    if not login or login.url != url or login.token == refused:
        raise NotSignedIn(f"The sign-in has ended. Run `brain login {url}`.")
    return login.token
