import json
from datetime import UTC, datetime

import pytest

from brain.transfer.readers import json_files, json_scanner

TEXTS = ["Toner is in cabinet 4", "Badges last 90 days"]
ITEMS = [{"text": text} for text in TEXTS]


def json_lines(*items):
    return "\n".join(map(json.dumps, items))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.csv", ""])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TEXTS),
        "\ufeff" + json.dumps(ITEMS, indent=2),
        json.dumps({"count": 2, "data": {"memories": ITEMS}}),
        json.dumps({"Office": TEXTS}),
        json.dumps({"version": 1, "learnings": ITEMS}),
        json_lines(*ITEMS),
        "\n".join(json.dumps(item, indent=1) for item in ITEMS),
        f"```json\n{json.dumps(ITEMS)}\n```",
    ],
)
def test_json_reads_the_same_in_every_shape(read, content, name):
    assert read.texts(content, name) == TEXTS


@pytest.mark.parametrize("piece", [1, 7, 2**16])
def test_an_item_is_reported_at_the_line_where_it_starts(read, monkeypatch, piece):
    monkeypatch.setattr(json_scanner, "PIECE", piece)
    monkeypatch.setattr(json_files, "PIECE", piece)
    rows = read.rows(json.dumps({"total": 1234.5, "facts": [*ITEMS, {"text": "x" * 501}, None]}, indent=1))
    assert [(row.line, bool(row.failed)) for row in rows] == [(4, False), (7, False), (10, True), (13, True)]


def test_a_bad_line_of_json_lines_fails_alone(read):
    rows = read.rows(f'{json_lines(*ITEMS)}\n\n{{"text": "torn\n{{"colour": "red"}}\n{{"text": "Oak is big"}}')
    assert [row.line for row in rows if row.failed] == [4, 5]
    assert rows[-1].draft.text == "Oak is big"


@pytest.mark.parametrize("content", ['[\n"Oak is big",\n{"text": oops}]', '[\n"Oak is big",\n"Elm is small"'])
def test_broken_json_is_refused_with_its_line(read, content):
    assert read.refusal(content).startswith("Line 3 is not valid JSON")


def test_json_nested_without_end_is_refused(read):
    assert "nested too deeply" in read.refusal('[{"text": ' + "[" * 100_000)


def test_json_that_holds_no_facts_is_told_the_names(read):
    assert "only “name, version”" in read.refusal('{"name": "app", "version": "1.0"}')


def test_escaped_nuls_and_half_characters_are_cleaned(read):
    assert read.texts(r'["Dock\u0000 7 is closed", "Gate \ud83d2 is open"]') == ["Dock 7 is closed", "Gate 2 is open"]


def test_tags_may_be_a_list_or_a_list_in_a_string(read):
    tags = ["Billing", "Legal"]
    drafts = read.drafts(json.dumps([{"text": "Oak", "tags": tags}, {"text": "Elm", "tags": json.dumps(tags)}]))
    assert [draft.tags for draft in drafts] == [tags, tags]


def test_a_secret_in_a_nested_field_is_masked(read):
    [draft] = read.drafts(json.dumps({"text": "Oak is big", "metadata": {"db": {"password": "made-up-pw-71"}}}))
    assert draft.details == "metadata: db: password: [masked]"


def test_a_knowledge_graph_becomes_sentences_that_name_their_entity(read):
    graph = json_lines(
        {"type": "entity", "name": "Imke", "entityType": "person", "observations": ["Leads finance", "Ask Imke first"]},
        {"type": "entity", "name": "Redwing", "entityType": "courier", "observations": []},
        {"type": "relation", "from": "Imke", "to": "Redwing", "relationType": "orders_from"},
    )
    assert [(row.line, row.draft.text, row.draft.topic) for row in read.rows(graph, "memory.json")] == [
        (1, "Imke: Leads finance", "Imke"),
        (1, "Ask Imke first", "Imke"),
        (2, "Redwing (courier)", "Redwing"),
        (3, "Imke orders from Redwing", "Imke"),
    ]


def test_a_name_inside_a_path_does_not_name_the_entity(read):
    entity = {"name": "Mailer", "entityType": "service", "observations": ["Lives in app/mailer.py"]}
    assert read.texts(json.dumps(entity)) == ["Mailer: Lives in app/mailer.py"]


def test_mem0_memories_say_whom_they_are_about(read):
    memory = {
        "memory": "Prefers aisle seats",
        "user_id": "imke",
        "hash": "0f3a",
        "metadata": None,
        "categories": ["travel_plans", "comfort"],
        "created_at": "2026-03-01T09:00:00-07:00",
        "expiration_date": "2027-01-01",
    }
    relation = {"source": "imke", "relationship": "LIVES_IN", "target": "hamburg"}
    first, second = read.rows(json.dumps({"results": [memory], "relations": [relation]}))
    assert (first.draft.text, first.draft.topic) == ("imke: Prefers aisle seats", "Travel plans")
    assert (first.draft.tags, first.draft.details) == (["travel_plans", "comfort"], "user_id: imke\nNot kept: hash")
    assert (first.draft.dated, first.draft.ends_at) == (
        datetime(2026, 3, 1, 16, tzinfo=UTC),
        datetime(2027, 1, 1, tzinfo=UTC),
    )
    assert second.draft.text == "imke lives in hamburg"


def test_what_openmemory_deleted_stays_out(read):
    memories = [{"content": "Oak is big", "state": "active"}, {"content": "Elm is big", "state": "deleted"}]
    rows = read.rows(json.dumps({"user": {"name": "Imke"}, "apps": [{"name": "desk"}], "memories": memories}))
    assert [row.draft.text for row in rows if row.draft] == ["Oak is big"]
    assert [row.excerpt for row in rows if row.skipped] == ["Elm is big", "apps"]
