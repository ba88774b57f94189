"""What the operator can do about the embedding model. It serves every team, so no team's admin can."""

from accounts.actors import Actor
from brain.embeddings.tending import REQUESTS
from brain.recall.status import is_operator
from foundation.refusals import Forbidden, Invalid
from foundation.waking import wake_on_commit


def steer_model(actor: Actor, *, action: str) -> None:
    if not is_operator(actor):
        raise Forbidden("Only the person who runs this server can do this.")
    if action not in REQUESTS:
        raise Invalid("action", f"Choose one of: {', '.join(REQUESTS)}.")
    REQUESTS[action]()
    wake_on_commit("brain.tend_model")
    wake_on_commit("brain.compute_vectors")
