"""Both TypeScript SDKs and the Inspector's command line, against `serve`."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from django.conf import settings

from brain.connector.tools import TOOLS
from tests.support.server import new_team

SOURCE = Path(__file__).parent / "node"
KNOWN = "Toner is in cabinet 4"


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """Runs Node beside the pinned packages, which are installed once, outside the checkout."""
    if not (shutil.which("node") and shutil.which("npm")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("The TypeScript clients need Node 20 or later and npm on the PATH.")
    packages = settings.CACHE_DIR / f"node-{hashlib.sha256((SOURCE / 'package.json').read_bytes()).hexdigest()[:12]}"
    shutil.copytree(SOURCE, packages, dirs_exist_ok=True)
    if not (packages / "complete").exists():
        subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=packages, check=True)
        (packages / "complete").touch()
    # The Inspector keeps its settings in the home folder.
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("home"))}

    def run(*arguments):
        done = subprocess.run(
            ["node", *arguments], cwd=packages, env=environment, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


def sdk(package, revision):
    def command(url, token, tool=None, arguments=None):
        return ["ask.js", package, revision, url, token, *([tool, json.dumps(arguments)] if tool else [])]

    return command


def inspector(url, token, tool=None, arguments=None):
    command = ["node_modules/.bin/mcp-inspector", "--cli", url, "--transport", "http"]
    command += ["--header", f"Authorization: Bearer {token}", "--method"]
    if not tool:
        return [*command, "tools/list"]
    pairs = [f"{name}={value}" for name, value in arguments.items()]
    return [*command, "tools/call", "--tool-name", tool, "--tool-arg", *pairs]


@pytest.mark.parametrize(
    "command",
    [sdk("sdk", "2025-11-25"), sdk("client", "2026-07-28"), inspector],
    ids=["sdk-1", "sdk-2", "inspector"],
)
def test_the_client_lists_and_calls_every_tool(server, node, command):
    team = new_team()
    admin = server.api(server.token(team))
    fact = admin.post("/facts", json={"text": KNOWN, "details": "The key is at reception"}).json()
    address = f"{server.url}/mcp", server.token(team, role="member", scope="propose", agent="Node")
    calls = {
        "recall": ({"query": "toner"}, KNOWN),
        "search": ({"query": "toner", "limit": 3}, fact["id"]),
        "fetch": ({"id": fact["id"]}, "The key is at reception"),
        "rate": ({"id": fact["id"], "rating": "helpful"}, "tentative"),
        "propose": ({"text": "We ship by rail", "chat": "first"}, "pending"),
    }

    listed = [tool["name"] for tool in node(*command(*address))["tools"]]

    assert listed == list(TOOLS)
    assert set(listed) == set(calls), "Every tool needs a row in `calls`."
    for tool, (arguments, expected) in calls.items():
        result = node(*command(*address, tool, arguments))
        assert not result.get("isError"), result
        assert expected in json.dumps(result["structuredContent"])
        assert expected in result["content"][0]["text"]
    (waiting,) = admin.get("/proposals").json()["results"]
    assert (waiting["text"], waiting["agent"]) == ("We ship by rail", "Node")
