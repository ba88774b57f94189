"""Each tool's files for this user, and what goes in them. A token never does: people commit their dotfiles."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from commonbrain_client.connect.entries import HookEntries, ServerEntry, Settings
from commonbrain_client.hook.briefing import EVERY
from commonbrain_client.hook.formats import FORMATS
from commonbrain_client.signin.logins import TOKEN_VARIABLE
from commonbrain_client.signin.tokens import mcp_address

# The hook keeps a much shorter limit of its own. This one is for a machine too busy to start it.
HOOK_TIMEOUT = 10
END_TIMEOUT = 3  # Codex allows no more

Credential = Literal["browser", "saved token", "environment"]


class Wiring(NamedTuple):
    url: str = ""
    credential: Credential = "browser"
    program: tuple[str, ...] = ("brain",)
    every: int = EVERY
    capture: bool = False

    def hooks(self, tool: str, *, grouped: bool = True, **required: int) -> HookEntries:
        def entry(options: list[str], timeout: int) -> Settings:
            command = {"command": shlex.join([*self.program, "hook", tool, *options]), "timeout": timeout}
            return {"hooks": [{"type": "command", **command}]} if grouped else command

        format, briefing = FORMATS[tool], entry([] if self.every == EVERY else [f"--every={self.every}"], HOOK_TIMEOUT)
        ending = entry(["--capture"], END_TIMEOUT) if self.capture else None
        return HookEntries({format.start: briefing, format.message: briefing, format.end: ending}, required)

    @property
    def headers_command(self) -> str:
        return shlex.join([*self.program, "headers", self.url])


class Setup(NamedTuple):
    files: dict[Path, ServerEntry | HookEntries]
    steps: list[str]


def _claude_code(wiring: Wiring) -> Setup:
    entry: Settings = {"type": "http", "url": mcp_address(wiring.url)}
    steps = ["Start Claude Code again."]
    if wiring.credential == "environment":
        entry["headers"] = {"Authorization": f"Bearer ${{{TOKEN_VARIABLE}}}"}
    elif wiring.credential == "saved token":
        entry["headersHelper"] = wiring.headers_command
    else:
        steps.append("There, run /mcp and choose commonbrain to sign in.")
    servers = _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
    hooks = _folder("CLAUDE_CONFIG_DIR", ".claude") / "settings.json"
    return Setup({servers: ServerEntry("mcpServers", entry), hooks: wiring.hooks("claude-code")}, steps)


def _codex(wiring: Wiring) -> Setup:
    entry: Settings = {"url": mcp_address(wiring.url)}
    steps = ["Start Codex again, run /hooks and trust the new hooks: it runs none until you do."]
    if wiring.credential == "environment":
        entry["bearer_token_env_var"] = TOKEN_VARIABLE
    elif wiring.credential == "saved token":
        entry["http_headers_helper"] = wiring.headers_command
    else:
        steps.insert(0, "Run `codex mcp login commonbrain`.")
    folder = _folder("CODEX_HOME", ".codex")
    return Setup(
        {folder / "config.toml": ServerEntry("mcp_servers", entry), folder / "hooks.json": wiring.hooks("codex")}, steps
    )


def _cursor(wiring: Wiring) -> Setup:
    entry: Settings = {"url": mcp_address(wiring.url)}
    steps = ["Start Cursor again."]
    if wiring.credential == "environment":
        entry["headers"] = {"Authorization": f"Bearer ${{env:{TOKEN_VARIABLE}}}"}
    else:
        steps.append("In its MCP settings, choose commonbrain to sign in.")
    folder, hooks = Path.home() / ".cursor", wiring.hooks("cursor", grouped=False, version=1)
    return Setup({folder / "mcp.json": ServerEntry("mcpServers", entry), folder / "hooks.json": hooks}, steps)


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


TOOLS: dict[str, Callable[[Wiring], Setup]] = {"claude-code": _claude_code, "codex": _codex, "cursor": _cursor}
