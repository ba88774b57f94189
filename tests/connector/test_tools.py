"""The tools, called as the MCP door calls them once it knows the actor."""

import json

import jsonschema
import pytest

from brain.connector.calls import call_tool
from brain.connector.tools import TOOLS
from brain.recall.spaces import actor_for_token
from tests.support.cast import index
from tests.support.database import every_row


def call(api, name, meta=None, **arguments):
    result = call_tool(actor_for_token(api.token), name, arguments, meta or {})
    if result.is_error:
        return result.content[0].text
    jsonschema.validate(result.structured_content, TOOLS[name].description.output_schema)
    return result.structured_content


READERS = {"read", "propose", "owner's propose", "other team"}
# Tool, arguments, and who gets an answer. tests/connector/test_http.py has those who never reach a tool.
ROWS = [
    ("recall", {"query": "toner", "chat": "a"}, READERS),
    ("search", {"query": "toner"}, READERS),
    ("fetch", {"id": "{fact}"}, READERS - {"other team"}),
    ("fetch", {"id": "{proposal}"}, set()),
    ("rate", {"id": "{fact}", "rating": "Helpful"}, READERS - {"read", "other team"}),
    ("rate", {"id": "{proposal}", "rating": "outdated"}, set()),
    ("propose", {"text": "New"}, READERS - {"read"}),
    ("propose", {"text": "New", "corrects": "{fact}"}, READERS - {"read", "other team"}),
    ("propose", {"text": "New", "corrects": "{proposal}"}, set()),
]


@pytest.mark.parametrize(("name", "arguments", "allowed"), ROWS)
def test_a_tool_answers_exactly_these_callers_and_never_with_a_source_or_a_waiting_fact(cast, name, arguments, allowed):
    source = {"chat": "a", "chat_title": "Secret plans", "quote": "Secret words"}
    ids = {
        "fact": cast.waiting("Toner is in cabinet 4", **source),
        "proposal": cast.waiting("Toner is secretly free", **source),
    }
    cast.admin.api.approve(ids["fact"])
    callers = {
        "read": cast.member.token("read"),
        "propose": cast.member.api,
        "owner's propose": cast.owner.token("propose"),
        "other team": cast.outsider.token("propose"),
    }
    for caller, api in callers.items():
        before = every_row()
        answer = call(api, name, **{key: value.format(**ids) for key, value in arguments.items()})
        assert isinstance(answer, dict) == (caller in allowed), (caller, answer)
        assert caller in allowed or every_row() == before
        assert "ecret" not in str(answer)
        assert "member@" not in str(answer)
        assert caller != "other team" or "Toner" not in str(answer)


def test_every_tool_has_a_row_and_the_hints_that_clients_ask_for():
    assert {name for name, *_ in ROWS} == TOOLS.keys()
    for tool in (each.description for each in TOOLS.values()):
        assert tool.title
        assert tool.output_schema["type"] == "object"
        assert None not in (
            tool.annotations.read_only_hint,
            tool.annotations.destructive_hint,
            tool.annotations.open_world_hint,
        )


def test_an_agent_proposes_to_a_space_recalls_briefly_fetches_by_short_id_and_rates(cast):
    api = cast.member.api
    cast.group("Lab", cast.member)
    steps = call(
        api, "propose", text="Close up", kind="procedure", details="1. Lock", space="lab", ends_at="2099-01-01"
    )
    assert cast.admin.api.approve(steps["id"]).json()["ends_at"] == "2099-01-01T00:00:00Z"
    assert "its person to confirm" in call(api, "propose", text="I like tea", space="personal")["detail"]
    assert "Yours are: team, personal, agent, Lab" in call(api, "propose", text="New", space="Sales")
    recalled = call(api, "recall", format="index", max_facts="5", preset="", min_relevance=0)
    assert (recalled["groups"], f"[{steps['id'][:8]}] Close up" in recalled["text"]) == (["Lab"], True)
    assert call(api, "fetch", id=f"[{steps['id'][:8]}]")["text"] == "Close up\n\n1. Lock"
    assert "waiting" in call(api, "rate", id="close up", rating="outdated", correction="1. Lock twice")["detail"]
    assert "contested" in call(api, "search", query="close", mode="name", space="Lab")["results"][0]["warning"]
    assert cast.admin.api.get("/proposals").json()["results"][0]["details"] == "1. Lock twice"


def test_recall_search_and_fetch_agree_with_rest(cast):
    api = cast.member.api
    fact = cast.admin.api.add("How much we charge: 40 euros a seat", details="Before tax", topic="Money")
    index()
    assert call(api, "recall")["text"] == api.prompt()["text"]
    (found,) = call(api, "search", query="pricing")["results"]
    assert (found["id"], found["title"]) == (fact["id"], "Money")
    assert "Before tax" in cast.member.browser.get(found["url"]).text
    assert call(api, "fetch", id=found["id"])["text"] == "How much we charge: 40 euros a seat\n\nBefore tax"


def test_an_admins_connector_cannot_make_anything_known(cast):
    api = cast.owner.token("propose")
    id = call(api, "propose", text="I am in charge", status="known")["id"]
    assert call(api, "approve", id=id, version=1).startswith("unknown_tool")
    assert api.approve(id).status_code == 403
    assert api.texts("/facts") == []


def test_arguments_are_taken_as_models_send_them(cast):
    api, text = cast.member.api, "[1, 2] are the spare lockers"
    call(api, "propose", text=text, tags=json.dumps(["Billing", "Legal"]), topic=None, corrects="")
    (waiting,) = cast.admin.api.get("/proposals").json()["results"]
    assert (waiting["text"], waiting["tags"]) == (text, ["Billing", "Legal"])
    cast.admin.api.add_all(f"Locker {n} is blue" for n in range(9))
    assert len(call(api, "search", q="locker", limit="5")["results"]) == 5


def test_a_refusal_names_the_cause(cast):
    api = cast.member.api
    assert "7,000 characters long; the limit is 500" in call(api, "propose", text="x" * 7000)
    assert "text: Field required" in call(api, "propose")
    assert "limit:" in call(api, "search", query="a", limit=0)
    assert "Take ids from `search`" in call(api, "fetch", id="7")
    assert "masked" in call(api, "propose", text="Use a://b:made-up-pw@c")["detail"]


@pytest.mark.parametrize("meta", [{"openai/session": "s1"}, {"x-codex-turn-metadata": {"session_id": "s1"}}])
def test_the_hosts_chat_id_counts_whatever_the_model_claims(cast, meta):
    answers = [call(cast.member.api, "propose", meta, text=f"Fact {n}", chat=f"claimed {n}") for n in range(6)]
    assert answers[5].startswith("chat_limit")
    assert len(cast.member.api.texts("/proposals/mine", chat="s1")) == 5


def test_a_chat_learns_what_became_of_its_own_proposals(cast):
    api = cast.member.api
    chat = call(api, "recall")["chat"]
    ids = [call(api, "propose", text=f"Fact {n}", chat=chat)["id"] for n in range(4)]
    cast.admin.api.approve(ids[0])
    cast.admin.api.dismiss(ids[1], reason="Too vague")
    cast.member.browser.post(f"/memory/proposals/{ids[2]}/withdraw")
    assert call(api, "recall", chat=chat)["proposals"] == [
        {"id": ids[3], "state": "waiting"},
        {"id": ids[2], "state": "withdrawn"},
        {"id": ids[1], "state": "dismissed", "reason": "Too vague"},
        {"id": ids[0], "state": "known"},
    ]
    assert "proposals" not in call(cast.colleague.api, "recall", chat=chat)
    assert "Too vague" in cast.member.browser.get("/memory/proposals/mine").text
