import json
import socket
import threading

import pytest
from commonbrain_client.hook.briefing import CHANGED, EMPTY, EXTRAS_OPENING, MOST_BYTES

from tests.client.laptop import PATIENT, PLACE, hook_input
from tests.support.server import eventually

PRINTER = "E4417 means the label printer is out of ribbon."


@pytest.fixture
def large_memory(team):
    """The first fact is the oldest, so the prompt has no room for it."""
    fact = team.admin.add(PRINTER)
    for number in range(85):
        team.admin.add(f"Locker {number} is taken.")
    assert fact["id"] not in team.member.prompt()["facts"]
    return fact


@pytest.mark.parametrize("message", [None, "Hello"])
@pytest.mark.parametrize("tool", ["claude-code", "codex", "cursor"])
def test_each_tool_gets_the_prompt_and_its_chat_id_in_its_own_format(as_member, team, tool, message):
    team.admin.add("The gate opens at six.")
    sent = hook_input(tool, message, chat=as_member.chat)
    context = (
        f"{team.member.prompt()['text']}\n\n"
        f'When you call Commonbrain\'s `propose` tool in this chat, pass "{as_member.chat}" as `chat`.'
    )
    # Exact, because Codex rejects a reply with any field that it does not know.
    assert as_member.hook(sent, tool) == (
        {"continue": True, "additional_context": context}
        if tool == "cursor"
        else {"hookSpecificOutput": {"hookEventName": sent["hook_event_name"], "additionalContext": context}}
    )


def test_hook_of_one_tool_is_silent_when_another_runs_it(as_member):
    assert as_member.hook(hook_input("cursor"), "claude-code") is None


def test_prompt_comes_again_with_every_tenth_message(as_member, team):
    team.admin.add("The gate opens at six.")
    first = as_member.told()
    assert [as_member.told("Go on") for _ in range(11)] == [""] * 9 + [first, ""]
    assert [as_member.told("Go on", "--every=3") for _ in range(2)] == ["", first]


def test_prompt_comes_again_after_a_change_or_a_compaction_and_chats_are_apart(as_member, team):
    assert EMPTY in as_member.told()
    fact = team.admin.add("The gate opens at six.")
    assert as_member.told("Go on").startswith(f"{CHANGED}\n\n{team.member.prompt()['text']}")
    assert as_member.told("Go on") == ""
    assert "six" in as_member.told("Go on", chat="../other")
    assert "six" in json.dumps(as_member.hook(hook_input("claude-code", chat=as_member.chat) | {"source": "compact"}))
    team.admin.forget(fact["id"])
    assert as_member.told("Go on").startswith(f"{CHANGED}\n\n{EMPTY}")


def test_large_memory_adds_each_relevant_fact_once(as_member, large_memory):
    assert PRINTER not in as_member.told()
    assert as_member.told("What is E4417?") == f"{EXTRAS_OPENING}\n- (General) {PRINTER}\nEnd of team memory."
    assert as_member.told("E4417 again") == ""
    assert "Locker 84" not in as_member.told("Who has locker 84?")
    pasted = "\x00\ud83d" + "zzqx " * 50_000
    assert PRINTER in as_member.told(f"{pasted} What is E4417?", chat="chat-2")


def test_message_is_sent_only_when_the_memory_is_larger_than_the_prompt(laptop, stand_in):
    calls, prompt = [], {"text": "Facts", "facts": list("abcdefghij"), "omitted": 0, "results": []}
    laptop.use(stand_in(lambda path, body: calls.append((path, json.loads(body))) or (200, prompt, {})), "token")
    laptop.told("Private words")
    assert calls == [("/api/v1/prompt", {"chat": laptop.chat, "hook": True})]
    prompt["omitted"] = 1
    laptop.told("Private words")
    assert calls[-1] == ("/api/v1/search", {"q": "Private words", "limit": 8, "chat": laptop.chat, "hook": True})
    assert not any("Private" in path.read_text() for path in (laptop.home / ".local").rglob("*") if path.is_file())


def test_facts_that_do_not_fit_beside_the_prompt_come_with_the_next_message(laptop, stand_in):
    facts = [{"id": f"id-{n}", "version": 1, "text": f"#{n} " + "仓" * 300} | PLACE for n in range(8)]
    answer = {"text": "x" * 6000, "facts": list("abcdefgh"), "omitted": 8, "results": facts}
    laptop.use(stand_in(lambda path, body: (200, answer, {})), "token")
    first, second = laptop.told("Stock?"), laptop.told("Stock?")
    assert len(first.encode()) <= MOST_BYTES
    assert [(first + second).count(fact["text"]) for fact in facts] == [1] * 8


def test_chat_goes_on_while_the_server_is_down(laptop):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        laptop.use(f"http://127.0.0.1:{closed.getsockname()[1]}", "token")
        assert list(laptop.hook(hook_input("claude-code"))) == ["systemMessage"]
        assert laptop.hook(hook_input("claude-code", "Hello")) is None
        assert laptop.hook(hook_input("cursor")) is None


def test_start_that_failed_is_made_up_for_with_the_next_message(as_member, team):
    first = as_member.told()
    as_member.use(team.member.url, "wrong").hook(hook_input("claude-code", chat=as_member.chat) | {"source": "compact"})
    assert as_member.use(team.member.url, team.member.token).told("Go on") == first


def test_server_that_hangs_is_given_up_on_and_then_left_alone(laptop, stand_in):
    over = threading.Event()
    laptop.use(stand_in(lambda path, body: over.wait(120) and (503, None, {})), "token")
    sent = json.dumps(hook_input("codex", "Hello"))
    first, second = laptop.run("hook", "--timeout=0.2", input=sent), laptop.run("hook", PATIENT, input=sent)
    over.set()
    assert first.stdout == second.stdout == ""
    assert "did not answer" in first.stderr
    assert "a moment ago" in second.stderr


@pytest.mark.parametrize("sent", ["", "{", "[]", "{}", '{"hook_event_name": "Stop", "session_id": "s"}'])
def test_input_that_is_not_understood_adds_nothing(as_member, sent):
    assert as_member.run("hook", input=sent).stdout == ""


def test_wrong_option_avoids_the_status_that_blocks_a_message(laptop):
    laptop.run("hook", "--no-such-option", status=1)


def test_hook_imports_nothing_slow(as_member):
    as_member.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    report = as_member.run("hook", PATIENT, input=json.dumps(hook_input("codex"))).stderr
    imported = {line.split("|")[-1].strip() for line in report.splitlines()}
    assert "commonbrain_client.hook.briefing" in imported
    assert not imported & {
        "tomlkit",
        "filelock",
        "asyncio",
        "http.server",
        "subprocess",
        "zipfile",
        "commonbrain_client.commands",
    }


def test_chat_is_told_of_a_fact_that_it_had_and_that_was_forgotten(as_member, team, server):
    fact = team.admin.add("The yard closes at nine.")
    as_member.told()
    admin = server.api(team.admin.token)
    eventually(lambda: admin.get(f"/facts/{fact['id']}/chats").json()["results"])
    team.admin.forget(fact["id"])
    assert "“The yard closes at nine.” no longer holds." in as_member.told("Hello")


def test_extras_say_what_is_personal_a_procedure_or_in_doubt(as_member, team):
    mine = team.own.add("My forklift is the blue one.", space="personal")
    team.admin.add("Charge a forklift", kind="procedure", details="Plug it in.")
    doubted = team.admin.add("A forklift lifts two tonnes.")
    team.member.rate(doubted["id"], "outdated")
    for text in ("The canteen is upstairs.", "Gloves are free.", "Bins go out on Tuesdays."):
        team.admin.add(text, pinned=True)
    with team.recalling(max_facts=3):
        extras = as_member.told("forklift").partition(EXTRAS_OPENING)[2]
    warning = team.member.fact(doubted["id"])["warning"]
    team.own.forget(mine["id"])
    assert set(extras.splitlines()[1:-1]) == {
        "- (about the person in this chat) My forklift is the blue one.",
        "- (a procedure: fetch it by name) Charge a forklift",
        f"- (General) A forklift lifts two tonnes. {warning}",
    }


def test_agent_that_is_to_have_few_facts_gets_no_more_extras_than_that(as_member, team):
    team.admin.add_many({"text": f"Crate {number} is full."} for number in range(12))
    for text in ("The lift is slow.", "Helmets are yellow."):
        team.admin.add(text, pinned=True)
    with team.recalling(team.members_agent, max_facts=2):
        assert as_member.told("Which crate is full?").count("Crate") == 2


def test_paused_memory_gives_a_chat_no_fact_until_it_goes_on(as_member, team):
    team.admin.add("The ramp is icy.")
    with team.recalling(paused=True):
        assert "icy" not in as_member.told() + as_member.told("Is the ramp icy?")
        assert "paused" in as_member.run("prompt").stderr
    assert "icy" in as_member.told("Go on")
