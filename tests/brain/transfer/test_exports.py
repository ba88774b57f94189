import csv
import io
from datetime import UTC, datetime
from itertools import count, groupby, islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from brain.text.drafts import KINDS, accept_draft
from brain.text.prompts import CLOSING, OPENING
from brain.transfer.markup import EXPORT_MARK
from brain.transfer.rows import Exported
from brain.transfer.writers import csv_chunks, markdown_chunks
from foundation.refusals import Invalid
from tests.support.prompts import assemble, worded

AWKWARD = [
    *"=+-@'\",;|\\#>*_`~[]<&:.\t\n 1a",
    *["```", "---", "## ", "- ", "1. ", "    ", "<!--", "-->", "<h1>", "**", '["', '"]', "[a](b.md)", "text", "sep=;"],
    *[OPENING, CLOSING, EXPORT_MARK],
]
WORDS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=7).map("".join)
DATES = st.none() | st.datetimes(
    datetime.fromisoformat("1900-01-01"), datetime.fromisoformat("8999-01-01"), timezones=st.just(UTC)
)


def fitting(field, raw):
    try:
        return getattr(accept_draft(**{"text": "Oak", field: raw}), field)
    except Invalid:
        return getattr(accept_draft(text="Oak"), field)


FACTS = st.lists(
    st.builds(
        Exported,
        text=WORDS.map(lambda raw: fitting("text", raw)),
        topic=WORDS.map(lambda raw: fitting("topic", raw)),
        details=WORDS.map(lambda raw: fitting("details", raw)),
        tags=st.lists(WORDS, max_size=3).map(lambda raw: fitting("tags", raw)),
        kind=st.sampled_from(KINDS),
        space=st.sampled_from(["", "Group: Ops", "=Ops -->"]),
        pinned=st.booleans(),
        dated=DATES,
        ends_at=DATES,
        review_at=DATES,
    ).filter(lambda fact: fact.kind != "procedure" or fact.details),
    min_size=1,
    max_size=4,
).map(lambda facts: sorted(facts, key=lambda fact: fact.topic))


def exported(row):
    return Exported(**row.draft.content, space=row.space, dated=row.draft.dated)


@settings(max_examples=300)
@given(FACTS, st.sampled_from(["facts.csv", ""]))
def test_csv_comes_back_unchanged(read, facts, name):
    assert [exported(row) for row in read.rows("".join(csv_chunks(facts)), name)] == facts


@settings(max_examples=300)
@given(FACTS, WORDS)
def test_markdown_comes_back_unchanged_but_for_when_a_fact_was_learnt(read, facts, title):
    rows = read.rows("".join(markdown_chunks(facts, title=title)), "facts.md")
    assert [exported(row) for row in rows] == [fact._replace(dated=None) for fact in facts]


@settings(max_examples=300)
@given(FACTS)
def test_no_fact_can_forge_a_heading_or_another_fact(facts):
    html = MarkdownIt().render("".join(markdown_chunks(facts, title="Team")))
    topics = len(list(groupby(fact.topic for fact in facts)))
    assert [html.count(tag) for tag in ("<h1", "<h2", "<h3", "<hr", "<li")] == [1, topics, 0, 0, len(facts)]


@given(FACTS)
def test_a_pasted_prompt_gives_its_facts_and_not_its_frame(read, facts):
    listed = [worded(key, fact.text, fact.topic) for key, fact in enumerate(facts)]
    drafts = read.drafts(assemble(listed, known=len(facts) + 1).text)
    assert sorted((draft.fingerprint, draft.topic.casefold()) for draft in drafts) == sorted(
        [(accept_draft(text=fact.text).fingerprint, fact.topic.casefold()) for fact in facts]
    )


def test_notes_around_a_pasted_prompt_are_read_as_notes(read):
    notes = f"Oak is **very** big\n{OPENING}\n## Rooms\n- Elm is **not**\n{CLOSING}\nAsh is shut today"
    assert read.texts(notes) == ["Oak is very big", "Elm is **not**", "Ash is shut today"]


@pytest.mark.parametrize("text", ["=1+1", "+44 is Britain", "-4 C is the limit", "@ops", "'tis", "007", "1/2", "TRUE"])
def test_a_fact_stays_text_in_a_spreadsheet(text):
    _, row = csv.reader(io.StringIO("".join(csv_chunks([Exported(text, text, text, [text], space=text)]))))
    assert [row[column] for column in (0, 1, 2, 3, 5)] == [f"'{text}"] * 5


@pytest.mark.parametrize("write", [csv_chunks, lambda facts: markdown_chunks(facts, title="Team")])
def test_an_export_starts_before_its_facts_end(write):
    endless = (Exported(f"Bay {n} is full", "Bays") for n in count())
    assert "Bay 1 is full" in "".join(islice(write(endless), 5))
