import json
import threading
from uuid import uuid4

import pytest
from commonbrain_client.hook.formats import FORMATS

from tests.client.logs import LOCAL, RECORDS, write_log
from tests.client.test_connect import FILES
from tests.support.server import eventually

each_tool = pytest.mark.parametrize("tool", RECORDS)
ON = {"capture": True, "incognito": False}
RECEIPT = {"id": "1", "state": "done", "proposed": 0, "held": 0, "findings": [], "error": ""}


@pytest.fixture
def chat():
    return str(uuid4())


@pytest.fixture
def capturing(team):
    team.rest.patch("/settings", json={"capture": True}).raise_for_status()
    yield team
    team.own.set_incognito()  # which drops what is held
    team.own.set_incognito(False)


@pytest.fixture
def recorder(laptop, stand_in):
    """Points the laptop at a server that only notes the transcripts that it is sent."""

    def start(status=ON, answer=lambda: (202, RECEIPT, {})):
        sent = []

        def respond(path, body):
            return (200, status, {}) if path.endswith("/status") else sent.append(json.loads(body)) or answer()

        laptop.use(stand_in(respond), "token")
        return sent

    return start


def ending(tool, chat, log):
    return json.dumps({"hook_event_name": FORMATS[tool].end, FORMATS[tool].chat_field: chat, "transcript_path": log})


@each_tool
def test_log_shares_the_cap_of_its_chat_and_is_read_once(as_member, capturing, chat, tool):
    capturing.member.propose(f"The {tool} chat has begun.", chat=chat)
    write_log(as_member, tool, chat, *(f"Remember that {tool} owns bay {number}." for number in range(6)))
    shown = as_member.run("capture", "logs").stdout
    assert shown.endswith("1 chat: 4 proposed, 2 held until a slot is free, 0 seen before.\n")
    assert shown.count("owns bay") == 6
    assert len(capturing.waiting()) == 5
    assert "0 proposed, 0 held" in as_member.run("capture", "logs").stdout


@each_tool
def test_only_what_was_said_leaves_the_laptop(laptop, recorder, chat, tool):
    sent = recorder()
    write_log(laptop, tool, chat, "Hello <b>there</b>")
    laptop.write("logs/history.jsonl", json.dumps({"text": LOCAL}))
    helper = write_log(laptop, "codex", str(uuid4()), LOCAL)
    helper.write_text(helper.read_text().replace('"cli"', '{"subagent": "review"}'))
    laptop.run("capture", "logs")
    assert [each["chat"] for each in sent] == [chat]
    assert all(said in sent[0]["transcript"] for said in ("Hello <b>there</b>", "Noted."))
    assert "LOCAL" not in str(sent)


@pytest.mark.parametrize("tool", ["claude-code", "codex"])
def test_piped_log_keeps_its_chat_id(laptop, recorder, chat, tool):
    sent = recorder()
    laptop.run("capture", "-", input=write_log(laptop, tool, chat, "Hello").read_text())
    assert sent[0]["chat"] == chat


def test_text_and_messages_are_captured_and_a_bad_file_fails_alone(as_member, capturing):
    messages = [{"role": "tool", "content": LOCAL}, {"role": "user", "content": "Remember that ink is in room 2."}]
    as_member.write("chat.json", json.dumps({"messages": messages}, indent=2))
    as_member.write("empty.txt", "")
    piped = "User: Remember that pens are in room 3."
    done = as_member.run("capture", "gone.txt", "empty.txt", "chat.json", "-", input=piped, status=1)
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == ["gone.txt", "empty.txt"]
    assert capturing.waiting() == {"Ink is in room 2.", "Pens are in room 3."}


@pytest.mark.parametrize(("change", "cause"), [({"capture": False}, "is off"), ({"incognito": True}, "incognito")])
def test_nothing_is_sent_while_capture_is_off_or_the_person_incognito(laptop, recorder, change, cause):
    sent = recorder(ON | change)
    assert cause in laptop.run("capture", "-", input="Private words", status=1).stderr
    assert sent == []


def test_sending_stops_at_the_servers_limit(laptop, recorder):
    answers = iter([(202, RECEIPT, {}), (409, {"code": "capture_limit", "detail": "Send this later."}, {})])
    sent = recorder(answer=lambda: next(answers))
    for _ in range(4):
        write_log(laptop, "codex", str(uuid4()), "Hello")
    done = laptop.run("capture", "logs", status=1)
    assert len(sent) == 2
    assert "3 not sent" in done.stderr
    assert done.stdout.startswith("1 chat:")


def test_incognito_holds_for_a_chat_or_a_person_and_no_agent_can_end_it(as_member, capturing, chat):
    write_log(as_member, "codex", chat, "Remember that the safe is behind the map.")
    as_member.run("incognito", "--chat", chat)
    assert "Incognito, so not captured" in as_member.run("capture", "logs").stdout
    as_member.run("incognito")
    assert "/captures" in as_member.run("incognito", "--off", status=1).stderr
    assert "You are incognito" in as_member.run("capture", "logs", status=1).stderr
    assert capturing.waiting() == set()

    as_member.use(capturing.own.url, capturing.own.token).run("incognito", "--off")
    as_member.run("incognito", "--off", "--chat", chat)
    assert "1 proposed" in as_member.run("capture", "logs").stdout


@each_tool
def test_written_end_hook_captures_the_chat_and_can_be_taken_out(as_member, capturing, chat, tool):
    as_member.run("connect", tool)
    without = as_member.files()
    assert "when the chat ends" in as_member.run("connect", tool, "--capture").stdout
    [entry] = json.loads(as_member.files()[FILES[tool][1]])["hooks"][FORMATS[tool].end]
    log = write_log(as_member, tool, chat, f"Remember that the {tool} desk is upstairs.")
    assert as_member.shell(entry.get("hooks", [entry])[0]["command"], ending(tool, chat, str(log))) is None
    eventually(lambda: list(capturing.member.own_proposals(chat=chat)))
    assert capturing.waiting() == {f"The {tool} desk is upstairs."}
    log.unlink()

    as_member.run("connect", tool)
    assert as_member.files() == without
    as_member.run("connect", tool, "--capture")
    as_member.run("connect", tool, "--capture", "--undo")
    assert as_member.files() == {}


def test_end_hook_returns_while_the_server_still_hangs(laptop, recorder, chat):
    over = threading.Event()
    sent = recorder(answer=lambda: over.wait(300) and (503, None, {}))
    log = write_log(laptop, "codex", chat, "Hello")
    for path in (None, "gone.jsonl", str(log)):
        assert laptop.run("hook", "--capture", input=ending("codex", chat, path)).stdout == ""
    assert eventually(lambda: sent)[0]["chat"] == chat
    over.set()
