"""What a person asks of the background model directly."""

import time

from accounts.actors import Actor
from accounts.models import Scope
from accounts.rates import COSTLY, spend
from brain.drafting.model import has_model
from brain.drafting.questions import rewrite_query
from brain.recall.status import require_operator
from brain.text.drafts import TEXT_LIMIT
from foundation.endpoints import CallFailed
from foundation.refusals import Conflict
from foundation.text.intake import Intake


def rewrite_search(actor: Actor, *, query: str) -> str:
    """For a person's own search. An agent is a model already, so its token's scope is too low."""
    actor.require_scope(Scope.ADMIN)
    spend(actor, calls=COSTLY)
    return _rewritten(Intake().line("q", query, limit=TEXT_LIMIT, required=True))


def try_model(actor: Actor) -> str:
    require_operator(actor)
    return trial_of_model()


def trial_of_model() -> str:
    started = time.monotonic()
    answer = _rewritten("wen r invoces due")
    return f"It answered in {time.monotonic() - started:.1f} s, and made “{answer}” of “wen r invoces due”."


def _rewritten(query: str) -> str:
    if not has_model():
        raise Conflict("This server has no background model. Its operator can set one.", code="no_model")
    try:
        return Intake().line("q", rewrite_query(query)[: TEXT_LIMIT // 2], limit=TEXT_LIMIT) or query
    except CallFailed as failure:
        raise Conflict(f"The background model failed. {failure}", code="model_failed") from None
