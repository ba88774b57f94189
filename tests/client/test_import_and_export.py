import json
import os
import pty

import pytest
from commonbrain_client.notes import MOST_BYTES

from brain.transfer import readers
from brain.transfer.importing import STEP


def imports(team):
    return team.rest.get("/imports").json()["results"]


def test_memory_file_brings_the_notes_that_it_links_to_and_nothing_from_outside(as_admin, team):
    outside = as_admin.write("diary.md", "- The diary is private.")
    as_admin.write("memory/unlinked.md", "- Nothing links to this note.")
    as_admin.write("memory/the docks.md", "- Dock 2 floods in spring.\n- [[vans]]\n- [Back](MEMORY.md)")
    as_admin.write("memory/vans.md", "- Vans are washed on Fridays.")
    (as_admin.home / "memory/alias.md").symlink_to(outside)
    targets = ["the%20docks.md#floods", "../diary.md", outside, "alias.md", "gone.md", f"{'x' * 300}.md"]
    as_admin.write("memory/MEMORY.md", "".join(f"- [Note]({target})\n" for target in targets))
    as_admin.run("import", "memory/MEMORY.md")
    assert team.known() == {"Dock 2 floods in spring.", "Vans are washed on Fridays."}


def test_folder_sends_only_what_can_be_notes(as_admin, team):
    for name in (".git/a.md", "node_modules/b/README.md", ".env", "keys.json", "main.py", ".claude/chat.jsonl"):
        as_admin.write(f"project/{name}", "- This stays on the laptop.")
    as_admin.write("project/.claude/rules.md", "- Branches are named for tickets.")
    as_admin.write("project/docs/größe.txt", "Labels are ten centimetres wide.")
    as_admin.write("project/memory.jsonl", '"Parcels are weighed twice."')
    rows = as_admin.json("import", "project", "project/docs")["rows"]
    assert [(row["place"], row["outcome"]) for row in rows] == [
        (place, "added") for place in (".claude/rules.md", "docs/größe.txt", "memory.jsonl")
    ]


def test_failed_rows_are_all_listed_with_file_line_and_reason_and_a_retry_adds_nothing(as_admin):
    as_admin.write('"Ü".csv', "text,topic\nTape is in drawer 1.,Office\n" + f"{'long ' * 101},Office\n" * 25)
    lines = as_admin.run("import", '"Ü".csv', status=1).stdout.splitlines()
    assert [line.partition(": failed: ")[0] for line in lines[:-1]] == [f'"Ü".csv:{line}' for line in range(3, 28)]
    assert "500" in lines[0]
    assert lines[-1] == "26 rows: 1 added, 0 skipped, 25 failed."
    assert "0 added, 1 skipped, 25 failed" in as_admin.run("import", '"Ü".csv', status=1).stdout


def test_dry_run_shows_the_facts_and_leaves_nothing(as_admin, team):
    before = imports(team)
    shown = as_admin.run("import", "-", "--dry-run", input="# Yard\n- Salt is kept by the gate.").stdout
    assert "Standard input:2: new: [Yard] Salt is kept by the gate." in shown
    assert (team.known(), imports(team)) == (set(), before)


def test_review_and_space_decide_where_facts_go(as_admin, team):
    assert "1 waiting for approval" in as_admin.run("import", "-", "--review", input="Mops dry outside.").stdout
    id = as_admin.json("import", "-", "--space=personal", input="I cycle to work.")["id"]
    assert (team.waiting(), team.known(space="team")) == ({"Mops dry outside."}, set())
    assert team.known(space="personal") == {"I cycle to work."}
    as_admin.run("import", "--undo", id)


def test_long_import_shows_progress_at_a_terminal_and_can_be_undone(as_admin, team):
    as_admin.write("bins.txt", "".join(f"- Bin {number} is blue.\n" for number in range(STEP + 1)))
    screen, terminal = pty.openpty()
    report = json.loads(as_admin.start("import", "bins.txt", "--json", stderr=terminal).communicate(timeout=120)[0])
    assert b"Sending bins.txt" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert report["added"] == len(report["rows"]) == len(team.known()) == STEP + 1
    as_admin.run("import", "--undo", report["id"], "--dry-run", status=1)
    assert as_admin.run("import", "--undo", report["id"]).stdout == "Undone.\n"
    assert team.known() == set()


@pytest.mark.parametrize(("path", "cause"), [("large", "50 MB"), ("empty", "No notes"), ("gone.md", "No such file")])
def test_what_cannot_be_imported_is_refused_without_a_call(laptop, stand_in, path, cause):
    calls = []
    laptop.use(stand_in(lambda *call: calls.append(call) or (500, None, {})), "token")
    laptop.write("empty/main.py", "")
    for name in "ab":
        os.truncate(laptop.write(f"large/{name}.md", ""), MOST_BYTES // 2 + 1)
    assert cause in laptop.run("import", path, status=1).stderr
    assert calls == []


def test_limit_is_the_servers():
    assert MOST_BYTES == readers.MOST_BYTES


def test_member_is_told_why_a_large_import_is_refused(as_member):
    assert as_member.json("import", "-", input="- I am in charge.\n" * 1_000_000, status=1)["code"] == "forbidden"


@pytest.mark.parametrize("format", ["markdown", "csv"])
def test_export_is_the_servers_file_and_imports_as_nothing_new(as_admin, team, format):
    team.admin.add(f"=Größe 仓 in {format}", details="One\nTwo")
    as_admin.run("export", f"--format={format}", "-o", "out")
    assert (as_admin.home / "out").read_bytes() == team.rest.get("/export", params={"format": format}).content
    assert f"Größe 仓 in {format}" in as_admin.run("export", f"--format={format}").stdout
    assert "Größe" not in as_admin.run("export", f"--format={format}", "--space=personal").stdout
    assert "0 added, 1 skipped" in as_admin.run("import", "out").stdout


def test_archive_is_for_admins_and_a_refusal_leaves_the_old_file(as_admin, team):
    as_admin.run("export", "--format=archive", "-o", "team.jsonl")
    before = as_admin.files()
    assert json.loads(before["team.jsonl"].partition("\n")[0])["format"] == "commonbrain-archive"
    as_admin.use(team.member.url, team.member.token).run("export", "--format=archive", "-o", "team.jsonl", status=1)
    assert as_admin.files() == before


@pytest.mark.parametrize("headers", [{"Content-Length": "999", "Content-Disposition": "attachment"}, {}])
def test_download_that_is_cut_short_or_is_no_export_leaves_the_old_file(laptop, stand_in, headers):
    laptop.use(stand_in(lambda path, body: (200, "Something", headers)), "token").write("out", "Old")
    laptop.run("export", "-o", "out", status=1)
    assert laptop.files() == {"out": "Old"}
