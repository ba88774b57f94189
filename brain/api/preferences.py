"""Alerts and gaps."""

from datetime import date
from typing import TypedDict
from uuid import UUID

from django.db import transaction
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.actions.teams import choose_mail
from brain.actions.preferences import answer_gaps, change_preferences, dismiss_gaps, try_webhook
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import documented, page_of
from brain.recall.gaps import gap_groups
from brain.recall.preferences import Settings, settings_for


class Tried(TypedDict):
    delivered: bool
    error: str


class GapGroup(TypedDict):
    wordings: list[str]
    ids: list[UUID]
    times: int
    last_asked: date


class TeamSettings(Endpoint):
    @documented("get_settings", "The team's alerts and gaps", "admin", {200: Settings})
    def get(self, request: Request) -> Response:
        return Response(settings_for(self.actor))

    @documented("change_settings", "Change them", "admin", {200: Settings}, request=inputs.SettingsInput)
    @transaction.atomic
    def patch(self, request: Request) -> Response:
        changes = self.parsed(inputs.SettingsInput)
        if "mail_me" in changes:
            choose_mail(self.actor, wanted=changes.pop("mail_me"))
        change_preferences(self.actor, **changes)
        return self.get(request)


class WebhookTest(Endpoint):
    @documented("test_webhook", "Send a test message to the webhook", "admin", {200: Tried}, request=None)
    def post(self, request: Request) -> Response:
        error = try_webhook(self.actor)
        return Response({"delivered": not error, "error": error})


class Gaps(Endpoint):
    @documented("list_gaps", "Searches that found nothing, grouped by meaning", "admin", {200: page_of(GapGroup)})
    def get(self, request: Request) -> Response:
        return Response({"results": gap_groups(self.actor), "next": None})


class GapAnswer(Endpoint):
    @documented(
        "answer_gaps",
        "Add a fact and close the gaps it answers",
        "admin",
        {201: outputs.SavedFact},
        request=inputs.AnswerInput,
    )
    def post(self, request: Request) -> Response:
        return Response(self.saved(answer_gaps(self.actor, **self.parsed(inputs.AnswerInput))), 201)


class GapDismissal(Endpoint):
    @documented("dismiss_gaps", "Close gaps without an answer", "admin", {204: None}, request=inputs.GapsInput)
    def post(self, request: Request) -> Response:
        dismiss_gaps(self.actor, **self.parsed(inputs.GapsInput))
        return Response(status=204)
