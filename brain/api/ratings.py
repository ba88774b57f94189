from datetime import datetime
from typing import Any, TypedDict
from uuid import UUID

from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from brain.actions.rating import confirm_fact, rate_fact
from brain.api import inputs, outputs
from brain.api.endpoint import Endpoint
from brain.api.schema import PAGING, documented, page_of
from brain.models import Report
from brain.models.reports import NOTE_LIMIT
from brain.recall.reports import facts_to_check, reports_on
from brain.text.ratings import Rating, weight_of
from foundation.refusals import Conflict


class RatingInput(inputs.ServingInput):
    rating = serializers.ChoiceField(Rating.values)
    note = inputs.Text(f"For those who review the fact's space. Up to {NOTE_LIMIT} characters.")
    correction = inputs.Text("What it should say instead. This becomes a proposal, under the caps.")
    version = serializers.IntegerField(required=False, help_text="Refuse if the fact is no longer at this version.")


class Correction(TypedDict):
    outcome: str
    id: UUID | None
    detail: str


class Rated(outputs.SavedFact):
    correction: Correction | None


class ReportRow(TypedDict):
    rating: Rating
    by: str | None
    agent: str | None
    at: datetime
    note: str
    is_open: bool
    weight: float


class FactToCheck(outputs.Whole):
    reports: list[ReportRow]


class Ratings(Endpoint):
    @documented("list_ratings", "A fact's reports, newest first", "admin", {200: page_of(ReportRow)}, parameters=PAGING)
    def get(self, request: Request, id: UUID) -> Response:
        reports: Any = reports_on(self.actor, id)
        return self.paged(reports, lambda report: _row(report, report.shown_note), ordering="-id")

    @documented("rate", "Report a fact as helpful or outdated", "propose", {200: Rated}, request=RatingInput)
    def post(self, request: Request, id: UUID) -> Response:
        """Only a reporter's latest report counts. With an admin's rights, `outdated` rules it a dead end."""
        rated = rate_fact(self.actor, id, **self.parsed(RatingInput))
        correction: dict[str, Any] | None = None
        if isinstance(answer := rated.correction, Conflict):
            correction = {"outcome": answer.code, "id": None, "detail": rated.fate_of_correction}
        elif answer:
            correction = {"outcome": answer.outcome, "id": answer.id, "detail": rated.fate_of_correction}
        return Response({**self.described([rated.fact])[0], "masked": rated.masked, "correction": correction})


class Confirming(Endpoint):
    @documented(
        "confirm", "Rule that a fact still holds", "admin", {200: outputs.SavedFact}, request=inputs.VersionInput
    )
    def post(self, request: Request, id: UUID) -> Response:
        return Response(self.saved(confirm_fact(self.actor, id, **self.parsed(inputs.VersionInput))))


class ToCheck(Endpoint):
    @documented(
        "list_facts_to_check",
        "Facts reported as outdated, or due for review",
        "admin",
        {200: page_of(FactToCheck)},
        parameters=[inputs.SpaceInput, *PAGING],
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            facts_to_check(self.actor, **self.parsed_for_review(inputs.SpaceInput)),
            lambda fact: {
                **outputs.whole(self.access, fact),
                "reports": [_row(each, each.note) for each in fact.objections],
            },
        )


def _row(report: Report, note: str) -> ReportRow:
    return {
        "rating": Rating.HELPFUL if report.is_helpful else Rating.OUTDATED,
        "by": report.person.email if report.person else None,
        "agent": report.agent.name if report.agent else None,
        "at": report.created_at,
        "note": note,
        "is_open": report.is_open,
        "weight": round(weight_of(report.created_at, timezone.now()), 3) if report.is_open else 0,
    }
