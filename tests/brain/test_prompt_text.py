from hypothesis import example, given, reject
from hypothesis import strategies as st

from brain.text.drafts import KINDS, accept_draft
from brain.text.fingerprints import fingerprint
from brain.text.prompts import CLOSING, CLOSING_WITH_MORE, OPENING
from brain.text.settings import Format
from foundation.refusals import Invalid
from tests.support.prompts import assemble, worded

ANY_CHARACTER = st.characters(exclude_categories=()) | st.sampled_from("\n\r\u2028\x85#->ßẞ ")
# Repeating a short text reaches the limits far sooner than drawing a long one.
TEXTS = st.builds(
    lambda text, times: ("x" + text * times)[:400], st.text(ANY_CHARACTER, max_size=12), st.integers(1, 60)
)
ENTRIES = st.lists(
    st.tuples(TEXTS | st.sampled_from(["## a", "> # b", CLOSING]), st.text(ANY_CHARACTER, max_size=20)), max_size=30
)


def facts_from(entries):
    try:
        drafts = [accept_draft(text=text, topic=topic) for text, topic in entries]
    except Invalid:
        reject()
    return [worded(key, draft.text, draft.topic) for key, draft in enumerate(drafts)]


@given(ENTRIES, st.randoms(), st.integers(1, 80), st.integers(200, 6000), st.sampled_from(Format.values))
def test_any_settings_hold_for_any_mix_of_kinds_spaces_and_notes(entries, random, facts, characters, format):
    mixed = [
        worded(n, fact.text, fact.topic, random.choice(KINDS), random.random() < 0.3, format, random.random() < 0.3)
        for n, fact in enumerate(facts_from(entries * 3))
    ]
    counted = sum(fact.is_counted for fact in mixed)
    prompt = assemble(mixed, known=counted, max_facts=facts, max_characters=characters, format=format)
    assert len(prompt.text) <= characters
    assert sum(line.startswith("- ") for line in prompt.text.splitlines()) == len(prompt.facts) <= facts
    assert sum(fact.is_counted for fact in prompt.chosen) + prompt.omitted == counted
    assert prompt.text.endswith(CLOSING_WITH_MORE) == bool(prompt.omitted)


@given(ENTRIES, st.integers(1, 6))
@example([("x" * 72, "ß"), ("y" * 72, "SS")], 41)
def test_both_limits_hold_and_every_fact_is_one_whole_line(entries, times):
    facts = facts_from(entries * times)
    prompt = assemble(facts, known=len(facts))
    assert len(prompt.facts) <= 80
    assert len(prompt.text) <= 6000
    assert len(prompt.facts) + prompt.omitted == len(facts)
    if facts:
        first, *lines, last = prompt.text.splitlines()
        assert (first, last) == (OPENING, CLOSING_WITH_MORE if prompt.omitted else CLOSING)
        chosen = [facts[id.int] for id in prompt.facts]
        fact_lines = [line for line in lines if line.startswith("- ")]
        assert [fingerprint(line) for line in fact_lines] == [fingerprint(fact.text) for fact in chosen]
        assert len(lines) - len(fact_lines) == len({fact.topic_key for fact in chosen})


def test_facts_that_fit_to_the_last_character_all_go_in():
    room = 6000 - len(assemble(facts_from([("x" * 480, "")] * 12), known=12).text) - len("- \n")
    exact = assemble(facts_from([("x" * 480, "")] * 12 + [("y" * room, "")]), known=13)
    over = assemble(facts_from([("x" * 480, "")] * 12 + [("y" * (room + 1), "")]), known=13)
    assert (len(exact.text), exact.omitted, over.omitted) == (6000, 0, 1)
