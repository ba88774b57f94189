"""What an API token looks like, and whose it is."""

import hashlib

from django.db.models.functions import Now
from django.utils.crypto import get_random_string

from accounts.actors import Actor
from accounts.models import ApiToken
from foundation.sql import fetch_prepared

_HOLDER = """
    SELECT m.team_id, m.person_id, m.role, t.scope, t.agent_id,
           t.last_used_at > now() - interval '1 minute'
    FROM accounts_apitoken t
    JOIN accounts_membership m ON m.id = t.membership_id
    JOIN accounts_person p ON p.id = m.person_id AND p.is_active
    WHERE t.digest = %s
"""


def new_secret() -> str:
    return "cb_" + get_random_string(40)


def digest_of(secret: str) -> str:
    # The secret is random, so a fast hash is enough, and no key means that it outlives SECRET_KEY.
    return hashlib.sha256(secret.encode()).hexdigest()


def actor_for_token(secret: str) -> Actor | None:
    digest = digest_of(secret)
    for *holder, used_just_now in fetch_prepared(_HOLDER, [digest]):
        if not used_just_now:
            ApiToken.objects.filter(digest=digest).update(last_used_at=Now())
        return Actor(*holder)
    return None
