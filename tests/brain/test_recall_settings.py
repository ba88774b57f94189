"""Pins, procedures, stand-ins, and the settings that shape a prompt."""

import re

import pytest

from brain.models import Vector
from tests.support.cast import index
from tests.support.database import every_row


def fill(api, count=90, **fields):
    api.add_all((f"Locker {n} is blue" for n in range(count)), **fields)


def test_pins_are_in_every_prompt_and_the_teams_go_first(cast):
    cast.member.own_api.add("I work mornings", space="personal", pinned=True)
    cast.admin.api.add("Safety first", pinned=True)
    fill(cast.admin.api, tags=["lockers"])
    for query in ({}, {"q": "locker"}, {"tag": "lockers"}, {"preset": "focused", "q": "locker"}):
        assert {"Safety first", "I work mornings"} <= set(cast.member.api.lines(**query))
    assert cast.member.api.lines(max_facts=1) == ["Safety first"]


def test_a_pin_too_many_is_refused_through_every_door_and_changes_nothing(cast):
    api = cast.admin.api
    gone = api.add("g" * 10, pinned=True)
    api.forget(gone)
    pins = [api.add(letter * 440, pinned=True) for letter in "abcde"]
    plain, waiting = api.add("One more"), cast.waiting("And another")
    before = every_row()
    refused = [
        api.post("/facts", text="New", pinned=True),
        api.edit(plain, pinned=True),
        api.edit(pins[0], text="a" * 441),
        api.approve(waiting, pinned=True),
        api.post(f"/facts/{gone['id']}/restore", version=1),
    ]
    assert {(response.status_code, response.json()["code"]) for response in refused} == {(409, "pin_limit")}
    assert "Consolidate" in api.add_all(["New"], pinned=True)[0]["detail"]
    assert every_row() == before
    assert api.add("Mine", space="personal", pinned=True)["tier"] == "pinned"
    assert api.add("Short", replaces=[{"id": pins[0]["id"], "version": 1}])["pinned"]


def test_a_proposer_cannot_pin_and_pinning_keeps_the_vector(cast):
    fact = cast.admin.api.approve(cast.waiting("Safety first", pinned=True)).json()
    index()
    assert (fact["pinned"], cast.admin.api.edit(fact, pinned=True).json()["pinned"]) == (False, True)
    assert Vector.objects.count() == 1


def test_a_procedure_is_listed_by_name_fetched_for_its_steps_and_versioned(cast):
    agent, admin = cast.member.api, cast.admin.api
    first = admin.approve(cast.waiting("Release", kind="procedure", details="1. Tag\n2. Push")).json()
    fill(admin)
    assert agent.lines()[-1] == f"[{first['id'][:8]}] Release"
    assert "Push" not in agent.prompt()["text"]
    assert agent.propose("release", kind="procedure", details="1. Tag 2. Push").json()["outcome"] == "already_known"
    assert admin.post("/facts", text="Release", kind="procedure", details="Other").json()["code"] == "duplicate"
    id = cast.waiting("Release", kind="procedure", details="1. Test\n2. Tag\n3. Push")
    assert admin.approve(id, replaces=[]).json()["code"] == "duplicate"
    assert admin.approve(id).json()["version"] == 2
    for name in ("release", id[:8], id):
        assert agent.get("/fetch", id=name).json()["details"].startswith("1. Test")
    assert agent.texts("/facts", kind="procedure") == ["Release"]
    assert agent.propose("Deploy", kind="procedure").json()["errors"] == {"details": ["A procedure needs its steps."]}


def test_a_summary_and_the_profile_stand_in_only_when_their_facts_do_not_fit(cast):
    api = cast.admin.api
    api.add("We roast coffee for cafés", kind="profile")
    for topic in ("Lockers", "Money"):
        api.approve(cast.waiting(f"All about {topic}", kind="summary", topic=topic))
    fill(api, 70, topic="Lockers")
    assert (len(api.lines()), api.prompt()["omitted"]) == (70, 0)
    api.add_all([f"Invoice {n} is paid" for n in range(20)], topic="Money")
    assert api.prompt()["text"].splitlines()[1:4] == [
        "- We roast coffee for cafés",
        "## Lockers",
        "- In summary: All about Lockers",
    ]
    assert (len(api.lines()), api.prompt()["omitted"], "All about Money" in api.prompt()["text"]) == (80, 12, False)


def test_a_call_overrides_the_agent_which_overrides_the_team(cast):
    fill(cast.admin.api)
    coder = cast.member.token("read", agent="Coder")
    space = coder.get("/spaces/agent").json()["id"]
    cast.admin.api.patch("/spaces/team/recall", max_facts=20)
    cast.admin.api.patch(f"/spaces/{space}/recall", max_facts=10)
    assert [len(cast.member.api.lines()), len(coder.lines()), len(coder.lines(max_facts=30))] == [20, 10, 30]
    assert len(coder.prompt(max_characters=300)["text"]) <= 300
    cast.admin.api.patch(f"/spaces/{space}/recall", max_facts=None)
    assert len(coder.lines()) == 20


@pytest.mark.parametrize(
    "choice", [{"max_facts": 81}, {"max_characters": 6001}, {"min_relevance": "nan"}, {"format": "x"}]
)
def test_nothing_goes_past_the_limits(cast, choice):
    for response in (cast.admin.api.get("/prompt", **choice), cast.admin.api.patch("/spaces/team/recall", **choice)):
        assert response.json()["errors"].keys() == choice.keys()


def test_the_focused_preset_gives_relevant_facts_and_closely_related_ones(cast):
    api = cast.admin.api
    fill(api, 20)
    api.add_all(
        ["Error E4417 means that the label printer is out of ribbon", "Ribbon for the label printer is in the cellar"]
    )
    index()
    assert len(api.lines(q="blue locker", preset="focused")) == 7
    explained = api.get("/prompt/explain", q="E4417", relevant=1, related=2).json()
    assert [(row["text"][:6], row["why"]) for row in explained["inside"]] == [
        ("Error ", "relevant"),
        ("Ribbon", "related"),
    ]
    assert {row["why"] for row in explained["results"]} == {"not_relevant"}
    assert api.prompt(preset="focused")["text"].endswith("More is known: search for it.")
    assert [line[:5] for line in api.lines(q="E4417", min_relevance=0.4)] == ["Error"]


@pytest.mark.parametrize(("format", "longest"), [("short", 132), ("index", 44)])
def test_a_cut_line_says_so_and_its_id_fetches_the_rest_and_pins_stay_whole(cast, format, longest):
    long, pinned = "Deliveries go to the side door " * 9 + "unless it rains", "Safety first " * 20 + "always"
    cast.admin.api.add(long)
    cast.admin.api.add(pinned, pinned=True)
    cut, whole = cast.member.api.lines(format=format)
    assert (whole, cut[-1], len(cut) <= longest) == (pinned, "…", True)
    assert cast.member.api.get("/fetch", id=re.match(r"\[(\w+)\]", cut)[1]).json()["text"] == long


@pytest.mark.parametrize("space", ["team", "agent"])
def test_a_pause_gives_agents_nothing_and_deletes_nothing(cast, space):
    fact, agent = cast.admin.api.add("Lunch is at one"), cast.member.api
    cast.admin.api.patch(f"/spaces/{space}/recall", paused=True)
    assert agent.prompt() == {"text": "", "facts": [], "omitted": 0, "paused": True}
    assert (agent.search("lunch"), agent.texts("/facts"), agent.get(f"/facts/{fact['id']}").status_code) == (
        [],
        [],
        409,
    )
    assert agent.propose("Lunch is free").json()["code"] == "paused"
    assert bool(cast.member.token("read", agent="Other").lines()) == (space == "agent")
    assert "Lunch is at one" in cast.member.browser.get("/memory").text
    cast.admin.api.patch(f"/spaces/{space}/recall", paused=False)
    assert agent.lines() == ["Lunch is at one"]
