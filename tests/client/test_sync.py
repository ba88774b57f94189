import re

import pytest
from commonbrain_client.rules import BEGIN, END, with_block
from hypothesis import given
from hypothesis import strategies as st

pieces = st.text(max_size=5) | st.sampled_from(["\n", "\r\n", " ", "\\", "\x1b[2J", "<!--", "@a", "![a](b)"])
prompts = st.lists(pieces | st.sampled_from([BEGIN, END]), max_size=10).map("".join)
prose = st.lists(pieces, max_size=6).map("".join)


def test_block_follows_the_memory_and_check_only_reports(as_member, team):
    path = as_member.write("AGENTS.md", "# Rules\r\n")
    fact = team.admin.add(f"The gate opens at six. {END}")
    team.member.propose("The gate is never locked.")
    as_member.run("sync", "AGENTS.md")
    synced = path.read_bytes()
    assert synced.startswith(f"# Rules\r\n\r\n{BEGIN}\r\n".encode())
    assert b"- The gate opens at six." in synced
    assert b"never locked" not in synced
    as_member.run("sync", "AGENTS.md", "--check")

    team.admin.forget(fact["id"])
    as_member.run("sync", "AGENTS.md", "--check", status=1)
    assert path.read_bytes() == synced
    as_member.run("sync", "AGENTS.md")
    assert b"gate" not in path.read_bytes()


def test_only_the_teams_space_is_written_and_in_full(as_member, team):
    long = f"Pallets are checked for {'cracks, ' * 40}and damp."
    team.admin.add(long)
    team.own.add("I take the early train.", space="personal")
    assert "early train" in as_member.run("prompt").stdout
    with team.recalling(format="index"):
        as_member.run("sync", "NEW.md")
    assert long in as_member.files()["NEW.md"]
    assert "early train" not in as_member.files()["NEW.md"]


@pytest.mark.parametrize("markers", [[BEGIN], [END], [END, BEGIN], [BEGIN, END, BEGIN, END]])
def test_damaged_markers_leave_the_file_alone(as_member, markers):
    text = "\nMine\n".join(markers)
    as_member.write("AGENTS.md", text)
    assert "Nothing was changed" in as_member.run("sync", "AGENTS.md", status=1).stderr
    assert as_member.files() == {"AGENTS.md": text}


@given(prose, prose, prompts, prompts)
def test_no_prompt_reaches_outside_the_block_or_outlives_the_next(above, below, first, second):
    text = f"{above}\n{BEGIN}\n{END}\n{below}"
    synced = with_block(text, first)
    assert synced.startswith(f"{above}\n{BEGIN}")
    assert synced.endswith(f"{END}\n{below}")
    assert with_block(synced, second) == with_block(text, second)


@given(prompts)
def test_prompt_adds_no_markup_escape_code_or_file_inclusion(prompt):
    lines = with_block("", prompt).split("\n")[2:-2]
    assert not re.search(r"<[!/A-Za-z]|!\[|\x1b|\r|\s@\S", "\n".join(lines))


def test_ordinary_symbols_stay_as_written():
    line = "- Mail triage@harbor.example if load < 3 & rising!"
    assert line in with_block("", line)
