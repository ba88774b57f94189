import io
from datetime import UTC, date, datetime

import openpyxl
import pytest

FACTS = [("The café opens at 8", "Office"), ("Badges last 90 days", "Security")]
ROWS = "The café opens at 8,Office\nBadges last 90 days,Security\n"
PLAIN = f"text,topic\n{ROWS}"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def dated(*dates):
    return "text,date\n" + "".join(f'Bay {n} is full,"{each}"\n' for n, each in enumerate(dates))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + PLAIN,
        PLAIN.replace(",", ";").replace("\n", "\r\n"),
        PLAIN.replace(",", "\t").replace("\n", "\r"),
        PLAIN.replace(",", ", "),
        PLAIN.replace("\n", ",,\n") + ",,,\n\n",
        "sep=;\n" + PLAIN.replace(",", ";"),
        f" FACT ,Category (optional)\n\n{ROWS}",
        f"Team notes\n\n{PLAIN}",
        f"Exported by,Imke\n{PLAIN}",
        f"```csv\n{PLAIN}```",
        "Topic,Memory\nOffice,The café opens at 8\nSecurity,Badges last 90 days",
    ],
)
@pytest.mark.parametrize("name", ["facts.csv", "FACTS.TSV", "facts.txt", "facts.xlsx", ""])
def test_a_table_reads_the_same_however_it_was_saved_or_named(read, content, name):
    assert [(draft.text, draft.topic) for draft in read.drafts(content, name)] == FACTS


def test_lines_above_the_header_are_reported(read):
    rows = read.rows(f"# Source: wiki\n# Made: today\n{PLAIN}", "a.csv")
    assert [(row.line, row.excerpt) for row in rows if row.skipped] == [(1, "# Source: wiki"), (2, "# Made: today")]
    assert len(rows) == 4


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("x" * 7000 + ",Bays,,", "text: This is 7,000 characters long; the limit is 500."),
        (",Bays,,", "text: This can't be empty."),
        ("Bay 7 is full,Bays,soon,", "“soon” can't be read"),
        ("Bay 7 is full,Bays,March 2026,", "“March 2026” can't be read"),
        ("Bay 7 is full,Bays,,perhaps", "neither yes nor no"),
        ("Bay 7, alas, is, sadly, full,Bays,,", "more cells than the header"),
        ('"Bay 7" is full,Bays,,', "A quote is out of place"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_seventh_row_fails_alone_with_its_reason(read, bad, reason):
    lines = [bad if n == 7 else f'Bay {n} is full,"Two\nlines",,' for n in range(2, 12)]
    rows = read.rows("\n".join(["text,topic,date,pinned", *lines]), "a.csv")
    [failed] = [row for row in rows if not row.draft]
    assert (len(rows), failed.line) == (10, 7)
    assert reason in failed.failed


def test_a_quote_that_would_swallow_other_rows_is_refused(read):
    assert "line 2" in read.refusal(f'text,topic\n"Bay 7 is full,Bays\n{ROWS}', "a.csv")


@pytest.mark.parametrize("header", ["", "Fact\n", "Our list\n\nFact\n"])
def test_one_column_keeps_its_commas(read, header):
    texts = read.texts(f'{header}Lunch is at 12, sharp\n"Tea is at 4, or so"\n"Oak" is the big room\n', "a.csv")
    assert texts == ["Lunch is at 12, sharp", "Tea is at 4, or so", '"Oak" is the big room']


def test_every_field_is_read_and_other_columns_are_kept(read):
    [row] = read.rows(
        "Text,Notes,Tags,Kind,Space,Pinned,Created at,Ends at,Review at,Owner\n"
        "Oak seats 8,Ask first,rooms; big,Procedure,Group: Ops,TRUE,2026-03-01T00:30:00+09:00,2027-01-31,1 Jun 2026,Jo",
        "a.csv",
    )
    assert (row.draft.details, row.draft.tags) == ("Ask first\n\nOwner: Jo", ["rooms", "big"])
    assert (row.draft.kind, row.space, row.draft.pinned) == ("procedure", "Group: Ops", True)
    assert row.draft.dated == datetime(2026, 2, 28, 15, 30, tzinfo=UTC)
    assert (row.draft.ends_at, row.draft.review_at) == (
        datetime(2027, 1, 31, tzinfo=UTC),
        datetime(2026, 6, 1, tzinfo=UTC),
    )


@pytest.mark.parametrize("header", ["Aussage,Bereich\n", ""])
def test_a_text_column_that_is_plain_to_see_needs_no_name(read, header):
    drafts = read.drafts(header + ROWS, "a.csv")
    assert [(draft.text, draft.details.split(": ")[1]) for draft in drafts] == FACTS


def test_a_description_is_given_the_name_of_what_it_describes(read):
    assert read.texts("Term,Definition\nOak,The big room by the lifts\n", "a.csv") == ["Oak: The big room by the lifts"]


def test_unknown_headers_are_told_which_are_understood(read):
    cause = read.refusal("Room,Seats\nOak,8\nElm,4\n", "a.csv")
    assert "line 1 has “Room, Seats”" in cause
    assert "“text”" in cause


@pytest.mark.parametrize(
    "dates",
    [
        ("02/04/2026", "25/04/2026"),
        ("4/2/26", "4/25/26"),
        ("02.04.2026", "25.04.2026"),
        ("2026/04/02", "25/04/2026"),
        ("April 2, 2026",),
        ("2-Apr-26",),
        ("2026年4月2日",),
        ("46114",),
        ("1775088000",),
        ("1775088000000",),
        ("2 Apr 2026 09:00 GMT+9",),
    ],
)
def test_dates_are_read_in_the_order_that_their_column_shows(read, dates):
    assert read.rows(dated(*dates), "a.csv")[0].draft.dated == datetime(2026, 4, 2, tzinfo=UTC)


def test_the_last_row_can_settle_the_order(read):
    assert read.rows(dated(*["02/04/2026"] * 500, "25/04/2026"), "a.csv")[0].draft.dated.month == 4


def test_an_order_that_stays_open_is_refused(read):
    assert "“02/04/2026” on line 3 could have" in read.refusal(dated("05/05/2026", "02/04/2026"), "a.csv")


def test_a_column_with_both_orders_is_refused(read):
    assert "“04/25/2026” on line 3 has the month first" in read.refusal(dated("25/04/2026", "04/25/2026"), "a.csv")


@pytest.mark.parametrize("value", ["2 Apr 2026 09:00 CST", "31/02/2026", "0001-01-01T00:00+09:00", "9" * 40])
def test_a_date_that_names_no_one_instant_fails_its_row(read, value):
    assert "can't be read" in read.rows(dated(value), "a.csv")[0].failed


def test_no_part_of_a_row_holds_a_secret(read):
    secret = "postgres://viewer:made-up-pw-71@db.example/x"
    lines = [secret, "text,topic,date,pinned,space,Password", f"{'x' * 50} {secret} {'x' * 500}", f"Bay 1,,{secret}"]
    lines += [f"Bay 2,,,{secret}", f"Bay 3,{secret},,,{secret},made-up-pw-71", ",,,,,made-up-pw-71"]
    rows = read.rows("\n".join(lines), "a.csv")
    assert len(rows) == 6
    assert "made-up" not in repr(rows)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_is_refused_with_the_fix(read, encoding, line):
    assert f"Line {line} is not UTF-8 text. Save" in read.refusal(PLAIN.encode(encoding), "a.csv")


def test_a_workbook_is_read_sheet_by_sheet(read):
    facts = [["Team notes"], [], [None, "Fact", "Date", "Seats"], [None, "Oak is big", date(2026, 4, 2), 8.0]]
    rows = read.rows(workbook(About=[["Made by the wiki"]], Facts=facts, Hidden=[["text"], ["Old news"]]), "a.csv")
    assert [(row.place, row.line, bool(row.skipped)) for row in rows] == [
        ("About", 1, True),
        ("Facts", 1, True),
        ("Facts", 4, False),
        ("Hidden", 1, True),
    ]
    assert (rows[2].draft.details, rows[2].draft.dated) == ("Seats: 8", datetime(2026, 4, 2, tzinfo=UTC))


def test_a_workbook_of_bare_facts_needs_no_header(read):
    assert read.texts(workbook(Sheet=[[text] for text, _ in FACTS])) == [text for text, _ in FACTS]


def test_a_workbook_that_is_cut_short_is_refused(read):
    assert "damaged" in read.refusal(workbook(Sheet=[["text"], ["Oak is big"]])[:-100], "a.xlsx")
