from functools import cache
from typing import Any

from django.http import HttpRequest

from accounts.actors import Actor
from accounts.web.pages import current_membership
from brain.recall.proposals import waiting_proposals


def waiting(request: HttpRequest) -> dict[str, Any]:
    """The count in an admin's menu, taken only if a template shows it."""
    membership = current_membership(request)
    if membership is None or not (actor := Actor.in_person(membership)).is_admin:
        return {}
    return {"waiting_count": cache(lambda: waiting_proposals(actor).count())}
