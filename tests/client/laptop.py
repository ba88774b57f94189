"""A person's machine: a home folder of its own, and the `brain` command on it."""

import json
import os
import subprocess
import sys
from uuid import uuid4

from tests.support.server import ROOT

LAUNCHER = f"""#!{sys.executable}
import sys
sys.path.insert(0, {str(ROOT / "client")!r})
from commonbrain_client.main import main
sys.exit(main())
"""
# Long enough that a busy machine never decides a test.
PATIENT = "--timeout=60"
# Where a stand-in's facts are.
PLACE = {"topic": "General", "kind": "fact", "space": "team"}


class Laptop:
    def __init__(self, home):
        self.home, self.program = home, home / "my tools" / "brain"
        self.program.parent.mkdir(parents=True)
        self.program.write_text(LAUNCHER)
        self.program.chmod(0o755)
        self.environment = {"HOME": str(home), "PATH": os.defpath}
        self.login_file = home / ".config/commonbrain/login.json"
        self.chat = uuid4().hex  # the server remembers what a chat was given

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
        return subprocess.Popen([self.program, *arguments], env=self.environment, cwd=self.home, text=True, **pipes)

    def run(self, *arguments, input="", status=0):
        process = self.start(*arguments)
        out, err = process.communicate(input, timeout=120)
        assert process.returncode == status, out + err
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def shell(self, command, input=""):
        """As an AI tool runs a command from its settings."""
        options = {"env": self.environment, "capture_output": True, "text": True, "timeout": 120}
        return json.loads(subprocess.run(command, shell=True, input=input, check=True, **options).stdout or "null")

    def use(self, url, token):
        self.environment |= {"COMMONBRAIN_URL": url, "COMMONBRAIN_TOKEN": token}
        return self

    def hook(self, sent, *arguments):
        return json.loads(self.run("hook", PATIENT, *arguments, input=json.dumps(sent)).stdout or "null")

    def told(self, message=None, *arguments, chat=None):
        """What the model is given with this message, or at the start of the chat."""
        reply = self.hook(hook_input("claude-code", message, chat or self.chat), *arguments)
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_bytes(text.encode())
        return self.home / name

    def files(self):
        """Those of the AI tools."""
        ours = (".config", ".local", "my tools")
        paths = {path.relative_to(self.home): path for path in self.home.rglob("*") if path.is_file()}
        return {str(name): path.read_bytes().decode() for name, path in paths.items() if name.parts[0] not in ours}


def hook_input(tool, message=None, chat="chat-1"):
    """The fields that each tool sends when a chat starts, and with a message."""
    if tool == "cursor":
        common = {"conversation_id": chat, "generation_id": "g-1", "model": "m", "workspace_roots": ["/project"]}
        start = {"hook_event_name": "sessionStart", "session_id": chat, "is_background_agent": False}
        later = {"hook_event_name": "beforeSubmitPrompt", "prompt": message, "attachments": []}
    else:
        common = {"session_id": chat, "transcript_path": "/log.jsonl", "cwd": "/project", "permission_mode": "default"}
        start = {"hook_event_name": "SessionStart", "source": "startup"}
        later = {"hook_event_name": "UserPromptSubmit", "prompt": message}
        if tool == "codex":
            common |= {"model": "m", "transcript_path": None}
            later |= {"turn_id": "t-1"}
    return common | (start if message is None else later)
