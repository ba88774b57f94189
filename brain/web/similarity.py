"""The notice that says how search by meaning is, and the operator's buttons on it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actors import Actor
from accounts.web.pages import is_htmx, team_page
from brain.actions.operating import steer_model
from brain.embeddings.tending import is_installable
from brain.recall.status import Similarity, is_operator, memory_status
from brain.web.pieces import piece

_GOING_ON = (Similarity.INDEXING, Similarity.CONNECTING, Similarity.INSTALLING)
_WORTH_A_RETRY = (Similarity.MODEL_MISSING, Similarity.UNREACHABLE, Similarity.FAILING, Similarity.REFUSED)


@team_page("GET", "POST")
def similarity(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        steer_model(actor, action=request.POST.get("action", ""))
        if not is_htmx(request):
            return redirect("memory")
    return piece(request, "brain/similarity.html")


def notice_for(actor: Actor) -> dict[str, Any]:
    status = memory_status(actor)
    state = status.similarity
    operates = state != Similarity.READY and is_operator(actor)
    return {
        "status": status,
        "is_going_on": state in _GOING_ON,
        "is_trouble": state not in (*_GOING_ON, Similarity.OFF),
        "operates": operates,
        "action": _action_for(state) if operates else None,
    }


def _action_for(state: Similarity) -> tuple[str, str] | None:
    if state == Similarity.INSTALLING:
        return "cancel", "Cancel"
    if state == Similarity.MODEL_MISSING and is_installable():
        return "install", "Install model"
    return ("retry", "Retry") if state in _WORTH_A_RETRY else None
