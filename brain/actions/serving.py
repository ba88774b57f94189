"""Gives an agent the prompt, a search or a fact, notes what its chat was given, and tells it what no longer holds."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts.actors import Actor
from accounts.usage import note_recall
from brain.actions import notebook
from brain.actions.changes import writing
from brain.actions.standing import freshen
from brain.models import Fact, Receipt
from brain.recall.candidates import Candidate
from brain.recall.facts import fact_called
from brain.recall.filters import EVERYTHING, Only
from brain.recall.prompt import make_prompt
from brain.recall.search import Mode, Results, accept_query, search_facts, search_with
from brain.recall.spaces import EVERY_SPACE, Access, access_of, access_on_arrival, keys_of
from brain.recall.stock import is_in_force
from brain.text.chats import chat_key, is_named
from brain.text.prompts import Prompt
from foundation.sql import fetch_prepared

MOST_RETRACTIONS = 10  # a call; the rest follow on the next

_RETRACT = f"""
    WITH stale AS MATERIALIZED (
        SELECT chat_id, fact_uuid, fact.id, fact.replaced_by_id,
            (SELECT text FROM brain_version WHERE fact_id = fact.id AND number = receipt.version) AS was
        FROM brain_chat chat
        JOIN brain_receipt receipt ON receipt.chat_id = chat.id AND NOT receipt.retracted
        LEFT JOIN LATERAL (SELECT * FROM brain_fact WHERE uuid = fact_uuid OFFSET 0) fact ON true
        WHERE chat.team_id = %(team)s AND chat.person_id = %(person)s AND chat.key = %(chat)s AND (
            fact.state IS DISTINCT FROM 'known'
            OR least(fact.ends_at, fact.dead_since) <= %(now)s
                AND (least(fact.ends_at, fact.dead_since) > receipt.given_at OR fact.version <> receipt.version)
            OR fact.version <> receipt.version AND fact.fingerprint <> (
                SELECT fingerprint FROM brain_version WHERE fact_id = fact.id AND number = receipt.version
            )
        )
        LIMIT {MOST_RETRACTIONS}
    )
    UPDATE brain_receipt receipt SET retracted = true FROM stale LEFT JOIN LATERAL (
        WITH RECURSIVE line AS (
            SELECT stale.id, stale.replaced_by_id
            UNION SELECT next.id, next.replaced_by_id FROM line JOIN brain_fact next ON next.id = line.replaced_by_id
        )
        SELECT text, uuid, version, space_id FROM brain_fact
        WHERE id = ANY(ARRAY(SELECT id FROM line)) AND state = 'known' AND space_id = ANY(%(spaces)s::int8[])
            AND (least(ends_at, dead_since) <= %(now)s) IS NOT TRUE
        OFFSET 0
    ) successor ON true
    WHERE receipt.chat_id = stale.chat_id AND receipt.fact_uuid = stale.fact_uuid
    RETURNING stale.fact_uuid, was, successor.*
"""


@dataclass(frozen=True)
class Retraction:
    id: UUID
    was: str | None  # None if it has been erased
    now: str | None  # None if nothing took its place

    @property
    def notice(self) -> str:
        if self.was is None:
            return "A fact that this chat was given has been erased. Rely only on the memory as it is now."
        if self.was == self.now:
            return f"“{self.was}” has changed. Fetch it again before you rely on it."
        return f"“{self.was}” no longer holds." + (f" It is now: {self.now}" if self.now else " Don't rely on it.")


def serve_prompt(
    actor: Actor, *, chat: str = "", chat_is_new: bool = False, **asked: Any
) -> tuple[Access, Prompt, list[Retraction]]:
    access = access_on_arrival(actor)
    prompt = make_prompt(access, **asked).prompt
    retractions = [] if chat_is_new else take_retractions(actor, chat, access)
    note_recall(actor)
    notebook.note_given(actor, chat, Receipt.Via.PROMPT, prompt.receipts)
    return access, prompt, retractions


def serve_search(
    actor: Actor, *, query: str, chat: str = "", hook: bool = False, **options: Any
) -> tuple[Access, Results, list[Retraction]]:
    """A hook searches with whatever a person typed, and adds the hits to the prompt.

    So its search is never a gap, and finds only what may be in a prompt.
    """
    access = access_on_arrival(actor)
    results = search_with(access, query=query, **options)
    if hook:
        now, least = timezone.now(), access.recall.min_relevance
        results = results._replace(
            hits=[hit for hit in results.hits if hit.score >= least and is_in_force(hit.fact, now)]
        )
    elif not (results.hits or access.is_paused) and _is_open_question(**options):
        notebook.note_gap(actor, accept_query(query))
    retractions = take_retractions(actor, chat, access)
    notebook.note_given(actor, chat, Receipt.Via.SEARCH, [_receipt(access, hit.fact) for hit in results.hits])
    return access, results, retractions


def serve_fact(actor: Actor, name: str, *, chat: str = "") -> Fact:
    """Being sought out keeps a fact from fading. That is noted once a day, so that a fetch seldom changes a prompt."""
    fact = fact_called(actor, name)
    if fact.standing < (timezone.now() - timedelta(days=1)).timestamp():
        with writing(actor) as writer:
            freshen(fact)
            writer.revise(fact.space_id)
    notebook.note_given(actor, chat, Receipt.Via.FETCH, [_receipt(access_on_arrival(actor), fact)])
    return fact


def note_persons_search(actor: Actor, *, query: str) -> None:
    """For a search on the page, once the person has stopped typing."""
    if not search_facts(actor, query=query, space=EVERY_SPACE).hits:
        notebook.note_gap(actor, accept_query(query))


def take_retractions(actor: Actor, chat: str, access: Access | None = None) -> list[Retraction]:
    """Each is told once. A default chat gets none: it stands for many conversations, and this may be a new one."""
    key = chat_key(chat, actor.agent_id)
    if not is_named(chat) or (access := access or access_of(actor)).is_paused:
        return []
    who = {"team": actor.team_id, "person": actor.person_id, "chat": key}
    rows = fetch_prepared(_RETRACT, who | {"spaces": keys_of(access.visible), "now": timezone.now()}, repeatable=False)
    # What a notice gives in a fact's place may stop holding too.
    successors = [(id, version, space == access.personal_key) for *_, id, version, space in rows if id]
    notebook.note_given(actor, chat, Receipt.Via.PROMPT, successors)
    return [Retraction(*row[:3]) for row in rows]


def _is_open_question(*, mode: str = Mode.HYBRID, space: str = "", only: Only = EVERYTHING, **_: Any) -> bool:
    """Finding nothing by words alone, or within a filter, does not show that nothing is known."""
    return mode not in (Mode.KEYWORD, Mode.NAME) and not space and only == EVERYTHING


def _receipt(access: Access, fact: Fact | Candidate) -> tuple[UUID, int, bool]:
    return fact.uuid, fact.version, fact.space_id == access.personal_key
