"""The process that renews a sign-in. It reads the refused access token from standard input."""

import sys

from commonbrain_client.errors import BrainError, Problem
from commonbrain_client.signin.logins import login_lock, save_login, saved_login
from commonbrain_client.signin.tokens import with_new_tokens


def refresh(refused: str) -> None:
    with login_lock():
        login = saved_login()
        if not login or login.token != refused or not login.refresh_token:
            return
        try:
            save_login(with_new_tokens(login, grant_type="refresh_token", refresh_token=login.refresh_token))
        except Problem as problem:
            if problem.code not in ("invalid_grant", "invalid_client"):
                raise
            save_login(login._replace(refresh_token=""))


if __name__ == "__main__":
    try:
        refresh(sys.stdin.read())
    except (BrainError, OSError) as error:
        print(error)
        sys.exit(1)
