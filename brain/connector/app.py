"""The ASGI app at /mcp: a check of the bearer token, then the official SDK."""

from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections
from django.urls import reverse
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse

from accounts.actors import Actor
from accounts.models import Scope
from accounts.oauth.resources import origin_at, own_origins
from accounts.oauth.validator import SCOPES
from accounts.tokens import bearer_token
from brain.connector.calls import call_tool
from brain.connector.tools import INSTRUCTIONS, TOOLS
from brain.recall.spaces import actor_for_token
from foundation.refusals import TooOften
from foundation.threads import on_thread

BODY_LIMIT = 2**20


class Connector:
    """Stateless, so that any web process can answer any call."""

    def __init__(self) -> None:
        server = Server(
            "commonbrain",
            title="Commonbrain",
            version="1",
            instructions=INSTRUCTIONS,
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
        )
        hosts = [pattern for host in settings.ALLOWED_HOSTS for pattern in (host, f"{host}:*")]
        origins = [
            *own_origins(),
            "http://localhost:*",
            "http://127.0.0.1:*",
            "https://claude.ai",
            "https://chatgpt.com",
        ]
        self.sessions = StreamableHTTPSessionManager(
            server,
            stateless=True,
            json_response=True,
            max_request_body_size=BODY_LIMIT,
            security_settings=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = Headers(scope=scope)
        caller = await on_thread(_caller, headers.get("authorization", ""), headers.get("host", ""), quick=True)
        if isinstance(caller, Actor):
            await self.sessions.handle_request(scope | {"actor": caller}, receive, send)
        else:
            await caller(scope, receive, send)


def _caller(authorization: str, host: str) -> Actor | JSONResponse:
    secret = bearer_token(authorization)
    close_old_connections()
    try:
        actor = actor_for_token(secret) if secret else None
    except TooOften as refusal:
        return _refusal(refusal.status, refusal.code, refusal.message, refusal.headers)
    except (OperationalError, InterfaceError):
        return _refusal(503, "temporarily_unavailable", "The database is not answering. Try again in a moment.")
    if actor is None:
        challenge = f'resource_metadata="{origin_at(host)}{reverse("oauth_resource")}", scope="{" ".join(SCOPES)}"'
        error = 'error="invalid_token", ' if secret else ""
        advice = "Sign in by OAuth, or send an API token as the bearer token."
        return _refusal(401, "invalid_token", advice, {"WWW-Authenticate": f"Bearer {error}{challenge}"})
    if actor.scope == Scope.ADMIN:
        return _refusal(403, "access_denied", "An agent must not hold an admin-scope token. Use a propose or read one.")
    return actor


def _refusal(status: int, code: str, description: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": code, "error_description": description}, status, headers)


async def _list_tools(context: ServerRequestContext[Any], params: Any) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[tool.description for tool in TOOLS.values()])


async def _call_tool(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
    assert context.request is not None
    return await on_thread(
        _call_on_thread,
        context.request.scope["actor"],
        params.name,
        params.arguments or {},
        context.meta or {},
        quick=params.name in ("recall", "search"),
    )


def _call_on_thread(*call: Any) -> types.CallToolResult:
    close_old_connections()  # Django's request signals, which do this, don't fire here
    return call_tool(*call)
