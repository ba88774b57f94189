from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.actions.teams import change_role
from brain import tasks
from brain.actions import changes
from brain.actions.notebook import write_notes
from brain.models import Chat, Receipt
from brain.text.fingerprints import fingerprint
from tests.support.cast import index
from tests.support.database import every_row


def results(api, path, **query):
    return api.get(path, **query).json()["results"]


def test_an_earlier_version_is_restored_as_a_new_one_and_differences_show(cast):
    api = cast.admin.api
    fact = api.edit(api.add("Lunch is at one", tags=["food"]), text="Lunch is at two", tags=[]).json()
    assert api.post(f"/facts/{fact['id']}/restore", version=1, to=1).status_code == 409
    restored = api.post(f"/facts/{fact['id']}/restore", version=2, to=1).json()
    assert (restored["text"], restored["tags"], restored["version"]) == ("Lunch is at one", ["food"], 3)
    assert [(row["words_removed"], row["words_added"]) for row in results(api, f"/facts/{fact['id']}/history")] == [
        ([], []),
        (["one"], ["two"]),
        (["two"], ["one"]),
    ]
    assert api.search("one") == ["Lunch is at one"]


def test_a_restore_makes_no_twin_and_approves_nothing(cast):
    api = cast.admin.api
    fact = api.edit(api.add("Lunch is at one"), text="Lunch is at two").json()
    api.add("Lunch is at one")
    assert api.post(f"/facts/{fact['id']}/restore", version=2, to=1).json()["code"] == "duplicate"
    assert api.post(f"/facts/{cast.waiting('Waiting')}/restore", version=1).status_code == 409


def test_a_forget_can_be_undone(cast):
    api = cast.admin.api
    fact = api.add("Lunch is at one")
    api.forget(fact)
    assert api.texts("/facts/past") == ["Lunch is at one"]
    api.post(f"/facts/{fact['id']}/restore", version=1)
    assert (api.search("lunch"), api.texts("/facts/past")) == (["Lunch is at one"], [])


@pytest.mark.parametrize("state", ["waiting", "dismissed", "known", "forgotten"])
def test_erasing_leaves_nothing_of_the_text_in_any_row(cast, state):
    api = cast.admin.api
    id = cast.waiting(
        "Quagga one",
        topic="Quagga",
        details="quagga",
        tags=["quagga"],
        quote="quagga",
        chat_title="Quagga talk",
        chat="a",
    )
    cast.member.api.post(f"/proposals/{cast.waiting('It takes the title over', chat='a')}/withdraw")
    if state == "dismissed":
        api.dismiss(id, reason="quagga")
    elif state != "waiting":
        api.approve(id, text="Quagga two")
        index()
        cast.waiting("A correction", corrects=id)
        cast.member.api.prompt(chat="b")
        write_notes()
    if state == "forgotten":
        api.forget({"id": id})
    assert api.post(f"/facts/{id}/erase", version=api.get(f"/proposals/{id}").json()["version"]).status_code == 204
    rows = every_row().lower()
    assert [left for left in ("quagg", fingerprint("Quagga one"), fingerprint("Quagga two")) if left in rows] == []
    assert rows.count('"embedding"') == (state in ("known", "forgotten"))  # the correction's own
    assert "quagg" not in (api.get("/audit").text + cast.member.api.get("/prompt", chat="b").text).lower()
    assert cast.member.api.propose("Quagga one").status_code == 201


def test_the_audit_log_has_roles_and_tokens_and_filters(cast):
    change_role(cast.owner.actor, cast.colleague.membership.id, role="admin")
    cast.member.token("read", agent="Helper")
    cast.outsider.api.add("Theirs")
    cast.admin.api.add("Ours")

    def log(**query):
        return [(row["action"], row["about"]) for row in results(cast.admin.api, "/audit", **query)]

    assert log(kind="fact") == [("fact.added", "Ours")]
    assert log(kind="member")[0] == ("member.role_changed", "colleague@oak-lab.example, admin")
    assert log(kind="connection", person=cast.member.person.id) == [("connection.made", "Helper, read")]


def test_receipts_say_which_chats_were_given_a_fact_and_hold_no_query(cast):
    fact = cast.admin.api.add("Toner is in cabinet 4")
    cast.member.api.prompt(chat="a")
    cast.colleague.api.search("toner quagga", chat="a", mode="keyword")
    assert not Receipt.objects.exists()  # the request wrote nothing
    write_notes()
    given = results(cast.admin.api, f"/facts/{fact['id']}/chats")
    assert {(row["chat"]["person"][:3], row["via"]) for row in given} == {("mem", "prompt"), ("col", "search")}
    assert "quagga" not in every_row()

    own, others = (Chat.objects.get(person=someone.person).uuid for someone in (cast.member, cast.colleague))
    assert "Toner" in cast.member.browser.get(f"/chats/{own}").text
    assert cast.member.browser.get(f"/chats/{others}").status_code == 404
    cast.admin.api.forget(fact)
    assert ["Toner" in someone.browser.get(f"/chats/{own}").text for someone in (cast.member, cast.admin)] == [
        False,
        True,
    ]


def test_receipts_and_idle_chats_expire(cast):
    cast.admin.api.add("Toner is in cabinet 4")
    cast.member.api.prompt(chat="a")
    cast.waiting("A proposal", chat="b")
    write_notes()
    long_ago = timezone.now() - timedelta(days=31)
    Receipt.objects.update(given_at=long_ago)
    Chat.objects.update(last_call_at=long_ago)
    tasks.clear_expired()
    assert (Receipt.objects.count(), Chat.objects.count()) == (0, 1)


def test_a_chat_is_told_once_of_each_fact_that_it_had_and_that_no_longer_holds(cast):
    admin, member = cast.admin.api, cast.member.api
    forgotten, edited, replaced, refiled = (
        admin.add(text) for text in ("Tea is free", "Lunch is at one", "We use Redwing", "Toner is here")
    )
    member.prompt(chat="a")
    member.prompt()
    write_notes()
    admin.forget(forgotten)
    admin.edit(edited, text="Lunch is at two")
    for courier in ("Greenowl", "Bluefin"):
        replaced = admin.add(f"We use {courier}", replaces=[{"id": replaced["id"], "version": 1}])
    admin.edit(refiled, topic="Office")
    for others in (member.prompt(chat="b"), member.prompt(), cast.colleague.api.prompt(chat="a")):
        assert "retractions" not in others
    told = member.get("/search", q="toner", chat="a").json()["retractions"]
    assert {each["was"]: each["now"] for each in told} == {
        "Tea is free": None,
        "Lunch is at one": "Lunch is at two",
        "We use Redwing": "We use Bluefin",
    }
    assert "retractions" not in member.prompt(chat="a")


@pytest.mark.parametrize(("kind", "left"), [("chat", ["B", "C", "D"]), ("person", ["C", "D"]), ("agent", ["C"])])
def test_all_that_came_from_one_source_is_forgotten_in_one_step(cast, monkeypatch, kind, left):
    monkeypatch.setattr(changes, "BATCH", 2)
    api = cast.admin.api
    ids = [
        cast.waiting("A", chat="a"),
        cast.waiting("B", chat="b"),
        cast.colleague.token("propose", agent="Other").propose("C", chat="a").json()["id"],
    ]
    for id in ids:
        api.approve(id)
    api.add("D")
    source = {kind: api.get(f"/proposals/{ids[0]}").json()["source"][kind]}
    assert f"Forget {4 - len(left)} fact" in cast.admin.browser.get("/memory/forget", source).text
    assert api.post("/facts/forget", **source).json() == {"forgotten": 4 - len(left)}
    assert api.texts("/facts") == sorted(api.search("B C D", mode="keyword")) == left
    assert api.get("/status").json()["known"] == len(left)


def test_erased_text_leaves_the_map(cast):
    api = cast.admin.api
    old = api.add("The door code is on the blue card")
    api.add("Reception keeps the door code", replaces=[{"id": old["id"], "version": 1}])
    assert "blue card" in api.get("/map").text
    api.post(f"/facts/{old['id']}/erase", version=1)
    assert "blue card" not in api.get("/map").text
