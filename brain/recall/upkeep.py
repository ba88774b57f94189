"""Finds what upkeep could propose, and reads what it has."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import Count, F, Max, Q, QuerySet, TextField
from django.db.models.functions import Concat
from django.utils import timezone

from accounts.actors import Actor
from brain.models import Change, Fact, State, Upkeep
from brain.recall.filters import known_facts_in
from brain.recall.similar import Similar, similar_facts, suggested_topic
from brain.recall.spaces import Access, Spaces, keys_of
from brain.text.drafts import DEFAULT_TOPIC, Kind
from brain.text.fingerprints import fold_case
from brain.text.relations import Relation, plainly_conflict
from foundation.refusals import NotFound

# Higher than for a card's hints: nobody asked, so a false alarm costs more.
ALIKE, SAME_SUBJECT = 0.75, 0.5
FEWEST_TO_SUMMARISE, MOST_TOPICS = 8, 20
_KINDS = {Relation.SAME: Change.Kind.DUPLICATE, Relation.CONFLICT: Change.Kind.CONFLICT}


def shared_spaces(access: Access) -> Spaces:
    return tuple(space for space in access.visible if not space.is_personal)


def plain_facts(access: Access) -> QuerySet[Fact]:
    return known_facts_in(shared_spaces(access)).filter(kind=Kind.FACT).order_by("id")


def changes_for(access: Access, facts: Sequence[Fact]) -> list[Change]:
    """Unsaved, and none that has been proposed before."""
    found: dict[tuple[int, str], Change] = {}
    for space in shared_spaces(access):
        if here := [fact for fact in facts if fact.space_id == space.key]:
            texts, ids = [fact.text for fact in here], [fact.uuid for fact in here]
            nearby = similar_facts(access, space, texts, under_review=False, own_ids=ids)
            telling = [other.id for others in nearby for other in others if other.relation in _KINDS]
            rows = plain_facts(access).filter(space=space.key).in_bulk(telling, field_name="uuid")
            for fact, others in zip(here, nearby, strict=True):
                found |= {(change.fact.id, change.wordings): change for change in _changes(fact, others, rows)}
    before = Change.objects.filter(fact__in=[key for key, _ in found]).values_list("fact", "wordings")
    return [found[key] for key in sorted(found.keys() - set(before))]


def _changes(fact: Fact, others: list[Similar], rows: dict[UUID, Fact]) -> Iterator[Change]:
    telling = (other for other in others if other.id in rows and _is_worth_asking(fact, other))
    if closest := max(telling, key=lambda other: other.similarity, default=None):
        older, newer = sorted([fact, rows[closest.id]], key=lambda each: each.id)
        wordings = newer.fingerprint + older.fingerprint
        yield Change(team_id=fact.team_id, kind=_KINDS[closest.relation], fact=newer, other=older, wordings=wordings)
    elif fact.topic_key == fold_case(DEFAULT_TOPIC):
        topic = suggested_topic(fact.draft, [other for other in others if other.similarity >= SAME_SUBJECT])
        if topic:
            yield Change(
                team_id=fact.team_id, kind=Change.Kind.REFILE, fact=fact, topic=topic, wordings=fact.fingerprint
            )


def _is_worth_asking(fact: Fact, other: Similar) -> bool:
    if other.relation not in _KINDS or other.similarity < ALIKE:
        return False
    return other.relation == Relation.SAME or plainly_conflict(fact.text, other.text)


def topics_to_draft_for(access: Access) -> list[tuple[int, str]]:
    """By space: the largest topics that have changed since their last summary, whatever became of that."""
    grouped = plain_facts(access).exclude(topic_key=fold_case(DEFAULT_TOPIC)).values_list("space", "topic_key")
    large = grouped.annotate(size=Count("id"), changed=Max("updated_at")).filter(size__gte=FEWEST_TO_SUMMARISE)
    summaries = Fact.objects.filter(space__in=keys_of(shared_spaces(access)), kind=Kind.SUMMARY)
    drafted = {
        (space, topic): timezone.now() if state == State.WAITING else at
        for space, topic, state, at in summaries.order_by("updated_at").values_list(
            "space", "topic_key", "state", "updated_at"
        )
    }
    due = [row[:2] for row in large.order_by("-size", "topic_key") if row[3] >= drafted.get(row[:2], row[3])]
    return due[:MOST_TOPICS]


def live_changes(team_id: UUID) -> QuerySet[Change]:
    """Those that wait, and whose facts still stand as they did."""
    alone = Q(other=None, fact__topic_key=fold_case(DEFAULT_TOPIC))
    paired = Q(other__state=State.KNOWN, other__space=F("fact__space"))
    now = Concat("fact__fingerprint", "other__fingerprint", output_field=TextField())
    waiting = Change.objects.filter(team=team_id, is_waiting=True, fact__state=State.KNOWN)
    return waiting.filter((alone & Q(wordings=F("fact__fingerprint"))) | (paired & Q(wordings=now)))


def waiting_changes(actor: Actor) -> QuerySet[Change]:
    actor.require_admin()
    return live_changes(actor.team_id).select_related("fact", "other").order_by("id")


def waiting_change(actor: Actor, change_id: UUID) -> Change:
    if found := waiting_changes(actor).filter(uuid=change_id).first():
        return found
    raise NotFound("change", "It may have been decided, or its facts may have changed.")


def last_upkeep(actor: Actor) -> Upkeep | None:
    actor.require_admin()
    return Upkeep.objects.filter(team=actor.team_id).order_by("id").last()
