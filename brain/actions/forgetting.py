"""Taking facts out of the memory, putting them back, and erasing them for good."""

from uuid import UUID

from accounts.actors import Actor
from brain.actions.changes import Saved, Writer, in_batches, writing
from brain.actions.twins import refuse_rewording_into_twin
from brain.actions.versions import require_as_seen
from brain.models import Fact, State
from brain.recall.chats import origin
from brain.recall.proposals import kept_fact
from foundation.refusals import Conflict, NotFound


def forget_fact(actor: Actor, fact_id: UUID, *, version: int | None = None) -> Fact:
    with writing(actor) as writer:
        fact = kept_fact(actor, fact_id)
        if version is None and fact.state != State.KNOWN:
            raise NotFound("fact")
        require_as_seen(fact, state=State.KNOWN, version=fact.version if version is None else version)
        writer.retire([fact])
    return fact


def forget_from(actor: Actor, *, shown: int | None = None, **one: UUID) -> int:
    """Forgets all that came from one `chat`, `person` or `agent`, and says how many that was."""
    facts = origin(actor, **one).facts
    keys = list(facts.values_list("id", flat=True))
    if shown not in (None, len(keys)):
        raise Conflict(f"There are now {len(keys):,} such facts, not {shown:,}. Look again.", code="stale_version")
    return in_batches(actor, facts, Writer.retire, keys=keys)


def restore_fact(actor: Actor, fact_id: UUID, *, version: int, to: int | None = None) -> Saved:
    """Makes a fact known again, as it last was or as version `to` was. Restoring adds a version and removes none."""
    with writing(actor) as writer:
        fact = kept_fact(actor, fact_id)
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
    with writing(actor) as writer:
        fact = kept_fact(actor, fact_id)
        require_as_seen(fact, version=version)
        writer.erase([fact])
