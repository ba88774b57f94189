from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from accounts.actors import Actor
from accounts.web.pages import current_membership
from brain.recall.proposals import waiting_proposals
from brain.recall.reports import facts_to_check
from brain.recall.spaces import access_of


def waiting(request: HttpRequest) -> dict[str, Any]:
    """Each is looked up only if a template shows it."""
    membership = current_membership(request)
    if membership is None:
        return {}
    actor = Actor.in_person(membership)
    return {
        "access": SimpleLazyObject(lambda: access_of(actor)),
        "waiting_count": cache(lambda: waiting_proposals(actor).count()),
        "check_count": cache(lambda: facts_to_check(actor).count()),
    }
