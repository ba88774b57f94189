"""What a bearer token looks like, and whose it is."""

import hashlib
from typing import Any

from django.db.models.functions import Now
from django.utils.crypto import get_random_string

from accounts.actors import Actor
from accounts.models import Connection
from accounts.rates import spend
from accounts.usage import note_call
from foundation.sql import fetch_prepared

API_PREFIX, ACCESS_PREFIX, REFRESH_PREFIX = "cb_", "cba_", "cbr_"

_HOLDER = """
    SELECT m.team_id, m.person_id, m.role, {scope}, c.agent_id, c.id, c.last_used_at > now() - interval '1 minute',
        ({{along}})
    FROM accounts_connection c
    JOIN accounts_membership m ON m.id = c.membership_id
    JOIN accounts_person p ON p.id = m.person_id AND p.is_active
    {found_by}
"""
_BY_API_TOKEN = _HOLDER.format(scope="c.scope", found_by="WHERE c.digest = %s AND c.kind = 'token'")
# A refresh may ask for less than the person allowed, and never gets more.
_BY_ACCESS_TOKEN = _HOLDER.format(
    scope="CASE WHEN 'propose' = ANY(string_to_array(access.scope, ' ')) THEN c.scope ELSE 'read' END",
    found_by="""
        JOIN oauth2_provider_refreshtoken refresh ON refresh.token_family = c.token_family
        JOIN oauth2_provider_accesstoken access ON access.id = refresh.access_token_id
        WHERE access.token_checksum = %s AND access.expires > statement_timestamp()
    """,
)


def new_secret(prefix: str) -> str:
    """The prefix lets us, and secret scanners, know a token on sight."""
    return prefix + get_random_string(40)


def digest_of(secret: str) -> str:
    # The secret is random, so a fast hash is enough, and no key means that it outlives SECRET_KEY.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def bearer_token(authorization: str) -> str:
    scheme, _, secret = authorization.partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def holder_of(secret: str, *, along: str) -> tuple[Actor, Any] | None:
    """With the value of a subquery over the membership `m` and the connection `c`, which saves its caller a trip."""
    statement = _BY_ACCESS_TOKEN if secret.startswith(ACCESS_PREFIX) else _BY_API_TOKEN
    for *holder, connection_id, used_just_now, value in fetch_prepared(
        statement.format(along=along), [digest_of(secret)]
    ):
        actor = Actor(*holder)
        spend(actor, token=connection_id)
        if not used_just_now:
            Connection.objects.filter(id=connection_id).update(last_used_at=Now())
            note_call(actor)
        return actor, value
    return None
