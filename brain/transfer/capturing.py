"""Takes in a conversation, and lets its person keep chats out or take them back."""

import re
from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from accounts import directory
from accounts.actors import Actor
from accounts.models import Membership, Scope
from brain.actions.changes import writing
from brain.actions.proposing import open_chat
from brain.models import Capture, Chat, Finding
from brain.models.sources import CHAT_TITLE_LIMIT
from brain.recall.captures import capture_is_on, own_capture
from brain.recall.chats import chats
from brain.text.fingerprints import text_hash
from brain.transfer.transcripts import read_transcript
from foundation.refusals import Conflict, Invalid, NotFound
from foundation.text.intake import Intake
from foundation.waking import wake_on_commit

TRANSCRIPT_KEPT, RECEIPT_KEPT = timedelta(days=7), timedelta(days=30)
MOST_CHARACTERS = 1_000_000  # of what was said
MOST_QUEUED = MOST_HELD = 1000
_INCOGNITO = re.compile(r"(?<!\S)#incognito\b", re.IGNORECASE)


def capture_chat(actor: Actor, *, transcript: str, chat: str = "", chat_title: str = "") -> Capture:
    """A worker turns it into proposals. What this chat has sent before is left out."""
    actor.require_scope(Scope.PROPOSE)
    if not capture_is_on(actor):
        raise Conflict("Capture is off in this team. An admin can turn it on.", code="capture_off")
    title = Intake().line("chat_title", chat_title, limit=CHAT_TITLE_LIMIT)
    if not transcript.strip():
        raise Invalid("transcript", "This can't be empty.")
    turns = read_transcript(transcript)
    if sum(len(turn.text) for turn in turns) > MOST_CHARACTERS:
        raise Invalid("transcript", f"Over {MOST_CHARACTERS:,} characters were said in it. Send it in parts.")
    asks_for_privacy = any(role == "user" and _INCOGNITO.search(said) for role, said in turns)
    with writing(actor) as writer:
        writer.access.require_unpaused()
        membership, chat_row = directory.own_membership(actor), open_chat(writer, chat)
        if asks_for_privacy and chat_row.is_named:
            _hide(chat_row)
        receipt = Capture(team=writer.team, membership=membership, agent_id=actor.agent_id, chat=chat_row)
        if asks_for_privacy or chat_row.is_incognito or membership.is_incognito:
            receipt.state, receipt.due_at = Capture.State.INCOGNITO, None
        else:
            _require_room(membership)
            earlier = chat_row.captures.exclude(state=Capture.State.FAILED).values_list("turn_hashes", flat=True)
            seen = {digest for digests in earlier for digest in digests}
            new = {digest: line for line in map(": ".join, turns) if (digest := text_hash(line)) not in seen}
            receipt.state, receipt.title = Capture.State.QUEUED, title
            receipt.turn_hashes, receipt.turns = list(new), list(new.values())
            wake_on_commit("brain.run_captures")
        receipt.save()
    return own_capture(actor, receipt.uuid)


def set_incognito(actor: Actor, *, on: bool, chat: str | UUID | None = None) -> None:
    """For one chat, by the caller's id for it or by ours, or else for all of a person's. No agent can turn it off."""
    actor.require_scope(Scope.PROPOSE if on else Scope.ADMIN)
    with writing(actor) as writer:
        if chat is None:
            directory.members(actor).filter(person=actor.person_id).update(is_incognito=on)
            if on:
                _take_back(Capture.objects.filter(team=writer.team, membership__person=actor.person_id))
            return
        row = (
            open_chat(writer, chat)
            if isinstance(chat, str)
            else chats(actor).filter(uuid=chat, person=actor.person_id).first()
        )
        if row is None:
            raise NotFound("chat")
        if on:
            _hide(row)
        else:
            Chat.objects.filter(id=row.id).update(is_incognito=False)


def delete_transcript(actor: Actor, capture_id: UUID) -> None:
    """With whatever of it is still held."""
    actor.require_scope(Scope.ADMIN)
    with writing(actor):
        _take_back(Capture.objects.filter(id=own_capture(actor, capture_id).id), state=Capture.State.DONE)


def retry_capture(actor: Actor, capture_id: UUID) -> Capture:
    with writing(actor):
        failed = Capture.objects.filter(id=own_capture(actor, capture_id).id, state=Capture.State.FAILED)
        if not failed.exclude(turns=[]).update(state=Capture.State.QUEUED, due_at=timezone.now(), failures=0, error=""):
            raise Conflict("Only a capture that failed, and still has its transcript, can be tried again.")
        wake_on_commit("brain.run_captures")
    return own_capture(actor, capture_id)


def clear_old_captures() -> None:
    now = timezone.now()
    old = Capture.objects.filter(created_at__lt=now - TRANSCRIPT_KEPT)
    unread = {"state": Capture.State.FAILED, "due_at": None, "error": "Its transcript expired before it was read."}
    old.filter(state=Capture.State.QUEUED).update(**unread)
    old.exclude(turns=[]).update(turns=[])
    old.filter(created_at__lt=now - RECEIPT_KEPT).exclude(findings__outcome=Finding.HELD).delete()


def _hide(chat: Chat) -> None:
    chat.is_incognito = True
    chat.save(update_fields=["is_incognito"])
    _take_back(chat.captures.all())


def _take_back(captures: QuerySet[Capture], *, state: str = Capture.State.INCOGNITO) -> None:
    """What has been proposed stays, and can be withdrawn."""
    captures.filter(state=Capture.State.QUEUED).update(
        state=state, due_at=None, turn_hashes=[]
    )  # so it can be sent again
    captures.update(turns=[], title="")
    Finding.objects.filter(capture__in=captures, outcome=Finding.HELD).delete()


def _require_room(membership: Membership) -> None:
    own = Capture.objects.filter(membership=membership)
    if own.filter(state=Capture.State.QUEUED).count() >= MOST_QUEUED:
        raise Conflict(f"{MOST_QUEUED:,} of your chats are still to be read. Send this later.", code="capture_limit")
    if Finding.objects.filter(capture__in=own, outcome=Finding.HELD).count() >= MOST_HELD:
        raise Conflict(
            f"{MOST_HELD:,} findings of yours are held. Send this once admins catch up.", code="capture_limit"
        )
