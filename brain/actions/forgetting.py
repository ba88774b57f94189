"""Taking facts out of the memory, putting them back, and erasing them for good."""

from uuid import UUID

from accounts.actors import Actor
from brain.actions.changes import Saved, writing
from brain.actions.twins import refuse_rewording_into_twin
from brain.actions.versions import require_as_seen
from brain.models import Fact, State
from brain.recall.chats import origin
from brain.recall.facts import known_fact
from brain.recall.proposals import fact_under_review
from foundation.refusals import Conflict, NotFound

BATCH = 1000


def forget_fact(actor: Actor, fact_id: UUID, *, version: int | None = None) -> Fact:
    actor.require_admin()
    with writing(actor) as writer:
        fact = known_fact(actor, fact_id) if version is None else fact_under_review(actor, fact_id)
        require_as_seen(fact, state=State.KNOWN, version=fact.version if version is None else version)
        writer.retire([fact])
    return fact


def forget_from(actor: Actor, **one: UUID) -> int:
    """Forgets all that came from one `chat`, `person` or `agent`, and says how many that was."""
    keys = list(origin(actor, **one).facts.values_list("id", flat=True))
    forgotten = 0
    for start in range(0, len(keys), BATCH):
        with writing(actor) as writer:
            facts = list(Fact.objects.filter(id__in=keys[start : start + BATCH], state=State.KNOWN))
            writer.retire(facts)
        forgotten += len(facts)
    return forgotten


def restore_fact(actor: Actor, fact_id: UUID, *, version: int, to: int | None = None) -> Saved:
    """Makes a fact known again, as it last was or as version `to` was. Restoring adds a version and removes none."""
    actor.require_admin()
    with writing(actor) as writer:
        fact = fact_under_review(actor, fact_id)
        require_as_seen(fact, version=version)
        if fact.state in (State.WAITING, State.WITHDRAWN):
            raise Conflict(f"This is {fact.state}, so there is nothing to restore.", code="stale_version")
        earlier = fact.versions.filter(number=version if to is None else to).first()
        if earlier is None:
            raise NotFound("version")
        refuse_rewording_into_twin(fact, earlier.draft)
        if fact.state != State.KNOWN or earlier.draft != fact.draft:
            action = "fact.restored" if fact.state == State.KNOWN else "fact.brought_back"
            writer.change(fact, state=State.KNOWN, action=action, draft=earlier.draft, keep_standing=True)
    return Saved(fact, [])


def erase_fact(actor: Actor, fact_id: UUID, *, version: int) -> None:
    """Nothing of its text is left, not even a fingerprint, so it can be proposed again as new."""
    actor.require_admin()
    with writing(actor) as writer:
        fact = fact_under_review(actor, fact_id)
        require_as_seen(fact, version=version)
        writer.erase(fact)
