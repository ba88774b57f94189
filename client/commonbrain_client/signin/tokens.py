"""OAuth's token and revocation endpoints."""

from commonbrain_client.signin.logins import Login
from commonbrain_client.transport import send


def mcp_address(url: str) -> str:
    return f"{url}/mcp"


def with_new_tokens(login: Login, **grant: str) -> Login:
    form = {**grant, "client_id": login.client_id, "resource": mcp_address(login.url)}
    tokens = send("POST", login.token_endpoint, form=form).body
    return login._replace(token=tokens["access_token"], refresh_token=tokens.get("refresh_token", login.refresh_token))


def revoke(login: Login) -> None:
    if login.refresh_token:
        form = {"token": login.refresh_token, "token_type_hint": "refresh_token", "client_id": login.client_id}
        send("POST", login.revocation_endpoint, form=form)
