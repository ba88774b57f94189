import json

import jsonschema
import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from brain.models import Fact
from tests.support.cast import Api, Someone, index
from tests.support.database import every_row

SECRET_URL = "postgres://viewer:made-up-pw-71@db.example/reports"


def doors(cast):
    """Every way to give a fact its content."""
    fact, waiting = cast.admin.api.add("To be edited"), cast.waiting("To be approved")
    return [
        lambda **content: cast.member.api.post("/proposals", **content),
        lambda **content: cast.admin.api.post("/facts", **content),
        lambda **content: cast.admin.api.edit(fact, **content),
        lambda **content: cast.admin.api.approve(waiting, **content),
    ]


@pytest.mark.parametrize(
    ("content", "field", "cause"),
    [
        ({"text": "x" * 7000}, "text", "7,000 characters long; the limit is 500"),
        ({"text": "x" * 501}, "text", "the limit is 500"),
        ({"text": " \u200b "}, "text", "empty"),
        ({"text": "\u2800."}, "text", "needs a letter"),
        ({"text": ["a"]}, "text", "string"),
        ({"text": "a", "topic": "x" * 61}, "topic", "the limit is 60"),
        ({"text": "a", "details": "x" * 8001}, "details", "the limit is 8,000"),
        ({"text": "a", "tags": [{}]}, "tags", "string"),
        ({"text": "a", "tags": ["x" * 41]}, "tags", "the limit is 40"),
    ],
)
def test_bad_content_gets_the_same_problem_at_every_door_and_changes_nothing(cast, content, field, cause):
    calls = doors(cast)
    before = every_row()
    for response in (call(**content) for call in calls):
        assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
        assert cause in response.json()["errors"][field][0]
    assert cause in cast.admin.api.post("/facts/bulk", facts=[content]).json()["results"][0]["detail"]
    assert every_row() == before


def test_500_characters_are_counted_as_code_points(cast):
    assert cast.admin.api.add("😀" * 500)["text"] == "😀" * 500


def test_nul_and_lone_surrogates_are_cleaned_at_every_door(cast):
    for n, call in enumerate(doors(cast)):
        junk = dict.fromkeys(("topic", "details", "chat", "chat_title", "quote"), "A\x00\ud83d")
        assert call(text=f"Dock\x00 {n} is closed\ud83d", tags=["a\x00"], **junk).status_code in (200, 201)
    assert set(Fact.objects.values_list("text", "topic")) == {(f"Dock {n} is closed", "A") for n in range(4)}
    assert len(cast.member.api.texts("/facts", topic="a\x00")) == 3


def test_a_secret_lands_in_no_row_and_the_caller_is_told(cast):
    for n, call in enumerate(doors(cast)):
        fields = dict.fromkeys(("topic", "details", "chat", "chat_title", "quote"), SECRET_URL)
        answer = call(text=f"Report {n} uses {SECRET_URL}", tags=["a://b:made-up-pw-71@c"], **fields).json()
        assert set(answer["masked"]) >= {"text", "topic", "details", "tags"}
    assert cast.admin.api.add_all([f"Bulk {SECRET_URL}"])[0]["masked"] == ["text"]
    assert cast.admin.api.dismiss(cast.waiting("No"), reason=SECRET_URL).json()["masked"] == ["reason"]
    assert "made-up-pw" not in every_row()


@pytest.mark.parametrize(
    ("body", "content_type", "status", "code"),
    [
        ("{", "application/json", 400, "parse_error"),
        (b"\xff", "application/json", 400, "parse_error"),
        ("[" * 100_000, "application/json", 400, "parse_error"),
        ("[]", "application/json", 400, "invalid"),
        ("null", "application/json", 400, "invalid"),
        ("", "application/json", 400, "invalid"),
        ("text=a", "application/x-www-form-urlencoded", 415, "unsupported_media_type"),
        (" " * (16 * 2**20 + 1), "application/json", 413, "too_large"),
    ],
    ids=range(8),
)
def test_a_body_that_cannot_be_read_is_a_problem(cast, body, content_type, status, code):
    response = cast.member.api.client.generic("POST", "/api/v1/proposals", body, content_type)
    assert (response.status_code, response.json()["code"]) == (status, code)


def test_other_mistakes_are_problems_too(cast):
    api = cast.admin.api
    responses = [
        api.get("/nothing"),
        api.get("/facts/7"),
        api.get("/facts", cursor="junk"),
        api.get("/facts", cursor="cD14"),
        api.get("/facts", limit="abc"),
        api.get("/search"),
        api.get("/search", q="a", mode="psychic"),
        api.call("PUT", "/facts"),
        api.post("/facts/bulk", facts=[{"text": "a"}] * 1001),
        api.post("/facts/bulk", facts="a"),
        Api("cb_wrong").get("/facts"),
    ]
    assert [response.json()["code"] for response in responses] == [
        *["not_found"] * 2,
        *["invalid"] * 5,
        *["method_not_allowed", "invalid", "invalid", "authentication_failed"],
    ]


def test_251_facts_from_one_moment_are_paged_and_forgotten_each_once(cast):
    api = cast.admin.api
    api.add_all(f"Fact {n}" for n in range(251))
    facts, address = [], "/api/v1/facts"
    while address:
        page = api.client.get(address).json()
        facts, address = facts + page["results"], page["next"]
        for fact in page["results"]:
            api.forget(fact)
    assert len({fact["id"] for fact in facts}) == len(facts) == 251
    assert (api.texts("/facts"), api.prompt()["text"], api.get("/status").json()["known"]) == ([], "", 0)


def test_teams_with_like_names_see_only_their_own(db):
    apis = {slug: Someone("owner", "owner", team=slug).api for slug in ("oak-lab", "oak_lab", "oak-lab2")}
    for slug, api in apis.items():
        api.add(f"Toner belongs to {slug}")
        assert api.propose("The same everywhere").status_code == 201
    index()
    for slug, api in [*apis.items()] * 2:
        own = [f"Toner belongs to {slug}"]
        assert api.texts("/facts") == api.search("toner") == api.search("ink", mode="vector") == own
        assert api.prompt()["text"].splitlines()[2:-1] == [f"- {own[0]}"]
        assert api.get("/status").json()["known"] == len(api.texts("/proposals")) == 1


def test_queries_do_not_grow_with_the_memory(stopped_clock, cast):
    def counts():
        reads = [
            (cast.admin.api.client, f"/api/v1/{path}")
            for path in ("facts", "proposals", "search?q=locker", "prompt", "status")
        ]
        reads += [(cast.admin.browser, path) for path in ("/memory", "/memory?q=locker", "/team", "/tokens")]
        found = {}
        for client, path in reads * 2:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            found[path] = len(queries)
        return found

    cast.waiting("Proposal", corrects=cast.admin.api.add("Locker one is red")["id"])
    few = counts()
    for n, result in enumerate(cast.admin.api.add_all(f"Locker {n} is blue" for n in range(200))[:20]):
        cast.waiting(f"Proposal {n}", chat=str(n), corrects=result["id"])
    assert counts() == few


def as_json_schema(part):
    return {"anyOf": [part, {"type": "null"}]} if part.get("nullable") else part


def test_the_schema_is_valid_and_describes_the_answers(cast, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", f"--file={tmp_path / 'schema'}")
    paths, api = json.loads(Api().get("/schema").text, object_hook=as_json_schema)["paths"], cast.admin.api
    fact, waiting = api.add("Toner is in cabinet 4"), cast.waiting("Ink is too")
    answers = {
        ("post", "/proposals"): api.propose("Paper too", corrects=fact["id"]),
        ("post", "/facts/bulk"): api.post("/facts/bulk", facts=[{"text": "a"}, {}]),
        **{
            ("get", path): api.get(path, q="toner")
            for path in ("/proposals", "/proposals/mine", "/facts", "/search", "/prompt", "/status")
        },
        ("get", "/facts/{id}/history"): api.get(f"/facts/{fact['id']}/history"),
        ("post", "/proposals/{id}/approve"): api.approve(waiting),
    }
    for (method, path), answer in answers.items():
        described = paths[f"/api/v1{path}"][method]["responses"][str(answer.status_code)]
        jsonschema.validate(answer.json(), described["content"]["application/json"]["schema"])
