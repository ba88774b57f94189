"""Runs one tool call for an actor."""

import logging
from collections.abc import Mapping
from typing import Any

from django.db import InterfaceError, OperationalError
from mcp import types
from pydantic import ValidationError

from accounts.actors import Actor
from brain.connector.tools import TOOLS
from foundation.refusals import Refusal

logger = logging.getLogger(__name__)


def call_tool(actor: Actor, name: str, arguments: Mapping[str, Any], meta: Mapping[str, Any]) -> types.CallToolResult:
    tool = TOOLS.get(name)
    if tool is None:
        return _refused("unknown_tool", f"The tools are: {', '.join(TOOLS)}. Only a person can approve a fact.")
    try:
        given = tool.arguments.model_validate({**arguments, "chat": _hosts_chat(meta) or arguments.get("chat")})
        answer = tool.run(actor, given)
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors())
        return _refused("invalid", f"{causes}. Mend that and call again.")
    except Refusal as refusal:
        return _refused(refusal.code, refusal.message)
    except (OperationalError, InterfaceError):
        return _refused("unavailable", "The memory can't be reached just now. Go on without it, and try again later.")
    except Exception:  # the SDK would pass the error's own words to the client
        logger.exception("The tool %s failed.", name)
        return _refused("server_error", "The memory failed on this call. Go on without it.")
    return types.CallToolResult(
        content=[types.TextContent(text=text) for text in tool.as_text(answer)], structured_content=answer
    )


def _hosts_chat(meta: Mapping[str, Any]) -> Any:
    """ChatGPT and Codex name the chat themselves, which a model can't then change to get more slots."""
    codex = meta.get("x-codex-turn-metadata")
    return meta.get("openai/session") or (codex.get("session_id") if isinstance(codex, dict) else None)


def _refused(code: str, message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=f"{code}: {message}")], is_error=True)
