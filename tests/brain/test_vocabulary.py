"""Tags, topics, names and the map."""

import math
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brain.actions import changes
from brain.recall import candidates, mapping
from brain.text.layout import lay_out
from tests.support.cast import index


@pytest.mark.parametrize("few", [1000, 0])
@pytest.mark.parametrize("only", [{"tag": "LEGAL"}, {"tag": "legal, late fees"}, {"topic": "law"}, {"about": "court"}])
def test_a_filter_holds_in_the_list_the_prompt_and_every_search_however_many_others_match(cast, monkeypatch, only, few):
    monkeypatch.setattr(candidates, "LARGE_SPACE", few)
    api, text = cast.admin.api, "A court can cancel an invoice"
    api.add_all((f"Invoice {n} is due" for n in range(300)), tags=["late fees"])
    api.add(text, topic="Law", tags=["Legal", "Late fees"])
    index()
    assert api.texts("/facts", **only) == api.lines(**only) == api.lines(q="invoice", **only) == [text]
    for mode in ("hybrid", "keyword", "vector", "name"):
        assert api.search("invoice", mode=mode, limit=1, **only) == [text]


def test_a_name_finds_everything_about_it_and_nothing_else(cast):
    api = cast.admin.api
    api.add_all(["PROJ-12 ships in May", "PROJ-120 is closed", "PROJ-13 has 12 parts", "Acme's buyer is Imke"])
    api.add("They pay late", tags=["acme"])
    api.add("Net 60", topic="Acme")
    assert api.search("PROJ-12", mode="name") == ["PROJ-12 ships in May"]
    assert api.texts("/facts", about="ACME") == ["Acme's buyer is Imke", "They pay late", "Net 60"]


def test_a_card_suggests_tags_from_the_teams_own(cast):
    cast.admin.api.add("They pay late", tags=["Acme Corp", "unrelated"])
    cast.outsider.api.add("Theirs", tags=["buyer"])
    cast.owner.api.add("Mine", tags=["Imke"], space="personal")
    id = cast.waiting("The buyer at Acme Corp is Imke")
    assert cast.owner.api.get(f"/proposals/{id}").json()["suggested_tags"] == ["Acme Corp"]
    cast.admin.browser.post(f"/memory/proposals/{id}/approve", {"version": 1, "tag": "Acme Corp"})
    assert cast.member.api.get("/tags").json()["results"][0] == {"name": "Acme Corp", "facts": 2}


def test_renaming_merges_keeps_history_and_order_and_leaves_personal_spaces(cast, monkeypatch):
    monkeypatch.setattr(changes, "BATCH", 2)
    api = cast.admin.api
    first = api.add_all(["One", "Two", "Three"], topic="bills", tags=["old", "new"])[0]
    api.add("Four", topic="Money")
    cast.member.own_api.add("Mine", topic="Bills", tags=["old"], space="personal")
    index()
    assert api.post("/topics/rename", old="BILLS", new="Money").json() == {"facts": 3}
    assert api.post("/tags/rename", old="old", new="New").json() == {"facts": 3}
    assert cast.member.api.get("/topics").json()["results"] == [
        {"name": "Money", "facts": 4},
        {"name": "Bills", "facts": 1},
    ]
    assert (api.fact(first)["tags"], api.search("bills", mode="keyword"), api.lines(max_facts=1)) == (
        ["New"],
        [],
        ["Four"],
    )
    assert [row["topic"] for row in api.get(f"/facts/{first['id']}/history").json()["results"]] == [
        "bills",
        "Money",
        "Money",
    ]
    assert api.get("/status").json()["unindexed"] == 0


def links_of(api, **query):
    graph = api.get("/map", **query).json()
    return {(link["kind"], *sorted(graph["nodes"][n]["text"] for n in link["nodes"])) for link in graph["links"]}


def test_the_map_links_by_meaning_tag_and_version_and_members_see_no_replaced_fact(cast):
    api = cast.admin.api
    api.add_all(["Invoices are due in 30 days", "Invoices are due at the end of the month"])
    api.add_all(["Herons nest here", "Toner is low"], tags=["odd"])
    old = api.add("Old wording")
    api.add("Zebras", replaces=[{"id": old["id"], "version": 1}])
    cast.waiting("Invoices are due soon")
    index()
    shared = {
        ("similar", "Invoices are due at the end of the month", "Invoices are due in 30 days"),
        ("tag", "Herons nest here", "Toner is low"),
    }
    assert links_of(cast.member.api) == shared
    assert links_of(api) == shared | {("version", "Old wording", "Zebras")}
    assert "Old wording" not in cast.member.browser.get("/memory/map").text


def test_the_map_skips_very_common_tags_and_says_when_it_shows_only_the_newest(cast, monkeypatch):
    monkeypatch.setattr(mapping, "MOST_NODES", 20)
    cast.admin.api.add_all((f"Entry {n}" for n in range(30)), tags=["everything"], topic="Entries")
    graph = cast.member.api.get("/map").json()
    assert (graph["shown"], graph["total"], graph["links"], graph["nodes"][0]["text"]) == (20, 30, [], "Entry 29")
    assert [cluster["name"] for cluster in graph["clusters"]] == ["Entries"]
    assert not cast.member.browser.get("/memory/map", {"state": graph["state"]}).json()["has_changed"]
    index()
    assert cast.member.browser.get("/memory/map", {"state": graph["state"]}).json()["has_changed"]


@settings(max_examples=30)
@given(st.lists(st.sampled_from("abcdefghijklmnop"), max_size=60), st.data())
def test_every_node_is_inside_its_own_disc_and_no_discs_overlap(pools, data):
    node = st.integers(0, max(len(pools) - 1, 0))
    links = [
        (*pair, 1.0) for pair in data.draw(st.lists(st.tuples(node, node), max_size=len(pools))) if pair[0] != pair[1]
    ]
    discs = lay_out(pools, links)
    assert sorted(node for disc in discs for node in disc.places) == list(range(len(pools)))
    assert all(math.dist(place, disc[:2]) < disc.radius for disc in discs for place in disc.places.values())
    assert all(math.dist(one[:2], other[:2]) > one.radius + other.radius for one, other in combinations(discs, 2))
    assert lay_out(pools, links) == discs


def test_a_rename_reaches_waiting_proposals_and_a_decision_on_the_old_name_is_refused(cast):
    api = cast.admin.api
    api.add("One", topic="Bills", tags=["old"])
    id = cast.waiting("Two", topic="Bills", tags=["old"])
    cast.waiting("Mine", topic="Bills", space="personal")
    api.imported("text,topic\nThree,Bills\n", review="true")
    api.post("/topics/rename", old="Bills", new="Money")
    api.post("/tags/rename", old="old", new="new")
    waiting = (
        api.get("/proposals").json()["results"]
        + cast.member.own_api.get("/proposals", space="personal").json()["results"]
    )
    assert [(each["text"], each["topic"], each["tags"]) for each in waiting] == [
        ("Two", "Money", ["new"]),
        ("Three", "Bills", []),
        ("Mine", "Bills", []),
    ]
    assert (api.approve(id).json()["code"], api.lines()) == ("stale_version", ["One"])
    assert api.approve(id, version=3).json()["topic"] == "Money"
