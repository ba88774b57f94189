"""Receipts and gaps wait here, in the web process, so that no request waits on them. A crash loses the last few."""

from collections import deque
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any
from uuid import UUID, uuid4

import orjson
from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.actors import Actor
from brain.models import Chat, Gap, Receipt, Source
from brain.models.gaps import GAP_LIMIT
from brain.recall.gaps import GAP_LIFETIME
from brain.text.chats import chat_key, is_named
from brain.text.fingerprints import fingerprint

RECEIPT_LIFETIME = timedelta(days=30)
MOST_WAITING = 5000

# Rows go in key order, so that two processes can't deadlock. The member or the agent may be gone, or going.
_ADD_RECEIPTS = """
    WITH call AS (
        SELECT * FROM json_to_recordset(%s)
            AS noted (team_id uuid, person_id uuid, agent_id uuid, key text, is_named bool, via text, facts json)
        WHERE EXISTS (
            SELECT FROM accounts_membership member
            WHERE (member.team_id, member.person_id) = (noted.team_id, noted.person_id) FOR KEY SHARE SKIP LOCKED
        )
    ), chat AS (
        INSERT INTO brain_chat (uuid, team_id, person_id, key, agent_id, is_named, title, last_call_at)
        SELECT DISTINCT ON (team_id, person_id, key)
            gen_random_uuid(), team_id, person_id, key, (SELECT id FROM accounts_agent WHERE id = call.agent_id),
            is_named, '', now()
        FROM call ORDER BY team_id, person_id, key
        ON CONFLICT (team_id, person_id, key) DO UPDATE SET last_call_at = now()
        RETURNING id, team_id, person_id, key
    ), receipt AS (
        INSERT INTO brain_receipt (team_id, chat_id, fact_uuid, version, is_private, via, given_at, retracted)
        SELECT DISTINCT ON (chat.id, 3)
            team_id, chat.id, (fact->>0)::uuid, (fact->>1)::int, (fact->>2)::bool, via, now(), false
        FROM call JOIN chat USING (team_id, person_id, key), json_array_elements(facts) fact
        ORDER BY chat.id, 3, 4 DESC, via
        ON CONFLICT (chat_id, fact_uuid) DO UPDATE
        SET version = excluded.version, via = excluded.via, given_at = excluded.given_at, retracted = false
        WHERE brain_receipt.retracted OR brain_receipt.version < excluded.version OR excluded.via = 'fetch'
            OR brain_receipt.given_at < now() - interval '1 hour'
        RETURNING team_id, fact_uuid
    )
    INSERT INTO brain_use (team_id, fact_id, times, last_at)
    SELECT team_id, fact.id, count(*), now()
    FROM receipt, LATERAL (SELECT id FROM brain_fact WHERE uuid = fact_uuid OFFSET 0) fact
    GROUP BY team_id, fact.id ORDER BY fact.id
    ON CONFLICT (fact_id) DO UPDATE SET times = brain_use.times + excluded.times, last_at = excluded.last_at
"""
_ADD_GAP = """
    INSERT INTO brain_gap (id, team_id, day, fingerprint, text, times)
    SELECT %s, team_id, %s, %s, %s, 1 FROM brain_preferences WHERE team_id = %s AND gaps_since < %s
    ON CONFLICT (team_id, fingerprint, day) DO UPDATE SET times = brain_gap.times + 1
"""


_given: deque[dict[str, Any]] = deque(maxlen=MOST_WAITING)
_gaps: deque[tuple[UUID, str, datetime]] = deque(maxlen=MOST_WAITING)


def note_given(actor: Actor, chat: str, via: str, facts: list[tuple[UUID, int, bool]]) -> None:
    """Each fact is its id, its version, and whether it is personal."""
    if facts:
        who = {"team_id": actor.team_id, "person_id": actor.person_id, "agent_id": actor.agent_id}
        _given.append(
            who | {"key": chat_key(chat, actor.agent_id), "is_named": is_named(chat), "via": via, "facts": facts}
        )


def note_gap(actor: Actor, query: str) -> None:
    """Dropped on writing, unless the team had gaps turned on. Anything longer is a pasted message, not a search."""
    if 2 < len(query) <= GAP_LIMIT:
        _gaps.append((actor.team_id, query, timezone.now()))


def has_notes() -> bool:
    return bool(_given or _gaps)


def write_notes() -> None:
    given, gaps = [_given.popleft() for _ in range(len(_given))], [_gaps.popleft() for _ in range(len(_gaps))]
    with connection.cursor() as cursor:
        if calls := [call for call, _repeats in groupby(given)]:
            cursor.execute(_ADD_RECEIPTS, [orjson.dumps(calls).decode()])
        for team, text, asked_at in gaps:
            cursor.execute(_ADD_GAP, [uuid4(), asked_at.date(), fingerprint(text), text, team, asked_at])


def clear_expired() -> None:
    now = timezone.now()
    Gap.objects.filter(day__lte=now.date() - GAP_LIFETIME).delete()
    Receipt.objects.filter(given_at__lt=now - RECEIPT_LIFETIME).delete()
    proposed = Exists(Source.objects.filter(chat=OuterRef("id")))
    Chat.objects.filter(~proposed, is_incognito=False, captures=None, last_call_at__lt=now - RECEIPT_LIFETIME).delete()
