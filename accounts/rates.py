"""How fast a token and a person may call. Each web process counts for itself, so that counting costs no wait."""

import math
import threading
import time
from collections.abc import Hashable

from django.conf import settings

from accounts.actors import Actor
from foundation.refusals import TooOften

COSTLY = 100  # calls that an export, an import or a question to the background model counts as
MOST_REMEMBERED = 50_000

# By caller: when their allowance will be whole again. A minute's worth can be spent at once.
_whole_at: dict[Hashable, float] = {}
_counting = threading.Lock()


def spend(actor: Actor, *, token: Hashable = None, calls: int = 1) -> None:
    """A person has twice a token's allowance, over all their tokens and their browser."""
    calls = min(calls, settings.CALLS_PER_MINUTE)  # or under a low limit, a costly call would never fit
    limits: dict[Hashable, int] = {actor.person_id: 2 * settings.CALLS_PER_MINUTE}
    if token:
        limits[token] = settings.CALLS_PER_MINUTE
    with _counting:
        now = time.monotonic()
        then = {caller: max(_whole_at.get(caller, now), now) + 60 * calls / limit for caller, limit in limits.items()}
        if (early := max(then.values()) - now - 60) > 0:
            limit = limits[max(then, key=then.__getitem__)]
            raise TooOften(f"This is over the limit of {limit:,} calls a minute.", retry_after=math.ceil(early))
        if len(_whole_at) > MOST_REMEMBERED:
            for caller in [caller for caller, at in _whole_at.items() if at < now]:
                del _whole_at[caller]
        _whole_at.update(then)
