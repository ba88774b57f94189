"""Fetching, rating, and the options that place or pick facts."""

import pytest


def test_fetch_gives_details_by_an_id_its_start_or_a_procedures_name(as_admin):
    added = as_admin.json("add", "Open the shop", "--kind=procedure", "--details=Unlock.\nLights on.")
    for name in (added["id"], added["id"][:8], "open the shop"):
        assert as_admin.run("fetch", *name.split()).stdout.splitlines()[1:] == ["Unlock.", "Lights on."]
    assert as_admin.json("fetch", "Close the shop", status=1)["code"] == "not_found"


def test_outdated_rating_warns_and_its_correction_waits(as_member, team):
    id = team.admin.add("The till opens with key 3.")["id"]
    assert "warning" not in as_member.json("rate", id[:8], "helpful")
    rated = as_member.json("rate", id, "outdated", "--note=New lock", "--correction=The till opens with key 9.")
    assert rated["warning"] in as_member.run("search", "till").stdout
    assert team.waiting() == {"The till opens with key 9."}
    assert team.known() == {"The till opens with key 3."}


@pytest.mark.parametrize("command", [["prompt"], ["search", "shelf"]])
def test_filters_pick_by_space_topic_and_tag(as_admin, team, command):
    names = {"--space=personal": "mine", "--topic=Stock": "filed", "--tag=cold": "tagged"}
    ids = [as_admin.json("add", f"A shelf is {name} for {command[0]}.", option)["id"] for option, name in names.items()]
    for option, name in names.items():
        shown = as_admin.run(*command, option).stdout
        assert [each for each in names.values() if f"is {each} for" in shown] == [name]
    team.admin.forget(ids[0])


def test_format_and_preset_shorten_the_prompt(as_admin, team):
    team.admin.add_many({"text": f"Rack {number} holds {'nuts, ' * 40}and bolts."} for number in range(12))
    assert as_admin.run("prompt").stdout.count("and bolts.") == 12
    assert "and bolts." not in as_admin.run("prompt", "--format=index").stdout
    assert 0 < len(as_admin.json("prompt", "--preset=focused", "rack")["facts"]) <= 7


def test_pin_kind_and_end_reach_the_server(as_admin, team):
    fact = as_admin.json("add", "The sale is on.", "--pin", "--ends-at=2999-05-01")
    assert (fact["pinned"], fact["ends_at"][:7]) == (True, "2999-05")
    id = as_admin.json("propose", "Count the float", "--kind=procedure", "--details=Coins first.")["id"]
    assert team.admin.proposal(id)["kind"] == "procedure"
    assert as_admin.json("add", "The sale is off.", "--ends-at=soon", status=1)["code"] == "invalid"
