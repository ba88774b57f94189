"""Receipts and gaps wait here, in the web process, so that no request waits on them. A crash loses the last few."""

from collections import deque
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import orjson
from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.actors import Actor
from accounts.models import Membership
from brain.models import Chat, Gap, Receipt, Source
from brain.models.gaps import GAP_LIMIT
from brain.recall.gaps import GAP_LIFETIME
from brain.text.chats import chat_key, is_named
from brain.text.fingerprints import fingerprint

RECEIPT_LIFETIME = timedelta(days=30)
MOST_WAITING = 5000

# Rows go in key order, so that two processes can't deadlock.
_ADD_RECEIPTS = """
    INSERT INTO brain_receipt (team_id, chat_id, fact_uuid, version, via, given_at, retracted)
    SELECT chat.team_id, chat.id, fact, version, via, now(), false
    FROM json_to_recordset(%s) given (chat int8, fact uuid, version int, via text)
    JOIN brain_chat chat ON chat.id = given.chat ORDER BY chat.id, fact
    ON CONFLICT (chat_id, fact_uuid) DO UPDATE
    SET version = excluded.version, via = excluded.via, given_at = excluded.given_at, retracted = false
    WHERE brain_receipt.retracted OR brain_receipt.version < excluded.version
        OR brain_receipt.given_at < now() - interval '1 hour'
"""
_ADD_GAP = """
    INSERT INTO brain_gap (id, team_id, day, fingerprint, text, times)
    SELECT %s, team_id, %s, %s, %s, 1 FROM brain_preferences WHERE team_id = %s AND gaps_since < %s
    ON CONFLICT (team_id, fingerprint, day) DO UPDATE SET times = brain_gap.times + 1
"""


class _Given(NamedTuple):
    actor: Actor
    chat: str
    via: str
    facts: list[tuple[UUID, int]]


_given: deque[_Given] = deque(maxlen=MOST_WAITING)
_gaps: deque[tuple[UUID, str, Any]] = deque(maxlen=MOST_WAITING)


def note_given(actor: Actor, chat: str, via: str, facts: list[tuple[UUID, int]]) -> None:
    if facts:
        _given.append(_Given(actor, chat, via, facts))


def note_gap(actor: Actor, query: str) -> None:
    """Dropped on writing, unless the team had gaps turned on. Anything longer is a pasted message, not a search."""
    if 2 < len(query) <= GAP_LIMIT:
        _gaps.append((actor.team_id, query, timezone.now()))


def has_notes() -> bool:
    return bool(_given or _gaps)


def write_notes() -> None:
    given, gaps = [_given.popleft() for _ in range(len(_given))], [_gaps.popleft() for _ in range(len(_gaps))]
    with connection.cursor() as cursor:
        if given:
            cursor.execute(_ADD_RECEIPTS, [orjson.dumps(_receipt_rows(given)).decode()])
        for team, text, asked_at in gaps:
            cursor.execute(_ADD_GAP, [uuid4(), asked_at.date(), fingerprint(text), text, team, asked_at])


def clear_expired() -> None:
    now = timezone.now()
    Gap.objects.filter(day__lte=now.date() - GAP_LIFETIME).delete()
    Receipt.objects.filter(given_at__lt=now - RECEIPT_LIFETIME).delete()
    proposed = Exists(Source.objects.filter(chat=OuterRef("id")))
    Chat.objects.filter(~proposed, last_call_at__lt=now - RECEIPT_LIFETIME).delete()


def _receipt_rows(given: list[_Given]) -> list[dict[str, Any]]:
    # A team or a member may have gone since.
    members = set(
        Membership.objects.filter(
            team__in={each.actor.team_id for each in given}, person__in={each.actor.person_id for each in given}
        ).values_list("team", "person")
    )
    chats: dict[tuple[UUID, UUID, str], Chat] = {}
    rows: dict[tuple[Any, int], tuple[Chat, UUID, int, str]] = {}
    for actor, chat, via, facts in given:
        if (actor.team_id, actor.person_id) in members:
            key = actor.team_id, actor.person_id, chat_key(chat, actor.agent_id)
            if key not in chats:
                chats[key] = Chat(
                    team_id=key[0], person_id=key[1], key=key[2], agent_id=actor.agent_id, is_named=is_named(chat)
                )
            rows |= {(key, id.int): (chats[key], id, version, via) for id, version in facts}
    in_order = [chats[key] for key in sorted(chats)]
    Chat.objects.bulk_create(
        in_order, update_conflicts=True, update_fields=["last_call_at"], unique_fields=["team", "person", "key"]
    )
    return [{"chat": chat.id, "fact": id, "version": version, "via": via} for chat, id, version, via in rows.values()]
