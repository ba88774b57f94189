"""What a capture's receipt may say of each finding."""

from accounts.actors import Actor
from brain.models import Finding, State
from brain.recall.captures import words_of
from brain.recall.spaces import Access


def words_shown(actor: Actor, access: Access, finding: Finding) -> str:
    """A repeat keeps no words, so it takes the first one's, if the actor could read those anyway."""
    fact = finding.fact
    if fact is None or finding.outcome == "pending":
        return words_of(finding)
    if finding.outcome == "already_known" and fact.state == State.KNOWN and fact.space_id in access.by_key:
        return fact.text
    source = getattr(fact, "source", None)
    is_own = source and source.person_id == actor.person_id and not source.batch_id
    return fact.as_proposed.text if is_own else ""
