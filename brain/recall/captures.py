"""Reads of captures, which are for their person alone."""

from uuid import UUID

from django.db.models import F, Func, Prefetch, QuerySet, TextField, Value

from accounts.actors import Actor
from accounts.models import Scope
from brain.models import Capture, Finding, Preferences, State
from brain.recall.search import accept_query
from brain.recall.spaces import Access
from foundation.refusals import NotFound


def capture_is_on(actor: Actor) -> bool:
    return Preferences.objects.filter(team=actor.team_id, captures=True).exists()


def own_captures(actor: Actor) -> QuerySet[Capture]:
    """Receipts. An agent sees only those that it sent, and no transcript."""
    actor.require_scope(Scope.PROPOSE)
    own = Capture.objects.filter(team=actor.team_id, membership__person=actor.person_id)
    if actor.scope != Scope.ADMIN:
        own = own.filter(agent=actor.agent_id)
    findings = Finding.objects.order_by("id").select_related("fact__source").prefetch_related("fact__versions")
    return (
        own.defer("turns")
        .select_related("agent", "chat")
        .prefetch_related(Prefetch("findings", findings))
        .order_by("-id")
    )


def captures_saying(actor: Actor, *, query: str = "") -> QuerySet[Capture]:
    """Those whose transcripts hold every word of the query."""
    found = own_captures(actor)
    if words := accept_query(query).split()[:20]:
        actor.require_scope(Scope.ADMIN)
        found = found.alias(said=Func(F("turns"), Value(" "), function="array_to_string", output_field=TextField()))
        for word in words:
            found = found.filter(said__icontains=word)
    return found


def own_capture(actor: Actor, capture_id: UUID) -> Capture:
    if found := own_captures(actor).filter(uuid=capture_id).first():
        return found
    raise NotFound("capture")


def transcript_of(actor: Actor, capture_id: UUID) -> list[tuple[str, str]]:
    actor.require_scope(Scope.ADMIN)
    return [(role, said) for role, _, said in (turn.partition(": ") for turn in own_capture(actor, capture_id).turns)]


def words_shown(actor: Actor, access: Access, finding: Finding) -> str:
    """A repeat keeps no words, so it takes the first one's, if the actor could read those anyway."""
    fact = finding.fact
    if fact is None:
        return finding.text
    if finding.outcome == "pending":
        return fact.as_proposed.text
    if finding.outcome == "already_known" and fact.state == State.KNOWN and fact.space_id in access.by_key:
        return fact.text
    source = getattr(fact, "source", None)
    is_own = source and source.person_id == actor.person_id and not source.batch_id
    return fact.as_proposed.text if is_own else ""
