import json
from datetime import datetime
from functools import partial
from typing import NotRequired, TypedDict
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actors import Actor
from accounts.models import Scope
from brain.api import inputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented, page_of
from brain.models import Capture, Finding
from brain.recall.captures import captures_saying, own_capture, transcript_of, words_shown
from brain.recall.spaces import Access
from brain.transfer import capturing
from foundation.refusals import Invalid


class CaptureInput(serializers.Serializer):
    transcript = inputs.Text("A chat as text, or the whole of a Claude Code or Codex log.")
    messages = serializers.ListField(
        child=serializers.DictField(), required=False, help_text="Or: {role, content} each."
    )
    chat = inputs.Text("Your id for the conversation. What it has sent before is not read again.")
    chat_title = inputs.Text("Shown with its proposals.")


class SayingInput(serializers.Serializer):
    q = inputs.Text("Only those whose transcripts hold these words. It takes the admin scope.")


class IncognitoInput(serializers.Serializer):
    on = serializers.BooleanField(default=True, help_text="Turning it off takes the admin scope.")
    # Null is refused: a caller that lacks an id by mistake must not delete all their transcripts.
    chat = serializers.CharField(required=False, help_text="Your id for one conversation. Without it, all of yours.")


class Found(TypedDict):
    text: str
    personal: bool
    outcome: str
    proposal: UUID | None


class Turn(TypedDict):
    role: str
    text: str


class Receipt(TypedDict):
    id: UUID
    state: Capture.State
    title: str
    turns: int
    proposed: int
    held: int
    findings: list[Found]
    error: str
    created_at: datetime
    transcript: NotRequired[list[Turn]]


class Captures(Endpoint):
    @documented(
        "list_captures", "Your own receipts", "propose", {200: page_of(Receipt)}, parameters=[SayingInput, *PAGING]
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            captures_saying(self.actor, query=self.parsed(SayingInput).get("q", "")),
            partial(_receipt, self.actor, self.access),
            ordering="-id",
        )

    @documented("capture", "Send a conversation", "propose", {202: Receipt}, request=CaptureInput)
    def post(self, request: Request) -> Response:
        """A worker turns it into proposals. 409 `capture_off` until the team turns capture on."""
        asked = self.parsed(CaptureInput)
        if ("messages" in asked) == ("transcript" in asked):
            raise Invalid("transcript", "Send either this or `messages`.")
        if "messages" in asked:
            asked["transcript"] = json.dumps({"messages": asked.pop("messages")})
        return Response(_receipt(self.actor, self.access, capturing.capture_chat(self.actor, **asked)), 202)


class OneCapture(Endpoint):
    @documented("get_capture", "A receipt, and with the admin scope its transcript", "propose", {200: Receipt})
    def get(self, request: Request, id: UUID) -> Response:
        receipt = _receipt(self.actor, self.access, own_capture(self.actor, id))
        if self.actor.scope == Scope.ADMIN:
            receipt["transcript"] = [{"role": role, "text": said} for role, said in transcript_of(self.actor, id)]
        return Response(receipt)

    @documented("delete_transcript", "Delete your transcript, and what of it is held", "admin", {204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        capturing.delete_transcript(self.actor, id)
        return Response(status=204)


class Retrying(Endpoint):
    @documented("retry_capture", "Try a failed capture again", "propose", {202: Receipt}, request=None)
    def post(self, request: Request, id: UUID) -> Response:
        return Response(_receipt(self.actor, self.access, capturing.retry_capture(self.actor, id)), 202)


class Incognito(Endpoint):
    @documented(
        "set_incognito", "Keep a chat, or all of yours, from capture", "propose", {204: None}, request=IncognitoInput
    )
    def post(self, request: Request) -> Response:
        """Its transcripts, and what of them is held, are deleted."""
        capturing.set_incognito(self.actor, **self.parsed(IncognitoInput))
        return Response(status=204)


def _receipt(actor: Actor, access: Access, capture: Capture) -> Receipt:
    findings = list(capture.findings.all())
    return {
        "id": capture.uuid,
        "state": Capture.State(capture.state),
        "title": capture.title,
        "turns": len(capture.turn_hashes),
        "proposed": sum(each.outcome == "pending" for each in findings),
        "held": sum(each.outcome == Finding.HELD for each in findings),
        "findings": [
            {
                "text": words_shown(actor, access, each),
                "personal": each.is_personal,
                "outcome": each.outcome,
                "proposal": each.fact.uuid if each.fact else None,
            }
            for each in findings
        ],
        "error": capture.error,
        "created_at": capture.created_at,
    }
