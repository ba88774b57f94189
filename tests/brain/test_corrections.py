"""What a correction takes over from the fact that it corrects, and who is told."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from brain.actions.notebook import write_notes


def test_a_correction_approved_into_a_group_leaves_the_teams_fact(cast):
    api, group = cast.admin.api, cast.group("Sales", cast.colleague)
    old = api.add("Our courier is Redwing")
    assert api.approve(cast.waiting("Our courier is Bluefin", corrects=old["id"]), space=group).status_code == 200
    assert cast.member.api.lines() == ["Our courier is Redwing"]


def test_a_correction_cannot_turn_a_procedure_into_a_fact(cast):
    old = cast.admin.api.add("Deploy the shop", kind="procedure", details="1. Push")
    refused = cast.member.api.propose("Deploy the shop", details="1. Test", corrects=old["id"])
    assert (refused.status_code, cast.admin.api.texts("/proposals")) == (400, [])
    assert "procedure" in refused.text


def test_a_correction_takes_over_no_date_that_has_passed(cast):
    api = cast.admin.api
    old = api.add("The discount is 10%", ends_at="2020-01-01", review_at="2020-01-01")
    api.approve(cast.member.api.rate(old, "outdated", correction="The discount is 12%").json()["correction"]["id"])
    assert (api.lines(), api.texts("/facts/to-check")) == (["The discount is 12%"], [])


def test_a_chat_is_told_when_what_a_notice_gave_it_stops_holding(cast):
    def told():
        answer = cast.member.api.get("/search", q="zebra", mode="keyword", chat="c").json()
        write_notes()
        return [(each["was"], each["now"]) for each in answer.get("retractions", [])]

    fact = cast.admin.api.add("We use Redwing")
    cast.member.api.prompt(chat="c")
    write_notes()
    cast.admin.api.edit(fact, text="We use Bluefin")
    assert (told(), told()) == ([("We use Redwing", "We use Bluefin")], [])
    cast.admin.api.forget(fact)
    assert (told(), told()) == ([("We use Bluefin", None)], [])


def test_a_chat_is_told_to_fetch_new_steps(cast):
    fact = cast.admin.api.add("Deploy [staging]", kind="procedure", details="1. Push")
    assert cast.member.api.get("/fetch", id="deploy [staging]", chat="c").json()["details"] == "1. Push"
    write_notes()
    cast.admin.api.edit(fact, details="1. Test, and push")
    assert "Fetch it again" in cast.member.api.prompt(chat="c")["retractions"][0]["notice"]


def test_a_procedures_namesake_is_found_without_reading_the_others(cast):
    cast.admin.api.add("Runbook 1", kind="procedure", details="Push")
    with CaptureQueriesContext(connection) as queries:
        assert cast.admin.api.post("/facts", text="runbook 1.", kind="procedure", details="Pull").status_code == 409
    reads = [query["sql"] for query in queries if "\"kind\" = 'procedure'" in str(query["sql"])]
    assert reads
    assert all('"name_key" = ' in read for read in reads)
