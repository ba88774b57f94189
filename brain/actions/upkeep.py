"""Looks through what a team knows, and proposes what would tidy it. It acts as the system, and so can't approve."""

from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from accounts.actors import Actor, team_transaction
from accounts.models import Team
from brain.actions.changes import writing
from brain.actions.jobs import work_through
from brain.actions.limits import namesake_of
from brain.actions.twins import find_twin
from brain.drafting.model import has_model
from brain.drafting.questions import draft_overview
from brain.models import Change, Fact, Source, State, Upkeep, Version
from brain.recall.spaces import Access, access_of
from brain.recall.stock import out_of_force
from brain.recall.upkeep import changes_for, live_changes, plain_facts, topics_to_draft_for
from brain.text.drafts import Draft, Kind, accept_draft
from foundation.endpoints import CallFailed
from foundation.refusals import Conflict, Invalid
from foundation.waking import wake_on_commit

STEP = 100
MOST_WAITING = 200
EVERY = timedelta(days=7)
FACTS_SHOWN_TO_MODEL, FEWEST_GROUNDS = 40, 3


class Drafted(NamedTuple):
    draft: Draft
    grounds: list[Fact]


def ask_for_upkeep(actor: Actor) -> Upkeep:
    """Over every fact. If a run is under way, that is the answer."""
    if not actor.is_system:
        actor.require_admin()
    with team_transaction(actor) as team:
        wake_on_commit("brain.run_upkeep")
        return Upkeep.objects.filter(team=team).exclude(due_at=None).first() or Upkeep.objects.create(team=team)


def schedule_upkeep() -> None:
    """Each week, over the facts that changed since the last run that got through."""
    then, runs = timezone.now() - EVERY, Upkeep.objects.filter(team=OuterRef("id"))
    lately = Exists(runs.filter(created_at__gt=then)) | Exists(runs.exclude(due_at=None))
    for team in Team.objects.filter(~lately, preferences__upkeeps=True, created_at__lt=then):
        last = Upkeep.objects.filter(team=team, error="").order_by("id").last()
        Upkeep.objects.filter(team=team).exclude(id=last.id if last else 0).delete()
        Upkeep.objects.create(team=team, since=last.created_at if last else None)


def run_upkeep(*, seconds: float, **which: object) -> bool:
    lease = timedelta(seconds=2 * settings.BACKGROUND_TIMEOUT + 30)
    return work_through(Upkeep.objects.filter(**which), _step, lease=lease, seconds=seconds)


def drafts_for(access: Access, space_key: int, topic_key: str) -> list[Drafted]:
    """A topic's summary, and the patterns across its facts. Nothing is saved."""
    in_force = plain_facts(access).filter(~out_of_force(timezone.now()), space=space_key, topic_key=topic_key)
    facts = list(in_force.order_by("-standing")[:FACTS_SHOWN_TO_MODEL])
    if not facts:
        return []
    try:
        overview = draft_overview(facts[0].topic, [fact.text for fact in facts])
    except CallFailed as failure:
        raise Conflict(f"The background model failed. {failure}", code="model_failed") from None
    written: list[tuple[Kind, str, list[Fact]]] = [(Kind.SUMMARY, overview.summary, [])]
    for pattern in overview.patterns[:2]:
        grounds = [facts[number - 1] for number in sorted(set(pattern.facts)) if 1 <= number <= len(facts)]
        if len(grounds) >= FEWEST_GROUNDS:
            written.append((Kind.FACT, pattern.text, grounds))
    drafted = []
    for kind, text, grounds in written:
        with suppress(Invalid):
            drafted.append(Drafted(accept_draft(text=text, topic=facts[0].topic, kind=kind), grounds))
    return [each for each in drafted if not find_twin(space_key, each.draft)]


def _step(run: Upkeep) -> None:
    actor = Actor.system(run.team_id)
    access = access_of(actor)
    if run.topics is None:
        _look_at_facts(actor, access, run)
    elif run.topics:
        space_key, topic_key = run.topics.pop(0)
        run.proposed += _propose_drafts(actor, space_key, drafts_for(access, space_key, topic_key))
    run.due_at = None if run.topics == [] else timezone.now()
    run.save()


def _look_at_facts(actor: Actor, access: Access, run: Upkeep) -> None:
    facts = plain_facts(access).filter(id__gt=run.position)
    batch = list((facts.filter(updated_at__gt=run.since) if run.since else facts)[:STEP])
    changes = changes_for(access, batch)
    with writing(actor):
        room = max(MOST_WAITING - live_changes(run.team_id).count(), 0)
        keys = {fact.id for change in changes for fact in (change.fact, change.other) if fact}
        gone = keys - set(Fact.objects.filter(id__in=keys).values_list("id", flat=True))
        saved = [change for change in changes if not gone & {change.fact_id, change.other_id}][:room]
        run.proposed += len(Change.objects.bulk_create(saved, ignore_conflicts=True))
    run.looked_at += len(batch)
    if len(changes) > room:
        run.error = f"It stopped looking once {MOST_WAITING} changes waited. Decide some, and run it again."
    if run.error or len(batch) < STEP:
        run.topics = topics_to_draft_for(access) if has_model() else []
    else:
        run.position = batch[-1].id


def _propose_drafts(actor: Actor, space_key: int, drafted: list[Drafted]) -> int:
    with writing(actor) as writer:
        new = [each for each in drafted if space_key in writer.access.by_key and not find_twin(space_key, each.draft)]
        for draft, grounds in {each.draft.fingerprint: each for each in new}.values():
            (fact,) = writer.create(
                writer.access.by_key[space_key], [draft], state=State.WAITING, action="fact.drafted"
            )
            source = Source.objects.create(fact=fact, team=writer.team, is_drafted=True)
            source.grounds.set(Version.objects.filter(fact__in=grounds, number=F("fact__version")))
            if older := namesake_of(fact):
                source.corrects.add(older.versions.get(number=older.version))
    return len(new)
