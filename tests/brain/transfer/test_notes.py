import pytest

from brain.transfer.readers.notes import blocks

KEY_LINES = ["bWFkZS11cC1rZXktbWF0ZXJpYWwtZm9yLWEtdGVzdC1vbmx5LW5vdC1hLXJlYWw" + str(n) for n in range(30)]
KEY = "\n".join(["-----BEGIN RSA PRIVATE KEY-----", *KEY_LINES, "c2hvcnQ=", "-----END RSA PRIVATE KEY-----"])


def test_front_matter_and_two_bullets_are_two_facts_under_general(read):
    rows = read.rows("---\nname: office\ntags:\n  - x\n---\n\n- Toner is in cabinet 4\n- Badges last 90 days\n", "a.md")
    assert [(row.line, row.draft and row.draft.topic) for row in rows] == [(1, None), (7, "General"), (8, "General")]
    assert rows[0].skipped == "Front matter is not a fact."


@pytest.mark.parametrize("content", ["", " \n\n", "# Only a title\n", "---\nname: x\n---\n", "<!-- later -->", "[]"])
def test_a_file_that_yields_nothing_says_so(read, content):
    assert "No facts were found" in read.refusal(content, "notes.md")


@pytest.mark.parametrize(
    ("headings", "topic"),
    [
        ("# CLAUDE.md", "General"),
        ("# Handbook", "Handbook"),
        ("# Handbook\n## 2. **Travel**", "Travel"),
        ("# Handbook\n## Staging\n### Database", "Staging / Database"),
        ("Travel\n------", "Travel"),
        ("## Travel (for everyone who books through the agency, contractors included)", "Travel"),
    ],
)
def test_headings_become_topics(read, headings, topic):
    assert [draft.topic for draft in read.drafts(f"{headings}\n\n- Trains go before planes\n")] == [topic]


@pytest.mark.parametrize(
    ("markdown", "facts"),
    [
        (
            "* Orders go to the\n  Leeds depot.\n* **Never** ship on _Fridays_",
            ["Orders go to the Leeds depot.", "Never ship on Fridays"],
        ),
        (
            "- Deploys run on Tuesdays.\n  - Not in late December",
            ["Deploys run on Tuesdays.", "Deploys run on Tuesdays: Not in late December"],
        ),
        (
            "- Imke\n  - Leads the finance team\n  - Works from Hamburg now",
            ["Imke: Leads the finance team", "Imke: Works from Hamburg now"],
        ),
        ("- Couriers:\n\t- Redwing\n\t- Bluefin", ["Couriers: Redwing; Bluefin"]),
        ("To release:\n\n1. Tag the commit\n2. Push the tag", ["To release: (1) Tag the commit; (2) Push the tag"]),
        (
            "Audits are yearly. Before each one we must:\n- Count all the stock",
            ["Audits are yearly.", "Before each one we must: Count all the stock"],
        ),
        ("## Never\n- Push to main on a Friday", ["Never: Push to main on a Friday"]),
        ("## Staging\n- Port: 5433", ["Staging: Port: 5433"]),
        ("## Linters\nNobody may silence these.", ["Linters: Nobody may silence these."]),
        ("| Room | Seats |\n|--|--|\n| Oak | 8 |\n| Elm | |", ["Room: Oak; Seats: 8", "Room: Elm"]),
        ("| Job | Run |\n|--|--|\n| Count | `ls | wc` |", ["Job: Count; Run: `ls | wc`"]),
        ("| Fact | Topic |\n|--|--|\n| Oak seats eight | Rooms |", ["Oak seats eight"]),
        ("- [ ] Renew the lease\n- [x] Order more toner", ["To do: Renew the lease", "Done: Order more toner"]),
        ("• Toner is in cabinet 4\n• Badges last 90 days", ["Toner is in cabinet 4", "Badges last 90 days"]),
        ("-\xa0Toner is in\xa0cabinet 4\r-\xa0Badges last 90 days", ["Toner is in cabinet 4", "Badges last 90 days"]),
        ("> [!NOTE]\n> Toner is in cabinet 4", ["Toner is in cabinet 4"]),
        ("<important>\nToner is in cabinet 4\n</important>", ["Toner is in cabinet 4"]),
        ("Toner is in cabinet 4.\n---\nBadges last 90 days.", ["Toner is in cabinet 4.", "Badges last 90 days."]),
        ("Ask in [the forum](https://forum.example/é) first", ["Ask in the forum (https://forum.example/é) first"]),
        ("```markdown\n## Office\n- Toner is in cabinet 4\n```\n", ["Toner is in cabinet 4"]),
        ("\x1b[32m- Dock\x00 7 is closed\x1b[0m", ["Dock 7 is closed"]),
    ],
)
def test_each_fact_makes_sense_alone(read, markdown, facts):
    assert read.texts(markdown) == facts


@pytest.mark.parametrize(
    "line",
    [
        "Keep __init__.py files empty",
        r"Scans go to \\depot\scans today",
        "A pallet holds 2*3*4 boxes",
        "Branches are named <team>/<ticket> here",
        "[1, 2] are the spare lockers",
    ],
)
def test_what_only_looks_like_markup_stays(read, line):
    assert read.texts(line) == [line]


@pytest.mark.parametrize(
    "lines",
    [
        ["Toner is in cabinet 4", "npm is our package manager", "Lunch is at 12, sharp"],
        ["Toner is in cabinet 4.", "Badges last 90 days.", "Lunch is at noon."],
        ["The cafe opens at 8, sharp", "Toner is in cabinet 4, on the left"],
        [f"depot {n} takes its deliveries at the north gate on every weekday morning" for n in range(3)],
        [f"Depot {n} takes its deliveries at the north gate on every weekday morning." for n in range(3)],
        ["仓库每周三盘点库存", "請求書は月末に送付する"],
    ],
)
def test_bare_lines_are_a_fact_each(read, lines):
    rows = read.rows("\r\n".join(lines))
    assert [(row.line, row.draft.text) for row in rows] == list(enumerate(lines, 1))


def test_a_wrapped_paragraph_is_one_fact(read):
    lines = [
        "Parcels for the islands leave on the evening ferry, which is run by",
        "Northline. They must reach the depot by four, or they have to wait",
        "until the next day.",
    ]
    assert read.texts("\n".join(lines)) == [" ".join(lines)]


def test_code_goes_to_the_details_of_the_fact_before_it(read):
    [draft] = read.drafts("Retries double each time.\n\n```python\n# no heading\nif failed:\n    wait *= 2\n```\n")
    assert draft.text == "Retries double each time."
    assert draft.details == "```python\n# no heading\nif failed:\n    wait *= 2\n```"


def test_the_commands_that_a_line_introduces_are_in_its_text_too(read):
    assert read.texts("Check your work with:\n```sh\nmake lint  # quick\nmake test\n```") == [
        "Check your work with: `make lint` (quick); `make test`"
    ]


def test_a_reason_stays_with_its_rule(read):
    [draft] = read.drafts("Test against a real database.\n\n**Why:** a mock hid a bad migration.\n")
    assert (draft.text, draft.details) == ("Test against a real database.", "Why: a mock hid a bad migration.")


@pytest.mark.parametrize("sentences", [30, 1500])
def test_a_long_passage_loses_nothing(read, sentences):
    passage = " ".join(f"Bay {n} holds spare parts." for n in range(sentences))
    first, *others = read.drafts(passage)
    assert first.text.endswith("parts.")
    assert " ".join([first.text, first.details, *(draft.details for draft in others)]) == passage
    assert len({draft.fingerprint for draft in [first, *others]}) == len(others) + 1


def test_long_code_loses_nothing(read):
    code = [f"rate_{n} = {n}" for n in range(2000)]
    drafts = read.drafts("## Rates\n\n```python\n{}\n```\n".format("\n".join(code)))
    assert "\n".join(draft.details for draft in drafts).split("\n")[1:-1] == code


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.csv"])
@pytest.mark.parametrize(
    "content",
    [
        f"The deploy key follows\n{KEY}\n",
        f"The deploy key follows:\n\n```\n{KEY}\n```\n",
        "- The deploy key follows\n  " + KEY.replace("\n", "\n\n  "),
        "> " + KEY.replace("\n", "\n> "),
        f"<!--\n{KEY}\n-->\n",
        KEY.rpartition("\n")[0],
        "Bays hold spare parts. " * 20 + KEY,
    ],
    ids=["paragraph", "code", "spaced", "quoted", "comment", "cut short", "overflow"],
)
def test_a_key_that_spans_lines_is_masked_whole(read, content, name):
    rows = read.rows(f"Toner is in cabinet 4\n\n{content}\n\nBadges last 90 days\n", name)
    assert "bWFkZS11" not in repr(rows)
    assert "c2hvcnQ" not in repr(rows)
    assert rows[-1].draft.text == "Badges last 90 days"


def test_naming_a_keys_first_line_hides_nothing_after_it(read):
    drafts = read.drafts("Keys start with -----BEGIN PRIVATE KEY-----\n\n## Rooms\n\nOak is the big room\n")
    assert (drafts[-1].topic, drafts[-1].text) == ("Rooms", "Oak is the big room")


def test_the_caller_is_told_of_a_secret_in_an_overflowing_passage(read):
    [draft] = read.drafts("Reports use postgres://viewer:made-up-pw-71@db.example/x. " + "Bays hold parts. " * 40)
    assert draft.masked == ["text"]
    assert "made-up" not in repr(draft)


def test_links_to_files_that_were_not_uploaded_ask_for_a_zip(read):
    rows = read.rows("# Memory\n- [Travel](travel.md)\n- See [[Rooms]]\n\n@docs/style.md\n", "MEMORY.md")
    assert [row.line for row in rows if "upload the folder as a zip" in row.skipped] == [2, 3, 5]


def test_a_link_line_with_words_of_its_own_is_a_fact(read):
    fact, notice = read.rows("- [Travel](travel.md) — trains go before planes\n", "MEMORY.md")
    assert fact.draft.text == "Travel (travel.md) — trains go before planes"
    assert "as a zip" in notice.skipped


@pytest.mark.parametrize("line", ["~~Our courier is Redwing~~", "![plan](plan.png)", "<!-- tidy up -->", "## Empty"])
def test_what_is_not_a_fact_is_reported(read, line):
    skipped = read.rows(f"Toner is in cabinet 4\n\n{line}\n")[1]
    assert (skipped.line, skipped.draft, bool(skipped.skipped)) == (3, None, True)


@pytest.mark.parametrize("window", [3, 4, 7, 11])
def test_where_a_window_ends_changes_nothing(read, monkeypatch, window):
    part = (
        "## Depot N\n\nOpen it like this:\n\n1. Unlock gate N\n2. Raise the flag\n\n- Vans\n  - Park in bay N only\n\n"
        "| Bay | Use |\n|--|--|\n| N1 | tyres |\n| N2 | oil |\n| N3 | rags |\n| N4 | bulbs |\n\nRun this for N:\n\n"
        "```\n# one\n\n- two\n```\n\nLine one of N\nLine two of N\nLine three of N\n\n<!-- a\n\nb -->\n"
    )
    markdown = "".join(part.replace("N", str(n)) for n in range(5))
    whole = read.rows(markdown)
    monkeypatch.setattr(blocks, "WINDOW", window)
    assert read.rows(markdown) == whole


def test_a_heading_is_not_put_before_a_fact_that_opens_with_it(read):
    notes = "## Never\n- Never ship on Fridays\n- Nevers is shut\n## Linter\n- linter: ruff\n- Version: 2\n"
    assert [draft.text for draft in read.drafts(notes)] == [
        "Never ship on Fridays",
        "Never: Nevers is shut",
        "linter: ruff",
        "Linter: Version: 2",
    ]
