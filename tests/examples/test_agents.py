"""Each example as its own process, between the real server and a stand-in for the model."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.support.server import ROOT, new_team

pytestmark = pytest.mark.parametrize("example", sorted(path.name for path in (ROOT / "examples").glob("*_agent.py")))

KNOWN = "Toner is in cabinet 4"
MESSAGE = "Here is how we ship"


class StandInModel(BaseHTTPRequestHandler):
    """Calls `propose` with the next scripted arguments, and answers in words when none are left."""

    def do_POST(self):
        turn = len(self.server.requests)
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        message, finish = {"role": "assistant", "content": "That is all."}, "stop"
        if turn < len(self.server.script):
            function = {"name": "propose", "arguments": json.dumps(self.server.script[turn])}
            call = {"id": f"call-{turn}", "type": "function", "function": function}
            message, finish = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
        choice = {"index": 0, "message": message, "finish_reason": finish}
        completion = {"id": f"turn-{turn}", "object": "chat.completion", "created": 0, "model": "stand-in"}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(completion | {"choices": [choice]}).encode())


@contextmanager
def stand_in_model(script):
    with HTTPServer(("127.0.0.1", 0), StandInModel) as model:
        model.script, model.requests = script, []
        Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


def converse(example, server, token, script):
    """Returns the last request that the model got, which holds the whole conversation."""
    with stand_in_model(script) as model:
        # Nothing else is inherited, so a developer's own keys, proxies and tracing stay out of it.
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(ROOT / "client"),
            "COMMONBRAIN_URL": server.url,
            "COMMONBRAIN_TOKEN": token,
            "OPENAI_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
            "OPENAI_API_KEY": "unused",
            "OPENAI_MODEL": "stand-in",
            "LANGSMITH_TRACING": "false",
        }
        command = [sys.executable, ROOT / "examples" / example, MESSAGE]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stdout) == (0, "That is all.\n"), done.stderr
    return model.requests[-1]


def tool_results(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


@pytest.fixture(scope="module")
def team(server):
    slug = new_team()
    admin = server.api(server.token(slug))
    admin.post("/facts", json={"text": KNOWN}).raise_for_status()
    return admin, server.token(slug, role="member", scope="propose", agent="Example")


def test_the_model_gets_the_prompt_and_is_refused_its_sixth_proposal(example, server, team):
    admin, token = team
    texts = [f"Route {number} of {example} goes by rail" for number in range(6)]

    request = converse(example, server, token, [{"text": text, "topic": "Shipping"} for text in texts])

    system = request["messages"][0]
    assert system["role"] == "system"
    assert KNOWN in system["content"]
    assert "by rail" not in system["content"]
    (tool,) = request["tools"]
    assert (tool["function"]["name"], set(tool["function"]["parameters"]["properties"])) == (
        "propose",
        {"text", "topic"},
    )
    *accepted, refused = tool_results(request)
    assert ["wait" in told.lower() for told in accepted] == [True] * 5
    assert "nothing was saved" in refused.lower()
    waiting = [row for row in admin.get("/proposals").json()["results"] if example in row["text"]]
    assert sorted(row["text"] for row in waiting) == texts[:5]
    assert {(row["agent"], row["chat_title"], row["topic"]) for row in waiting} == {("Example", MESSAGE, "Shipping")}


def test_the_model_is_told_of_a_repeat_and_of_bad_arguments(example, server, team):
    admin, token = team
    before = admin.get("/proposals").json()
    script = [{"text": KNOWN, "topic": ""}, {"text": "word " * 101, "topic": ""}, {"topic": "Shipping"}]

    repeat, too_long, missing = tool_results(converse(example, server, token, script))

    assert "known" in repeat.lower()
    assert "500" in too_long
    assert "required" in missing
    assert admin.get("/proposals").json() == before
