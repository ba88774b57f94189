"""Gives an agent the prompt or a search, notes what its chat was given, and tells it what no longer holds."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from accounts.actors import Actor
from accounts.usage import note_recall
from brain.actions import notebook
from brain.models import Receipt
from brain.recall.prompt import prompt_for
from brain.recall.search import Mode, Results, accept_query, search_facts
from brain.text.chats import chat_key, is_named
from brain.text.prompts import Prompt
from foundation.sql import fetch_prepared

MOST_RETRACTIONS = 10  # a call; the rest follow on the next

_RETRACT = f"""
    WITH stale AS MATERIALIZED (
        SELECT chat_id, fact_uuid,
            (SELECT text FROM brain_version WHERE fact_id = fact.id AND number = receipt.version) AS was,
            (
                WITH RECURSIVE line AS (
                    SELECT fact.text, fact.state, fact.replaced_by_id
                    UNION SELECT next.text, next.state, next.replaced_by_id
                    FROM line JOIN brain_fact next ON next.id = line.replaced_by_id
                )
                SELECT text FROM line WHERE state = 'known'
            ) AS now
        FROM brain_chat chat
        JOIN brain_receipt receipt ON receipt.chat_id = chat.id AND NOT receipt.retracted
        LEFT JOIN LATERAL (SELECT * FROM brain_fact WHERE uuid = fact_uuid OFFSET 0) fact ON true
        WHERE chat.team_id = %s AND chat.person_id = %s AND chat.key = %s AND (
            fact.state IS DISTINCT FROM 'known' OR fact.version <> receipt.version AND fact.fingerprint <> (
                SELECT fingerprint FROM brain_version WHERE fact_id = fact.id AND number = receipt.version
            )
        )
        LIMIT {MOST_RETRACTIONS}
    )
    UPDATE brain_receipt receipt SET retracted = true FROM stale
    WHERE receipt.chat_id = stale.chat_id AND receipt.fact_uuid = stale.fact_uuid
    RETURNING stale.fact_uuid, was, now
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
        return f"“{self.was}” no longer holds." + (f" It is now: {self.now}" if self.now else " Don't rely on it.")


def serve_prompt(
    actor: Actor, *, query: str = "", chat: str = "", chat_is_new: bool = False
) -> tuple[Prompt, list[Retraction]]:
    prompt = prompt_for(actor, query=query)
    retractions = [] if chat_is_new else take_retractions(actor, chat)
    note_recall(actor)
    notebook.note_given(actor, chat, Receipt.Via.PROMPT, prompt.versions)
    return prompt, retractions


def serve_search(
    actor: Actor, *, query: str, chat: str = "", hook: bool = False, **options: Any
) -> tuple[Results, list[Retraction]]:
    """A hook searches with whatever a person typed, which is no question to the memory, and so never a gap."""
    results = search_facts(actor, query=query, **options)
    retractions = take_retractions(actor, chat)
    notebook.note_given(actor, chat, Receipt.Via.SEARCH, [(hit.fact.uuid, hit.fact.version) for hit in results.hits])
    if not hook:
        _note_if_gap(actor, query, results, options.get("mode", Mode.HYBRID))
    return results, retractions


def note_persons_search(actor: Actor, *, query: str) -> None:
    """For a search on the page, once the person has stopped typing."""
    _note_if_gap(actor, query, search_facts(actor, query=query), Mode.HYBRID)


def take_retractions(actor: Actor, chat: str) -> list[Retraction]:
    """Each is told once. A default chat gets none: it stands for many conversations, and this may be a new one."""
    key = chat_key(chat, actor.agent_id)
    return (
        [Retraction(*row) for row in fetch_prepared(_RETRACT, [actor.team_id, actor.person_id, key])]
        if is_named(chat)
        else []
    )


def _note_if_gap(actor: Actor, query: str, results: Results, asked_mode: str) -> None:
    # Words alone finding nothing does not show that nothing is known.
    if not results.hits and asked_mode != Mode.KEYWORD:
        notebook.note_gap(actor, accept_query(query))
