"""Ties the toolkit's codes and tokens to a Connection, without which they open nothing."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from oauth2_provider.models import RefreshToken
from oauth2_provider.oauth2_validators import OAuth2Validator

from accounts.actions.connections import connect
from accounts.models import Connection, Scope
from accounts.tokens import ACCESS_PREFIX, REFRESH_PREFIX, digest_of, new_secret

SCOPES = [Scope.READ.value, Scope.PROPOSE.value]
# Two processes of one client may refresh at once. Later than this, a used token means that it was stolen.
INNOCENT_REUSE = timedelta(minutes=1)


def new_access_token(request: Any) -> str:
    return new_secret(ACCESS_PREFIX)


def new_refresh_token(request: Any) -> str:
    return new_secret(REFRESH_PREFIX)


class Validator(OAuth2Validator):
    """The token view runs in one transaction, so the locks taken here let each code and token be used once."""

    def validate_scopes(
        self, client_id: str, scopes: list[str], client: Any, request: Any, *args: Any, **kwargs: Any
    ) -> bool:
        """Clients ask for all kinds of scopes. They get ours, and just `read` if that is all of ours they name."""
        request.scopes = [Scope.READ.value] if set(scopes) & set(SCOPES) == {Scope.READ} else list(SCOPES)
        request.scopes += ["offline_access"] * ("offline_access" in scopes)
        return True

    def save_authorization_code(
        self, client_id: str, code: dict[str, str], request: Any, *args: Any, **kwargs: Any
    ) -> None:
        scope = Scope.PROPOSE if Scope.PROPOSE in request.scopes else Scope.READ
        connect(
            request.actor, kind=Connection.Kind.OAUTH, agent_name=request.client.name, scope=scope, secret=code["code"]
        )
        super().save_authorization_code(client_id, code, request, *args, **kwargs)

    def validate_code(self, client_id: str, code: str, client: Any, request: Any, *args: Any, **kwargs: Any) -> bool:
        request.connection = _locked(digest=digest_of(code), token_family=None)
        return bool(request.connection) and super().validate_code(client_id, code, client, request, *args, **kwargs)

    def validate_refresh_token(self, refresh_token: str, client: Any, request: Any, *args: Any, **kwargs: Any) -> bool:
        token = RefreshToken.objects.filter(token_checksum=digest_of(refresh_token)).first()
        if token is None or _locked(token_family=token.token_family) is None:
            return False
        token.refresh_from_db()
        if token.revoked and token.revoked > timezone.now() - INNOCENT_REUSE:
            return False
        return super().validate_refresh_token(refresh_token, client, request, *args, **kwargs)

    def save_bearer_token(self, token: dict[str, Any], request: Any, *args: Any, **kwargs: Any) -> None:
        super().save_bearer_token(token, request, *args, **kwargs)
        if request.grant_type == "authorization_code":
            issued = RefreshToken.objects.get(token_checksum=digest_of(token["refresh_token"]))
            request.connection.token_family = issued.token_family
            request.connection.save(update_fields=["token_family"])


def _locked(**lookup: Any) -> Connection | None:
    live = Connection.objects.filter(kind=Connection.Kind.OAUTH, membership__person__is_active=True, **lookup)
    return live.select_for_update(of=["self"]).first()
