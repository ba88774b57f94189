import os
import pty
import select
import unicodedata

from commonbrain_client.terminal import inert
from hypothesis import given
from hypothesis import strategies as st

from tests.client.laptop import PLACE


def at_a_terminal(laptop, *arguments, typed):
    """Each entry of `typed` is a line for the next question, or a function that gives one."""
    keyboard, terminal = pty.openpty()
    process = laptop.start(*arguments, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    for line in typed:
        asked = b""
        while not asked.endswith((b"uit? ", b"wording: ", b"(optional): ")):
            assert select.select([keyboard], [], [], 60)[0], asked
            asked += os.read(keyboard, 4096)
        os.write(keyboard, f"{line() if callable(line) else line}\n".encode())
    assert process.wait(60) == 0
    os.close(keyboard)


def test_added_fact_is_searched_and_prompted(as_admin):
    fact = as_admin.json("add", "Toner is in cabinet 4.", "--topic=Office", "--tag=printer")
    assert fact["tags"] == ["printer"]
    assert as_admin.run("search", "toner").stdout == f"[Office] Toner is in cabinet 4.  ({fact['id']})\n"
    assert as_admin.json("prompt")["facts"] == [fact["id"]]
    assert as_admin.run("prompt").stdout == as_admin.json("prompt")["text"] + "\n"


def test_sixth_proposal_in_a_chat_fails_with_the_servers_code(as_member):
    for number in range(5):
        assert as_member.json("propose", f"Bay {number} is closed.", "--chat=c")["outcome"] == "pending"
    assert as_member.json("propose", "Bay 5 is closed.", "--chat=c", status=1)["code"] == "chat_limit"


def test_member_can_neither_add_nor_review(as_member, team):
    assert as_member.json("add", "I am in charge.", status=1)["code"] == "forbidden"
    assert as_member.json("review", status=1)["code"] == "forbidden"
    assert list(team.admin.facts()) == []


def test_masked_secret_is_reported(as_member):
    assert "Masked" in as_member.run("propose", "Reports use postgres://viewer:made-up-71@db.example/r").stderr


def test_review_shows_all_that_an_approval_covers_and_needs_its_version(as_admin, team):
    id = team.member.propose("Vans leave at five.", details="Not on\nSundays.", tags=["vans"], quote="at five")["id"]
    listed = as_admin.run("review").stdout
    assert all(part in listed for part in ("Vans leave", "Sundays.", "vans", "at five", "member@", f"{id} (version 1)"))

    assert "--version" in as_admin.run("review", "--approve", id, status=1).stderr
    assert as_admin.json("review", "--approve", id, "--version=2", status=1)["code"] == "stale_version"
    assert as_admin.json("review", "--approve", id, "--version=1")["text"] == "Vans leave at five."


def test_review_at_a_terminal_approves_edits_dismisses_and_skips(as_admin, team):
    for number in range(5):
        team.member.propose(f"Aisle {number} is wet.", chat="aisles")
    at_a_terminal(as_admin, "review", typed=["", "a", "e", "", "e", "Aisle 1 is dry.", "d", "Untrue", "s", "q"])
    assert [fact["text"] for fact in team.admin.facts()] == ["Aisle 0 is wet.", "Aisle 1 is dry."]
    assert team.member.propose("Aisle 2 is wet.")["reason"] == "Untrue"
    assert [proposal["text"] for proposal in team.admin.proposals()] == ["Aisle 3 is wet.", "Aisle 4 is wet."]


def test_review_goes_on_when_another_admin_decided_first(as_admin, team):
    first, second = (team.member.propose(f"Door {number} sticks.")["id"] for number in range(2))
    typed = [lambda: team.admin.dismiss(first, version=1) and "a", "a"]
    at_a_terminal(as_admin, "review", typed=typed)
    assert [fact["id"] for fact in team.admin.facts()] == [second]


def test_escape_codes_from_a_server_reach_the_terminal_as_text(laptop, stand_in):
    fact = PLACE | {"id": "1", "topic": "A\rB", "text": "\x1b[2J\x9b1m\nforged \u202e"}
    laptop.use(stand_in(lambda path, body: (200, {"mode": "hybrid", "results": [fact]}, {})), "token")
    assert laptop.run("search", "x").stdout == "[A\\rB] \\x1b[2J\\x9b1m\\nforged \\u202e  (1)\n"
    assert laptop.run("search", "x", "--json").stdout.isascii()


@given(st.text(st.characters()))
def test_shown_text_is_one_line_without_controls(text):
    shown = inert(text)
    assert not {unicodedata.category(character) for character in shown} & {"Cc", "Cs", "Zl", "Zp"}
    assert shown == text or not text.isprintable()
