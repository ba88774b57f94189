import pytest
from commonbrain_client import BrainError, Client, Problem, shapes
from commonbrain_client.transport import server_address


def test_proposal_is_known_only_once_approved(team):
    id = team.member.propose("Returns go to dock 4.", topic="Warehouse", chat="c-1", chat_title="Returns")["id"]
    assert team.member.search("returns")["results"] == []
    [waiting] = team.admin.proposals()
    assert (waiting["id"], waiting["chat_title"]) == (id, "Returns")

    team.admin.approve(id, version=waiting["version"], changes={"text": "Returns go to dock 5."})

    assert [fact["id"] for fact in team.member.search("returns")["results"]] == [id]
    assert "- Returns go to dock 5." in team.member.prompt()["text"]
    assert [own["state"] for own in team.member.own_proposals(chat="c-1")] == ["known"]


def test_every_declared_field_is_in_the_servers_answers(team):
    fact = team.admin.add("Toner is in cabinet 4.")
    proposed = team.member.propose("Toner is in cabinet 9.", corrects=fact["id"])
    proposal = team.admin.proposal(proposed["id"])
    answers = {
        shapes.SavedFact: fact,
        shapes.Fact: team.member.fact(fact["id"]),
        shapes.Outcome: proposed,
        shapes.Proposal: proposal,
        shapes.Corrected: proposal["corrects"][0],
        shapes.OwnProposal: next(team.member.own_proposals()),
        shapes.Decided: team.member.withdraw(proposed["id"]),
        shapes.Found: team.member.search("toner")["results"][0],
        shapes.Prompt: team.member.prompt(),
        shapes.Status: team.member.status(),
        shapes.Me: team.member.me(),
        shapes.Team: team.member.me()["team"],
    }
    for shape, answer in answers.items():
        assert shape.__required_keys__ <= answer.keys(), shape


def test_lists_follow_every_page(team):
    added = team.admin.add_many({"text": f"Shelf {number} is full.", "topic": "Shelves"} for number in range(7))
    team.admin.add("Lunch is at noon.")
    assert [fact["id"] for fact in team.member.facts(topic="Shelves", page_size=3)] == [row["id"] for row in added]


def test_prompt_comes_again_only_after_a_change(team):
    fact = team.admin.add("The gate opens at six.")
    etag = team.member.prompt()["etag"]
    assert team.member.prompt_if_changed(etag) is None
    team.admin.edit(fact["id"], version=fact["version"], changes={"text": "The gate opens at seven."})
    assert "seven" in team.member.prompt_if_changed(etag)["text"]


def test_refusals_carry_their_code_and_context(team):
    fact = team.admin.add("Pallets are blue.")
    calls = {
        "forbidden": lambda: team.member.add("Pallets are red."),
        "duplicate": lambda: team.admin.add("pallets are blue"),
        "invalid": lambda: team.admin.add(""),
        "authentication_failed": Client(team.admin.url, "wrong").status,
        "stale_version": lambda: team.admin.forget(fact["id"], version=9),
    }
    for code, call in calls.items():
        with pytest.raises(Problem) as raised:
            call()
        assert raised.value.code == code
    assert raised.value.body["current"]["text"] == "Pallets are blue."


def test_token_follows_neither_a_redirect_nor_a_next_address_to_another_server(stand_in):
    reached = []
    elsewhere = stand_in(lambda path, body: reached.append(path))
    answers = {
        "/api/v1/status": (302, None, {"Location": elsewhere}),
        "/api/v1/facts": (200, {"results": [1], "next": f"{elsewhere}/api/v1/facts?cursor=2"}, {}),
        "/api/v1/facts?cursor=2": (200, {"results": [2], "next": None}, {}),
    }
    client = Client(stand_in(lambda path, body: answers[path.rstrip("?")]), "token")
    with pytest.raises(Problem, match=f"points to {elsewhere}"):
        client.status()
    assert list(client.facts()) == [1, 2]
    assert not reached


@pytest.mark.parametrize("pasted", ["https://Brain.example/", " https://brain.example/mcp ", "https://brain.example?a"])
def test_pasted_address_is_reduced_to_the_servers(pasted):
    assert server_address(pasted) == "https://brain.example"


@pytest.mark.parametrize("pasted", ["", "brain.example", "file:///etc", "http://a:b@brain.example", "http://a:port"])
def test_unusable_address_is_refused(pasted):
    with pytest.raises(BrainError, match="address in full"):
        server_address(pasted)
