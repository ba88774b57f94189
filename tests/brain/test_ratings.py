from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.actions.notebook import write_notes
from brain.text.fingerprints import CONTESTED_NOTE
from brain.text.ratings import Voice, judge, weight_of
from tests.support.database import every_row

TEXT = "The depot opens at six"
NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture
def fact(cast):
    return cast.admin.api.add(TEXT)


@pytest.mark.parametrize(
    ("reports", "verdict"),
    [
        ("member helpful", "tentative"),
        ("member helpful, member helpful", "tentative"),
        ("member helpful, colleague helpful", "preferred"),
        ("member helpful, colleague outdated", "contested"),
        ("member outdated, colleague outdated", "dead_end"),
        ("member outdated, member helpful", "tentative"),
    ],
)
def test_each_reporter_counts_once_and_agents_alone_only_add_the_note(cast, fact, reports, verdict):
    for who, rating in map(str.split, reports.split(", ")):
        answer = getattr(cast, who).api.rate(fact, rating).json()
    is_doubted = verdict in ("contested", "dead_end")
    assert answer["verdict"] == verdict
    assert cast.member.api.lines() == [TEXT + CONTESTED_NOTE * is_doubted]
    assert cast.admin.api.texts("/facts/to-check") == [TEXT] * is_doubted
    assert cast.member.api.propose(cast.member.api.lines()[0]).json()["outcome"] == "already_known"


@pytest.mark.parametrize(("who", "pinned", "stays"), [
    ("member member", False, True),
    ("member colleague", False, False),
    ("member colleague", True, True),
    ("admin", False, False),
    ("admin", True, False),
])  # fmt: skip
def test_a_dead_end_leaves_the_prompt_by_an_admin_or_two_people_and_stays_searchable(cast, who, pinned, stays):
    fact = cast.admin.api.add(TEXT, pinned=pinned)
    for name in who.split():
        getattr(cast, name).rate_on_page(fact, "outdated")
    assert cast.member.api.prompt().items() >= {"facts": [fact["id"]] * stays, "omitted": 0}.items()
    assert cast.member.api.get("/search", q="depot").json()["results"][0]["warning"]
    assert cast.member.api.search("depot", hook=True) == [TEXT] * stays


def test_agents_cannot_overturn_a_ruling_and_a_confirmation_settles_everything(cast, fact):
    cast.member.api.prompt(chat="c")
    write_notes()
    cast.member.api.rate(fact, "outdated")
    cast.admin.api.rate(fact, "outdated")
    for someone in (cast.member, cast.colleague):
        assert someone.api.rate(fact, "helpful").json()["verdict"] == "dead_end"
    assert (cast.member.api.lines(), cast.admin.api.texts("/facts/to-check")) == ([], [])
    assert "no longer holds" in cast.member.api.prompt(chat="c")["retractions"][0]["notice"]
    assert cast.owner.api.post(f"/facts/{fact['id']}/confirm", version=1).json()["verdict"] == "preferred"
    assert cast.member.api.lines() == [TEXT]


def test_no_agent_overrules_two_people_but_a_third_person_does(cast, fact):
    cast.member.api.rate(fact, "helpful")
    for someone in (cast.member, cast.colleague):
        someone.rate_on_page(fact, "outdated")
    cast.colleague.api.rate(fact, "helpful")
    assert cast.member.api.lines() == []
    cast.owner.rate_on_page(fact, "helpful")
    assert cast.member.api.lines() == [TEXT + CONTESTED_NOTE]


def test_pinning_a_dead_end_puts_it_back_and_a_correction_keeps_its_dates(cast, fact):
    cast.admin.api.rate(fact, "outdated")
    pinned = cast.admin.api.edit(fact, pinned=True, ends_at="2099-01-01").json()
    assert cast.member.api.lines() == [TEXT]
    id = cast.member.api.rate(fact, "outdated", correction="The depot opens at five").json()["correction"]["id"]
    assert cast.admin.api.approve(id).json().items() >= {"pinned": True, "ends_at": pinned["ends_at"]}.items()


def test_new_wording_starts_without_reports_and_other_edits_keep_them(cast, fact):
    cast.member.api.rate(fact, "outdated")
    tagged = cast.admin.api.edit(fact, tags=["depot"]).json()
    reworded = cast.admin.api.edit(tagged, text="The depot opens at seven").json()
    assert (tagged["verdict"], reworded["verdict"]) == ("dead_end", None)
    assert cast.member.api.rate(fact, "outdated", version=1).json()["code"] == "stale_version"
    assert [row["is_open"] for row in cast.admin.api.get(f"/facts/{fact['id']}/ratings").json()["results"]] == [False]


def test_a_note_is_masked_and_reaches_only_its_writer_and_admins(cast, fact):
    answer = cast.member.api.rate(fact, "outdated", note="Moved; see postgres://u:made-up-pw-71@db.example/x").json()
    assert (answer["masked"], "made-up-pw-71" in every_row()) == (["note"], False)
    for someone, sees in ((cast.member, True), (cast.admin, True), (cast.colleague, False)):
        assert ("Moved; see" in someone.browser.get(f"/memory/facts/{fact['id']}").text) == sees
        assert ("Moved; see" in someone.own_api.get(f"/facts/{fact['id']}/ratings").text) == sees


def test_a_correction_is_a_proposal_under_the_caps(cast, fact):
    answers = [cast.member.api.rate(fact, "outdated", correction=f"The depot opens at {n}").json() for n in range(6)]
    assert (answers[5]["correction"]["outcome"], answers[5]["verdict"]) == ("chat_limit", "dead_end")
    cast.admin.api.approve(answers[0]["correction"]["id"])
    assert (cast.member.api.lines(), cast.admin.api.texts("/facts/to-check")) == (["The depot opens at 0"], [])


@given(st.lists(st.floats(0, 89), min_size=2, max_size=9))
def test_a_fact_is_proved_until_its_reports_weigh_one_together(ages):
    voices = [Voice(UUID(int=n), False, True, False, NOW - timedelta(days=age)) for n, age in enumerate(ages)]
    until = judge(voices, NOW, pinned=False).proved_until
    assert sum(weight_of(voice.created_at, until) for voice in voices) == pytest.approx(1)


def test_renaming_its_topic_leaves_the_ruling_on_a_summary(cast):
    api = cast.admin.api
    api.rate(summary := api.add("We bill in pounds", topic="Money", kind="summary"), "outdated")
    api.post("/topics/rename", old="Money", new="Billing")
    assert (api.fact(summary)["topic"], api.fact(summary)["verdict"]) == ("Billing", "dead_end")
