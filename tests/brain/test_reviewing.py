import pytest

from tests.support.database import every_row


def history(cast, id):
    return [
        (row["action"].removeprefix("fact."), row["by"].partition("@")[0], row["text"])
        for row in cast.admin.api.get(f"/facts/{id}/history").json()["results"]
    ]


def test_the_queue_says_where_a_proposal_came_from_and_the_fact_never_does(cast):
    id = cast.waiting("We ship by rail", chat="a", chat_title="Depot plans", quote="by rail from May")
    (waiting,) = cast.admin.api.get("/proposals").json()["results"]
    assert (waiting["proposed_by"], waiting["chat_title"]) == (cast.member.person.email, "Depot plans")
    cast.admin.api.approve(id)
    reads = [cast.colleague.api.get(path, q="rail") for path in ("/facts", f"/facts/{id}", "/search", "/prompt")]
    reads += [cast.colleague.browser.get(path) for path in ("/memory", f"/memory/facts/{id}")]
    for read in reads:
        assert "We ship by rail" in read.text
        assert not [source for source in ("Depot", "from May", cast.member.person.email) if source in read.text]


def test_every_change_has_its_history_row(cast):
    id = cast.waiting("We ship by rale")
    fact = cast.admin.api.approve(id, text="We ship by rail", topic="Shipping").json()
    cast.owner.api.edit(fact, text="We ship by road")
    cast.owner.api.forget(fact)
    cast.admin.api.add("We ship by road")
    assert history(cast, id) == [
        ("proposed", "member", "We ship by rale"),
        ("approved", "admin", "We ship by rail"),
        ("edited", "owner", "We ship by road"),
        ("forgotten", "owner", "We ship by road"),
        ("brought_back", "admin", "We ship by road"),
    ]


@pytest.mark.parametrize("change", [{"text": "Lunch is at two"}, {"details": "Upstairs"}, {"tags": ["food"]}])
def test_an_edit_of_a_stale_version_is_refused_and_shows_the_newer_one(cast, change):
    fact = cast.admin.api.add("Lunch is at one")
    cast.owner.api.edit(fact, **change)
    before = every_row()
    refusal = cast.admin.api.edit(fact, text="Lunch is at three").json()
    assert refusal["code"] == "stale_version"
    assert refusal["current"].items() >= {"version": 2, **change}.items()
    assert cast.admin.api.call("DELETE", f"/facts/{fact['id']}?version=1").status_code == 409
    assert every_row() == before


def test_a_decision_on_another_version_or_on_a_decided_proposal_is_refused(cast):
    id = cast.waiting("We ship by rail")
    assert cast.admin.api.approve(id, version=2).json()["code"] == "stale_version"
    cast.owner.api.dismiss(id)
    assert cast.admin.api.approve(id).json()["code"] == "stale_version"
    assert cast.admin.api.edit({"id": id, "version": 1}, text="By road").json()["code"] == "stale_version"
    assert cast.member.api.texts("/facts") == []


def test_no_edit_makes_a_twin(cast):
    cast.admin.api.add("Lunch is at one")
    other, waiting = cast.admin.api.add("Tea is at four"), cast.waiting("Dinner is at six")
    before = every_row()
    refusals = [
        cast.admin.api.post("/facts", text="lunch is at one."),
        cast.admin.api.edit(other, text="lunch is at one."),
        cast.admin.api.edit(other, text="dinner is at six"),
        cast.admin.api.approve(waiting, text="lunch is at one."),
    ]
    assert {(refusal.status_code, refusal.json()["code"]) for refusal in refusals} == {(409, "duplicate")}
    assert every_row() == before


def test_an_edit_may_change_only_the_case_or_go_back_to_earlier_words(cast):
    fact = cast.admin.api.add("lunch is at one")
    for text in ("Lunch is at one", "Lunch is at two", "Lunch is at one"):
        fact = cast.admin.api.edit(fact, text=text).json()
    assert (fact["text"], fact["version"]) == ("Lunch is at one", 4)
    assert cast.member.api.propose("lunch is at one").json()["outcome"] == "already_known"


def test_adding_by_hand_approves_a_waiting_twin_without_what_the_admin_never_saw(cast):
    old = cast.admin.api.add("Tea is at four")
    id = cast.waiting("lunch is at one", topic="Unseen", details="Unseen", tags=["unseen"], corrects=old["id"])
    fact = cast.admin.api.add("Lunch is at one")
    assert (fact["id"], fact["topic"], fact["details"], fact["tags"]) == (id, "General", "", [])
    assert cast.admin.api.texts("/proposals") == []
    assert cast.admin.api.texts("/facts") == ["Tea is at four", "Lunch is at one"]


def test_adding_by_hand_brings_back_what_a_bulk_add_does_not(cast):
    cast.admin.api.forget(cast.admin.api.add("Forgotten"))
    cast.admin.api.edit(cast.admin.api.add("Reworded"), text="Known")
    cast.admin.api.dismiss(cast.waiting("Dismissed"))
    cast.waiting("Waiting")
    results = cast.admin.api.add_all(
        ["Forgotten", "Reworded", "Dismissed", "Waiting", "Known", "New", "new.", "", "x" * 501]
    )
    assert [result["outcome"] for result in results] == [
        *["forgotten_before", "forgotten_before", "dismissed_before", "already_pending", "already_known"],
        *["added", "already_known", "invalid", "invalid"],
    ]
    assert cast.member.api.texts("/facts") == ["Known", "New"]
    for text in ("Forgotten", "Reworded", "Dismissed"):
        cast.admin.api.add(text)
    assert len(cast.member.api.prompt()["facts"]) == 5


def test_approving_a_correction_replaces_the_older_fact_and_nothing_else_retires(cast):
    old = cast.admin.api.add("Our courier is Redwing")
    cast.admin.api.add("Imke leads finance")
    correction = cast.waiting("Our courier is now Bluefin", corrects=old["id"])
    assert cast.admin.api.get(f"/proposals/{correction}").json()["corrects"][0]["text"] == "Our courier is Redwing"
    assert "Redwing" in cast.member.api.prompt()["text"]
    cast.admin.api.approve(correction)
    cast.admin.api.approve(cast.waiting("Imke is the fire warden"))
    assert cast.member.api.texts("/facts") == [
        "Imke leads finance",
        "Our courier is now Bluefin",
        "Imke is the fire warden",
    ]


def test_a_correction_outlives_a_change_of_topic_but_a_reworded_or_replaced_fact_needs_a_choice(cast):
    old = cast.admin.api.add("Standup is at 9")
    first, second = (cast.waiting(f"Standup is at {hour}", corrects=old["id"]) for hour in (10, 11))
    cast.admin.api.edit(old, topic="Meetings")
    assert [cast.admin.api.approve(id).status_code for id in (first, second)] == [200, 409]
    assert cast.member.api.texts("/facts") == ["Standup is at 10"]
    assert (
        cast.admin.browser.post(f"/memory/proposals/{second}/approve", {"version": 1, "shown_replaces": ""}).status_code
        == 302
    )


def test_the_longest_fact_copied_from_the_prompt_is_a_repeat(cast):
    cast.admin.api.add("x" * 500)
    assert cast.member.api.propose("- " + "x" * 500).json()["outcome"] == "already_known"
