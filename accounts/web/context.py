from typing import Any

from django.conf import settings
from django.http import HttpRequest

from accounts import directory
from accounts.actions.people import passwords_work
from accounts.actors import Actor
from accounts.web.pages import current_membership, memberships_of

AGENTS_IN_MENU = 8


def site(request: HttpRequest) -> dict[str, Any]:
    context = {
        "public_url": settings.PUBLIC_URL,
        "sends_mail": settings.SENDS_MAIL,
        "open_signup": settings.OPEN_SIGNUP,
        "sso_name": settings.OIDC and settings.OIDC.name,
        "passwords_work": passwords_work(),
    }
    if membership := current_membership(request):
        actor = Actor.in_person(membership)
        context |= {
            "membership": membership,
            "memberships": memberships_of(request),
            "actor": actor,
            "menu_agents": directory.agents(actor)[:AGENTS_IN_MENU],
        }
    return context
