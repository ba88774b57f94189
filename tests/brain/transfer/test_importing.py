import io
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.models import F
from django.utils import timezone

from brain.models import Import, VectorJob
from brain.tasks import clear_expired, run_imports, run_upkeep
from brain.transfer import importing
from tests.support.cast import index
from tests.support.database import at_once, every_row

NOTES = "---\ntitle: Notes\n---\n- Toner is in cabinet 4\n- Lunch is at one\n"


def lines(count):
    return "text\n" + "".join(f"Locker {n} is blue\n" for n in range(count))


def counts(report):
    return report["state"], report["added"], report["skipped"], report["failed"]


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(importing, "STEP", 4)


def test_a_file_becomes_known_at_once_and_a_second_run_adds_nothing(cast):
    api = cast.admin.api
    assert counts(api.imported(NOTES, "notes.md")) == ("done", 2, 1, 0)
    assert cast.member.api.prompt()["text"].splitlines()[1:-1] == [
        "## General",
        "- Toner is in cabinet 4",
        "- Lunch is at one",
    ]
    assert counts(api.imported(NOTES, "notes.md")) == ("done", 0, 3, 0)


def test_a_large_imports_vectors_wait_for_its_words_and_hold_up_no_other_fact(cast, small_steps, monkeypatch):
    monkeypatch.setattr(importing, "ROWS_A_SECOND", 0.01)
    api = cast.admin.api
    api.imported(lines(10))
    api.add("Toner is in cabinet 4")
    index()
    assert api.get("/status").json()["unindexed"] == 10
    assert len(api.get("/search?q=locker").json()["results"]) == 10
    VectorJob.objects.update(due_at=F("due_at") - timedelta(seconds=1000))
    index()
    assert api.get("/status").json()["unindexed"] == 0


def test_every_row_is_accounted_for_with_its_line_and_reason(cast, small_steps):
    rows = [f"Locker {n} is blue" for n in range(10)]
    rows[6], rows[8] = "x" * 7000, "locker 0 is blue."
    report = cast.admin.api.imported("\ufefftext\n" + "\n".join(rows))
    assert counts(report) == ("done", 8, 1, 1)
    assert [(row["line"], row["reason"]) for row in report["problems"]] == [
        (8, "text: This is 7,000 characters long; the limit is 500."),
        (10, "This repeats line 2."),
    ]
    assert [row["line"] for row in cast.admin.api.get(f"/imports/{report['id']}/rows").json()["results"]] == list(
        range(2, 12)
    )


def test_an_import_brings_nothing_back_and_approves_nothing(cast):
    api = cast.admin.api
    api.imported(lines(2))
    api.forget(api.get("/facts").json()["results"][0])
    cast.waiting("Locker 2 is blue")
    report = api.imported(lines(3))
    assert (counts(report), api.texts("/facts")) == (("done", 0, 3, 0), ["Locker 1 is blue"])
    assert "forgotten" in report["problems"][0]["reason"]


@pytest.mark.parametrize(("content", "cause"), [
    ("", "No facts"),
    ("text,date\nToner is low,03/04/2026\n", "could have the day or the month first"),
    ('{"format":"commonbrain-archive","version":1}', "import-team"),
])  # fmt: skip
def test_a_file_that_cannot_be_read_is_refused_with_the_cause_and_leaves_nothing(cast, content, cause):
    api = cast.admin.api
    before = every_row()
    assert cause in api.upload(content).json()["detail"]
    assert every_row() == before


def test_a_file_past_the_limit_is_refused_unread_and_json_is_told_how_to_send_one(cast):
    response = cast.admin.api.client.generic("POST", "/api/v1/imports", b"x", CONTENT_LENGTH=str(51 * 2**20))
    assert (response.status_code, "50 MB" in response.json()["detail"]) == (413, True)
    assert "multipart" in cast.admin.api.post("/imports", file="x").json()["detail"]


def test_no_secret_reaches_a_row_even_in_a_preview_and_erasing_leaves_no_text(cast):
    api, secret = cast.admin.api, "postgres://viewer:made-up-pw-71@db.example/reports"
    preview = api.imported(
        f"text,pinned\nReports use {secret},\nAlso {secret},maybe", f"{secret[11:]}.csv", dry_run=True
    )
    assert (counts(preview), preview["masked"], api.texts("/facts")) == (("preview", 1, 0, 1), 1, [])
    assert "made-up-pw-71" not in every_row()
    assert counts(api.post(f"/imports/{preview['id']}/confirm").json()) == ("done", 1, 0, 1)
    api.post(f"/facts/{api.get('/facts').json()['results'][0]['id']}/erase", version=1)
    assert "Reports use" not in every_row()


def test_a_batch_for_review_waits_outside_the_caps_behind_agents_proposals(cast, small_steps):
    api = cast.admin.api
    batch = api.imported(lines(60), review=True)["id"]
    assert (len(api.texts("/proposals", batch=batch)), cast.member.api.lines()) == (60, [])
    assert api.propose("An admin's own").status_code == 201
    page = cast.admin.browser.get("/memory")
    assert (page.context["cards"][0].fact.text, "60 from" in page.text) == ("An admin's own", True)
    api.dismiss(api.get("/proposals").json()["results"][0]["id"])
    api.post(f"/imports/{batch}/approve")
    run_imports()
    assert (len(cast.member.api.lines()), api.texts("/proposals")) == (59, ["An admin's own"])


def test_undo_erases_what_nobody_has_changed_so_that_it_can_be_imported_again(cast, small_steps):
    api = cast.admin.api
    api.add("Locker 9 is blue")
    batch = api.imported(lines(10))["id"]
    edited, forgotten, *_ = api.get("/facts").json()["results"][1:]
    api.edit(edited, text="Locker 0 is red")
    api.forget(forgotten)
    api.post(f"/imports/{batch}/undo")
    run_imports()
    assert api.get(f"/imports/{batch}").json().items() >= {"state": "undone", "kept": 2}.items()
    assert api.texts("/facts") == ["Locker 9 is blue", "Locker 0 is red"]
    assert counts(api.imported(lines(10))) == ("done", 7, 3, 0)


def test_rows_carry_their_space_pin_and_dates_and_one_past_a_limit_fails_alone(cast):
    cast.group("Lab")
    rows = ["Goggles hang here,lab,,2026-03-01T00:30:00+09:00", "Mine,personal,,", "Lost,Sales,,"]
    rows += [f"{letter * 500},,yes," for letter in "abcde"]
    report = cast.admin.api.imported("\n".join(["text,space,pinned,date", *rows]))
    assert [(row["line"], row["reason"][:14]) for row in report["problems"]] == [
        (4, "You can't add "),
        (9, "That would pin"),
    ]
    (fact,) = cast.admin.api.get("/facts", space="Lab").json()["results"]
    assert fact["created_at"] == "2026-02-28T15:30:00Z"
    assert cast.owner.api.get("/imports").json()["results"] == []


def test_a_member_imports_into_their_own_space_only(cast):
    assert cast.member.own_api.upload(NOTES).status_code == 403
    assert cast.member.own_api.imported("text,space\nI like tea,team", space="personal")["added"] == 1
    assert (cast.member.api.lines(), cast.admin.api.lines(), cast.admin.api.get("/imports").json()["results"]) == (
        ["I like tea"],
        [],
        [],
    )


def test_a_step_that_is_cut_off_is_taken_again_and_adds_nothing_twice(cast, small_steps, monkeypatch, time_machine):
    batch = cast.admin.api.upload(lines(10)).json()["id"]
    with monkeypatch.context() as patch:
        patch.setattr(Import, "save", lambda self: (_ for _ in ()).throw(OperationalError()))
        with pytest.raises(OperationalError):
            run_imports()
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    run_imports()
    assert counts(cast.admin.api.get(f"/imports/{batch}").json()) == ("done", 10, 0, 0)


def test_an_import_stops_when_its_person_is_no_longer_an_admin(cast, small_steps):
    batch = cast.admin.api.upload(lines(10)).json()["id"]
    cast.owner.browser.post(f"/team/members/{cast.admin.membership.id}/role", {"role": "member"})
    run_imports()
    assert counts(cast.owner.api.get(f"/imports/{batch}").json()) == ("failed", 4, 0, 0)


def test_teams_take_turns(cast, small_steps):
    large, small = cast.admin.api.upload(lines(40)).json(), cast.outsider.api.upload(lines(8)).json()
    for _ in range(2):
        importing.run_imports(seconds=0)
    assert cast.outsider.api.get(f"/imports/{small['id']}").json()["state"] == "done"
    assert cast.admin.api.get(f"/imports/{large['id']}").json()["state"] == "running"


def test_two_workers_and_two_imports_of_one_file_add_each_fact_once(committed_cast, small_steps):
    apis = committed_cast.admin.api, committed_cast.owner.api
    at_once(*(lambda api=api: api.upload(lines(30)) for api in apis))
    at_once(*[lambda: importing.run_imports(seconds=60)] * 2)
    assert sorted(Import.objects.values_list("state", flat=True)) == ["done", "done"]
    assert sum(Import.objects.values_list("added", flat=True)) == len(apis[0].texts("/facts")) == 30


def test_a_preview_that_nobody_confirms_is_deleted(cast, time_machine):
    cast.admin.api.imported(NOTES, dry_run=True)
    time_machine.move_to(timezone.now() + timedelta(days=2))
    clear_expired()
    assert "Toner" not in every_row()


def test_several_files_are_read_as_one_folder(cast):
    files = [io.BytesIO(b"- [Office](office.md)"), io.BytesIO(b"Toner is in cabinet 4")]
    files[0].name, files[1].name = "MEMORY.md", "office.md"
    report = cast.admin.api.client.post("/api/v1/imports", {"file": files}).json()
    assert (counts(report), report["problems"][0]["place"]) == (("done", 1, 1, 0), "MEMORY.md")


def test_a_row_cannot_widen_itself_from_the_chosen_space_to_the_team(cast):
    cast.admin.api.post("/spaces", name="Lab")
    cast.admin.api.imported("text,space\nAnswer in French,team", space="Lab")
    assert (cast.admin.api.texts("/facts", space="Lab"), cast.member.api.lines()) == (["Answer in French"], [])


def test_a_call_with_no_body_is_told_what_is_missing(cast):
    response = cast.admin.api.client.generic("POST", "/api/v1/imports")
    assert (response.status_code, "file" in response.json()["detail"]) == (400, True)


@pytest.mark.parametrize("how", ["approved in a batch", "approved alone", "typed by hand", "kept by upkeep"])
def test_undo_spares_what_a_person_has_decided_on_by_itself(cast, how):
    api, text = cast.admin.api, "Invoices are due in 45 days"
    old = api.add("Invoices are due in 30 days")
    batch = api.imported(f"text\n{text}\n", review=how != "kept by upkeep")["id"]
    if how == "approved in a batch":
        api.post(f"/imports/{batch}/approve")
    elif how == "approved alone":
        api.approve(api.get("/proposals").json()["results"][0]["id"], replaces=[{"id": old["id"], "version": 1}])
    elif how == "typed by hand":
        api.add(text)
    else:
        index()
        api.post("/upkeep")
        run_upkeep()
        (change,) = api.get("/changes").json()["results"]
        api.post(
            f"/changes/{change['id']}/approve", seen=[{"id": each["id"], "version": 1} for each in change["facts"]]
        )
    assert text in api.texts("/facts")
    api.post(f"/imports/{batch}/undo")
    assert (text in api.texts("/facts")) == (how != "approved in a batch")


def test_the_card_of_a_row_that_asks_for_a_pin_says_so(cast):
    cast.admin.api.imported("text,pinned\nLunch is at noon,true\n", review=True)
    assert "pinned: in every prompt" in cast.owner.browser.get("/memory").text
