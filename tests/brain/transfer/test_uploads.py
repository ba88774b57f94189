import io
import tracemalloc
import zipfile

import openpyxl
import pytest

from brain.transfer.readers import MOST_BYTES, MOST_FACTS, limits, read_rows
from brain.transfer.readers.notes import blocks
from foundation.refusals import Invalid


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_folder_of_notes_accounts_for_every_file(read):
    files = {
        "notes/": "",
        "notes/MEMORY.md": "- [Travel](travel%20rules.md)\n- [Rooms](rooms.md)\n",
        "notes/travel rules.md": "Trains go before planes.\n",
        "notes/.claude/CLAUDE.md": "- Tests run before commits\n",
        "notes/broken.json": '{"facts": [oops]}',
        "notes/plan.png": b"\x89PNG",
        "notes/LICENSE": "Anyone may copy this.",
        "notes/.env": "MODE=test",
        "__MACOSX/notes/._MEMORY.md": b"\x00\x05",
    }
    rows = read.rows(zipped(files), "notes.ZIP")
    assert {row.place for row in rows} == set(files) - {"notes/"}
    assert [(row.draft.topic, row.draft.text) for row in rows if row.draft] == [
        ("General", "Tests run before commits"),
        ("Travel rules", "Trains go before planes."),
    ]
    assert [row.place for row in rows if row.failed] == ["notes/broken.json"]
    assert ["not uploaded" in row.skipped for row in rows if row.place == "notes/MEMORY.md"] == [False, True]


def test_a_zip_in_a_zip_is_read_but_not_without_end(read):
    inner = zipped({"a.md": "Oak is the big room"})
    assert read.rows(zipped({"in.zip": inner}))[0].place == "in.zip/a.md"
    for _ in range(3):
        inner = zipped({"in.zip": inner})
    assert "nested too deeply" in read.rows(inner)[0].failed


def test_a_damaged_member_fails_alone(read):
    archive = zipped({"a.md": "Oak is the big room", "b.md": "Elm is the small room"}, zipfile.ZIP_STORED)
    damaged, whole = read.rows(archive.replace(b"Oak", b"Ash"))
    assert ("damaged" in damaged.failed, whole.draft.text) == (True, "Elm is the small room")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1", "Save it as .xlsx"),
        (b"<!DOCTYPE html><p>Sign in", "a web page"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "This kind of document isn't read"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (zipped({"a.md": "Oak is big"}, zipfile.ZIP_BZIP2), "compression method"),
        (zipped({"plan.png": "x"}), "plan.png was skipped"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_told_why(read, content, cause):
    assert cause in read.refusal(content, "notes.md")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"x" * (MOST_BYTES + 1), "larger than 50 MB"),
        (lambda: zipped({f"{n}.md": b"x" * (MOST_BYTES // 2 + 1) for n in range(2)}), "Once unpacked"),
        (lambda: zipped({"xl/workbook.xml": b" " * (MOST_BYTES + 1)}), "Once unpacked"),
        (lambda: zipped({f"{n}.png": "" for n in range(limits.MOST_MEMBERS + 1)}), "more than 10,000 files"),
        (lambda: b"text,topic\n" + b"Oak,Rooms\n" * (MOST_FACTS + 1), "more than 200,000 facts"),
    ],
)
def test_too_much_is_refused_before_the_first_row(make, cause):
    with pytest.raises(Invalid, match=cause):
        next(read_rows(io.BytesIO(make()), "upload"))


def test_exactly_the_most_facts_are_taken_and_a_zip_counts_as_one(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FACTS", 2)
    files = {"a.md": "Oak is big", "b.md": "Elm is small"}
    assert len(read.rows(zipped(files))) == 2
    assert "more than 2 facts" in read.refusal(zipped(files | {"c.md": "Ash is shut"}))


def test_a_file_that_swells_as_it_is_read_is_refused(read, monkeypatch):
    notes = f"# {'Rooms ' * 9}\n" + "".join(f"- Room {n} is:\n  - big, and has a screen\n" for n in range(3000))
    assert len(read.rows(notes)) >= 3000
    monkeypatch.setattr(limits, "MOST_BYTES_WITH_REPEATS", len(notes))
    assert "what its rows share" in read.refusal(notes)


def workbook_of(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["text", *rows, '=""', None]:
        book.active.append([row])
        book.active.cell(book.active.max_row, 2).number_format = "0.0"
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "make",
    [
        workbook_of,
        lambda facts: "\n".join(facts).lower(),
        lambda facts: "\n\n".join(f"{fact}, and\nit wraps." for fact in facts),
        lambda facts: "# Bays\n\nThe bays:\n" + "".join(f"- {fact}\n\n```\nOne\nTwo\n```\n" for fact in facts),
    ],
    ids=["xlsx", "lines", "paragraphs", "bullets"],
)
def test_a_slow_format_is_refused_unparsed_past_the_limit_and_taken_at_it(read, monkeypatch, make):
    monkeypatch.setattr(limits, "MOST_FACTS", 5)
    facts = [f"Bay {number} is full of boxes" for number in range(6)]
    assert sum(1 for row in read.rows(make(facts[:5])) if row.draft) == 5
    monkeypatch.delattr(openpyxl, "load_workbook")
    monkeypatch.delattr(blocks, "_parser")
    assert "more than 5 facts" in read.refusal(make(facts))


def test_a_second_reading_gives_the_same_rows_and_leaves_the_file_open():
    file = io.BytesIO(b"- Oak is the big room\n")
    assert list(read_rows(file, "")) == list(read_rows(file, ""))
    assert not file.closed


@pytest.mark.parametrize(
    ("start", "each", "end"),
    [
        ("text,topic\n", "Bay {} is full,Bays and their contents\n", ""),
        ("", '{{"text": "Bay {} is full"}}\n', ""),
        ('{"facts": [', '{{"text": "Bay {} is full", "details": "It was counted in the spring."}},', '"The end"]}'),
        ("", "Bay {} is full\n", ""),
        ("The bays:\n", "- Bay {} is full\n", ""),
    ],
    ids=["csv", "json lines", "json", "text", "markdown"],
)
def test_memory_does_not_grow_with_the_rows(start, each, end):
    def peak(count):
        file = io.BytesIO((start + "".join(map(each.format, range(count))) + end).encode())
        tracemalloc.start()
        try:
            assert sum(1 for row in read_rows(file, "") if row.draft) >= count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10)  # imports
    assert peak(9000) < 1.3 * peak(3000)
