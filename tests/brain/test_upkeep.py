import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from accounts.models import Person
from brain.actions import upkeep
from brain.tasks import clear_expired, run_upkeep
from tests.support.cast import index
from tests.support.database import every_row

SAME = ["Invoices are due in 30 days", "Invoices are due within 30 days"]
CONFLICT = ["The discount cap is 10%", "The discount cap is 15%"]


@pytest.fixture
def untidy(cast):
    api = cast.admin.api
    api.add(SAME[0], topic="Money", tags=["billing"], details="Since 2024", pinned=True)
    api.add_all([SAME[1], *CONFLICT, "The courier collects parcels at noon", "Herons nest by the river"])
    api.add("The courier takes parcels of up to 20 kilos", topic="Post")
    for text in ("I sit upstairs", "I sit upstairs now"):
        cast.admin.api.add(text, space="personal")
    index()
    return api


def run(api):
    assert api.post("/upkeep").status_code == 202
    run_upkeep()
    return {change["kind"]: change for change in api.get("/changes").json()["results"]}


def approve(api, change, **choice):
    seen = [{"id": fact["id"], "version": fact["version"]} for fact in change["facts"]]
    return api.post(f"/changes/{change['id']}/approve", seen=seen, **choice)


def test_it_proposes_a_merge_a_conflict_and_a_topic_and_changes_nothing_by_itself(untidy):
    before = untidy.prompt()
    changes = run(untidy)
    assert {kind: [fact["text"] for fact in change["facts"]] for kind, change in changes.items()} == {
        "duplicate": SAME[::-1],
        "conflict": CONFLICT[::-1],
        "refile": ["The courier collects parcels at noon"],
    }
    assert (changes["refile"]["topic"], untidy.prompt(), run(untidy)) == ("Post", before, changes)


def test_facts_that_merely_differ_are_no_conflict(cast):
    alike = ["Imke is lactose intolerant", "Imke can't have dairy, as she is lactose intolerant"]
    opposed = ["Contractors may use the VPN", "Contractors may not use the VPN"]
    cast.admin.api.add_all([*alike, "Tomas likes green tea", "Tomas likes black tea", *opposed], topic="People")
    index()
    run(cast.admin.api)
    changes = cast.admin.api.get("/changes").json()["results"]
    assert [[fact["text"] for fact in change["facts"]] for change in changes] == [opposed[::-1]]


def test_approving_merges_without_losing_a_pin_tags_or_details_and_can_keep_the_older(untidy):
    changes = run(untidy)
    merged = approve(untidy, changes["duplicate"]).json()
    assert (
        merged.items()
        >= {"text": SAME[1], "topic": "Money", "tags": ["billing"], "details": "Since 2024", "pinned": True}.items()
    )
    assert (
        approve(untidy, changes["conflict"], keep=changes["conflict"]["facts"][1]["id"]).json()["text"] == CONFLICT[0]
    )
    assert approve(untidy, changes["refile"]).json()["topic"] == "Post"
    assert sorted(untidy.texts("/facts/past")) == [SAME[0], CONFLICT[1]]


def test_a_change_holds_only_for_what_was_seen_and_a_dismissed_one_stays_away(untidy):
    changes = run(untidy)
    untidy.edit(changes["conflict"]["facts"][0], details="Agreed in May")
    assert approve(untidy, changes["conflict"]).json()["code"] == "stale_version"
    untidy.forget(changes["duplicate"]["facts"][0])
    assert approve(untidy, changes["duplicate"]).status_code == 404
    untidy.post(f"/changes/{changes['conflict']['id']}/dismiss")
    assert run(untidy).keys() == {"refile"}


def test_it_stops_at_a_queue_that_a_person_can_get_through(untidy, monkeypatch):
    monkeypatch.setattr(upkeep, "MOST_WAITING", 2)
    assert (len(run(untidy)), "run it again" in untidy.get("/upkeep").json()["last_run"]["error"]) == (2, True)


def test_it_runs_each_week_over_what_has_changed_unless_turned_off(untidy, time_machine):
    looked_at = []
    for days in (6, 2, 3, 5, 8):
        time_machine.move_to(timezone.now() + timedelta(days=days))
        untidy.patch("/settings", upkeep=len(looked_at) < 4)
        untidy.add(f"Something new, number {len(looked_at)}")
        time_machine.shift(60)
        clear_expired()
        run_upkeep()
        looked_at.append((untidy.get("/upkeep").json()["last_run"] or {}).get("looked_at"))
    assert looked_at == [None, 9, 9, 2, 2]


def test_a_model_drafts_a_summary_and_grounded_patterns_which_wait_outside_the_caps(cast, chat_model):
    api = cast.admin.api
    api.add_all(
        [f"{name} orders on Mondays" for name in ["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak", "Pine", "Yew"]],
        topic="Cafés",
    )
    patterns = [{"text": "Cafés order on Mondays.", "facts": [1, 2, 3]}, {"text": "Made up.", "facts": [1, 99, 100]}]
    chat_model.usual = {"summary": "Eight cafés, all on Mondays.", "patterns": patterns}
    for _ in range(2):
        run(api)
    waiting = api.get("/proposals").json()["results"]
    assert [(row["kind"], row["text"]) for row in waiting] == [
        ("summary", "Eight cafés, all on Mondays."),
        ("fact", "Cafés order on Mondays."),
    ]
    assert (len(chat_model.asked), len(api.lines())) == (1, 8)
    page = cast.admin.browser.get("/memory").text
    assert (page.count("Drafted by the background model"), page.count('<blockquote class="quote"')) == (2, 3)


def test_the_command_with_dry_run_prints_and_saves_nothing(untidy):
    before, printed = every_row(), io.StringIO()
    call_command("upkeep", "--team=oak-lab", "--dry-run", stdout=printed)
    assert (f"conflict: “{CONFLICT[1]}” and “{CONFLICT[0]}”" in printed.getvalue(), every_row()) == (True, before)
    call_command("upkeep", "--team=oak-lab", stdout=printed)
    assert "looked at 7 facts, and proposed 3" in printed.getvalue()


def test_a_person_can_have_a_search_rewritten_and_the_operator_can_test_the_model(cast, chat_model):
    Person.objects.filter(id=cast.owner.person.id).update(is_operator=True)
    chat_model.script = [{"query": "when invoices are due"}, {"query": "when invoices are due"}, 401]
    assert "q=when+invoices+are+due" in cast.member.browser.post("/memory/rewrite", {"q": "wen r bills"}).url
    assert "It answered in" in cast.owner.browser.post("/memory/upkeep/test", follow=True).text
    assert "did not accept the key" in cast.owner.browser.post("/memory/upkeep/test", follow=True).text
