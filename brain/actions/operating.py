"""What the operator can do about the embedding model. It serves every team, so no team's admin can."""

from accounts.actors import Actor
from brain.embeddings.tending import REQUESTS
from brain.recall.status import require_operator
from foundation.refusals import Invalid
from foundation.waking import wake_on_commit


def steer_model(actor: Actor, *, action: str) -> None:
    require_operator(actor)
    if action not in REQUESTS:
        raise Invalid("action", f"Choose one of: {', '.join(REQUESTS)}.")
    REQUESTS[action]()
    wake_on_commit("brain.tend_model")
    wake_on_commit("brain.compute_vectors")
