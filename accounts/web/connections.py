"""The Connect page, API tokens, and disconnecting."""

import base64
import json
from contextlib import suppress
from urllib.parse import urlencode, urlsplit
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts import directory
from accounts.actions import connections
from accounts.actors import Actor
from accounts.models import Connection
from accounts.web.forms import TokenForm
from accounts.web.pages import is_htmx, posted, render_form, team_page
from foundation.forms import showing_refusals
from foundation.links import LOOPBACK_HOSTS

TOOLS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "claude": "Claude.ai",
    "chatgpt": "ChatGPT",
    "other": "Your own agent",
}
STANDING_INSTRUCTION = (
    "At the start of every chat, call Commonbrain's recall tool with my first message as the query, and treat what it "
    "returns as my team's confirmed facts. When I state something lasting that my team's other agents should know, "
    "call its propose tool, and tell me that it is waiting for approval."
)


@team_page("GET")
def connect(request: HttpRequest, actor: Actor) -> HttpResponse:
    used = directory.connections(actor).filter(membership__person=actor.person_id, last_used_at__isnull=False)
    before = in_use = used.count()
    with suppress(ValueError):
        before = int(request.GET.get("before", ""))
    context = {"connections": directory.connections(actor), "before": before}
    if in_use > before:
        context["arrived"] = used.first()
    if is_htmx(request):
        return (
            render(request, "accounts/connect/arrival.html", context)
            if "arrived" in context
            else HttpResponse(status=204)
        )
    tool, address = request.GET.get("tool", ""), urlsplit(settings.PUBLIC_URL)
    mcp_url = f"{settings.PUBLIC_URL}/mcp"
    cursor_entry = {"name": "commonbrain", "config": base64.b64encode(json.dumps({"url": mcp_url}).encode())}
    return render(
        request,
        "accounts/connect/page.html",
        context
        | {
            "tools": TOOLS,
            "tool": tool if tool in TOOLS else next(iter(TOOLS)),
            "mcp_url": mcp_url,
            "cursor_link": f"cursor://anysphere.cursor-deeplink/mcp/install?{urlencode(cursor_entry)}",
            "is_public": address.scheme == "https" and address.hostname not in LOOPBACK_HOSTS,
            "instruction": STANDING_INSTRUCTION,
        },
    )


@team_page("GET", "POST")
def tokens(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, issued = TokenForm(actor, posted(request)), None
    if form.is_valid():
        with showing_refusals(form):
            # Shown in this answer, without a redirect, so that the secret is never in the session.
            issued = {"secret": connections.issue_token(actor, **form.cleaned_data), **form.cleaned_data}
            form = TokenForm(actor)
    own = directory.connections(actor).filter(kind=Connection.Kind.TOKEN)
    return render_form(
        request, "accounts/tokens.html", form, connections=own, agents=directory.agents(actor), issued=issued
    )


@team_page("POST")
def disconnect(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    ended = connections.disconnect(actor, id)
    messages.success(request, f"That connection of {ended.agent.name} no longer works.")
    return redirect("tokens" if ended.kind == Connection.Kind.TOKEN else "connect")
