"""A fact's history, the audit log, and chats with their receipts."""

from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import AuditEvent
from brain.api import inputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented, page_of
from brain.models import Chat, Receipt
from brain.recall import chats, history
from brain.text.differences import edited_words


class Event(TypedDict):
    action: str
    at: datetime
    by: str | None
    agent: str | None


class HistoryRow(Event):
    version: int
    text: str
    topic: str
    details: str
    tags: list[str]
    kind: str
    pinned: bool
    ends_at: datetime | None
    review_at: datetime | None
    words_added: list[str]
    words_removed: list[str]


class AuditRow(Event):
    subject: UUID
    about: str


class ChatRow(TypedDict):
    id: UUID
    title: str
    person: str
    agent: str | None
    last_call_at: datetime


class ReceiptRow(TypedDict):
    fact: UUID
    version: int
    via: str
    at: datetime


class ChatGiven(ReceiptRow):
    chat: ChatRow


class FactGiven(ReceiptRow):
    text: str | None
    still_holds: bool


class History(Endpoint):
    @documented("get_history", "Who did what to a fact, and when", "admin", {200: page_of(HistoryRow)})
    def get(self, request: Request, id: UUID) -> Response:
        return Response(
            {"results": [_history_row(change) for change in history.fact_history(self.actor, id)], "next": None}
        )


class Audit(Endpoint):
    @documented(
        "list_audit",
        "The audit log, newest first",
        "admin",
        {200: page_of(AuditRow)},
        parameters=[inputs.AuditInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        events, following = self.page(history.audit_events(self.actor, **self.parsed(inputs.AuditInput)), "-id")
        rows = [
            {**_event(entry.event), "subject": entry.event.subject, "about": entry.about}
            for entry in history.described(self.actor, events)
        ]
        return Response({"results": rows, "next": following})


class Chats(Endpoint):
    @documented(
        "list_chats",
        "List chats: the team's for an admin, else your own",
        "admin",
        {200: page_of(ChatRow)},
        parameters=PAGING,
    )
    def get(self, request: Request) -> Response:
        return self.paged(chats.chats(self.actor), _chat, ordering="-id")


class FactsOfChat(Endpoint):
    @documented("list_facts_given", "What a chat was given", "admin", {200: page_of(FactGiven)}, parameters=PAGING)
    def get(self, request: Request, id: UUID) -> Response:
        receipts, following = self.page(chats.receipts_of_chat(self.actor, id), "fact_uuid")
        rows = [
            {**_receipt(given.receipt), "text": given.text, "still_holds": given.still_holds}
            for given in chats.with_texts(self.actor, receipts)
        ]
        return Response({"results": rows, "next": following})


class ChatsOfFact(Endpoint):
    @documented(
        "list_chats_given", "Which chats were given a fact", "admin", {200: page_of(ChatGiven)}, parameters=PAGING
    )
    def get(self, request: Request, id: UUID) -> Response:
        receipts = chats.receipts_of_fact(self.actor, id)
        return self.paged(
            receipts, lambda receipt: {**_receipt(receipt), "chat": _chat(receipt.chat)}, ordering="chat_id"
        )


def _event(event: AuditEvent) -> Event:
    return {
        "action": event.action,
        "at": event.created_at,
        "by": event.person.email if event.person else None,
        "agent": event.agent.name if event.agent else None,
    }


def _history_row(change: history.Change) -> dict[str, Any]:
    now, before = change.version.text, (change.before or change.version).text
    return {
        **_event(change.event),
        **change.version.content,
        "version": change.version.number,
        "words_added": [now[start:end] for start, end, _ in edited_words(now, before)],
        "words_removed": [before[start:end] for start, end, _ in edited_words(before, now)],
    }


def _chat(chat: Chat) -> ChatRow:
    agent = chat.agent.name if chat.agent else None
    return {
        "id": chat.uuid,
        "title": str(chat),
        "person": chat.person.email,
        "agent": agent,
        "last_call_at": chat.last_call_at,
    }


def _receipt(receipt: Receipt) -> ReceiptRow:
    return {"fact": receipt.fact_uuid, "version": receipt.version, "via": receipt.via, "at": receipt.given_at}
