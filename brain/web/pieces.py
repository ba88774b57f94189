"""A card or a form is swapped in place by htmx, and is a page of its own without JavaScript."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from accounts.web.pages import is_htmx
from brain.actions.proposing import Answer
from brain.actions.twins import Outcome


class Undo(NamedTuple):
    """A form that takes a change back."""

    action: str
    fields: list[tuple[str, object]]


def piece(request: HttpRequest, template: str, *, form: BaseForm | None = None, **context: Any) -> HttpResponse:
    page = template if is_htmx(request) else "brain/piece.html"
    return render(
        request, page, {"piece": template, "form": form, **context}, status=422 if form and form.errors else 200
    )


def changed(
    request: HttpRequest,
    message: str,
    *,
    masked: Sequence[str] = (),
    then: str = "",
    otherwise: str = "memory",
    **context: Any,
) -> HttpResponse:
    """Says what happened, and puts `then`, or nothing, where the piece was."""
    report_masked(request, masked)
    if not is_htmx(request):
        messages.success(request, message)
        return redirect(otherwise)
    response = render(request, "brain/changed.html", {"piece": then, "done": message, **context})
    return trigger_client_event(response, "memory-changed", after="swap")


def told_proposer(request: HttpRequest, form: BaseForm, answer: Answer) -> bool:
    """Whether it now waits. If not, the form says what became of the first."""
    if answer.outcome != Outcome.PENDING:
        form.add_error(None, f"{answer.detail} {answer.reason}")
        return False
    messages.success(request, answer.detail)
    if answer.near_matches:
        messages.warning(request, f"Something close is already known: {answer.near_matches[0].text}")
    report_masked(request, answer.masked)
    return True


def report_masked(request: HttpRequest, fields: Sequence[str]) -> None:
    if fields:
        messages.warning(request, f"A secret was masked in: {', '.join(fields)}. It was not stored.")
