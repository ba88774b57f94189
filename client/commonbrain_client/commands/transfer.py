import sys
from argparse import Namespace
from collections.abc import Iterator

from commonbrain_client.client import Client
from commonbrain_client.commands.waiting import follow
from commonbrain_client.errors import BrainError
from commonbrain_client.files import write_pieces
from commonbrain_client.notes import upload_of
from commonbrain_client.shapes import Import, Row
from commonbrain_client.signin.logins import signed_in
from commonbrain_client.terminal import note, progress, show

_DOING = {"checking": "Checking", "running": "Importing", "undoing": "Undoing"}


def import_(options: Namespace) -> int:
    client = signed_in()
    if options.undo:
        return _undo(client, options)
    upload = upload_of(options.paths)
    progress(f"Sending {upload.name}")
    try:
        report = client.start_import(
            upload.content, name=upload.name, space=options.space, review=options.review, dry_run=options.dry_run
        )
    finally:
        progress("")
    if options.dry_run:
        try:
            report = _finished(client, report)
            rows = list(client.import_rows(report["id"]))
        finally:
            client.discard_import(report["id"])
    else:
        note(f"Import {report['id']}. To take it back: brain import --undo {report['id']}")
        report = _finished(client, report)
        rows = list(_rows_to_show(client, report, every=options.json))
    show({**report, "rows": rows}, [*(_line(report, row) for row in rows), *_summary(report)], as_json=options.json)
    return 1 if report["failed"] or report["error"] else 0


def export(options: Namespace) -> None:
    pieces = signed_in().export(options.format, space=options.space)
    if options.output:
        write_pieces(options.output, pieces)
        note(f"Wrote {options.output}.")
    else:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.flush()


def _undo(client: Client, options: Namespace) -> int:
    if options.dry_run or options.review or options.space:
        raise BrainError("--undo goes with none of --dry-run, --review and --space. Nothing was changed.")
    report = _finished(client, client.undo_import(options.undo))
    kept = f" {report['kept']:,} stayed, which someone had changed or decided against." if report["kept"] else ""
    show(report, [report["error"] or f"Undone.{kept}"], as_json=options.json)
    return 1 if report["error"] else 0


def _finished(client: Client, started: Import) -> Import:
    report = follow(started, lambda: client.import_report(started["id"]), _doing)
    if _doing(report):
        raise BrainError(f"It stands still at row {report['position']:,}. Is the server's worker running?")
    return report


def _doing(report: Import) -> str:
    verb = _DOING.get(report["state"])
    return f"{verb}: {report['position']:,} of {report['total']:,} rows" if verb else ""


def _rows_to_show(client: Client, report: Import, *, every: bool) -> Iterator[Row]:
    """A second run skips every row, so only the first of those are listed."""
    if not every:
        yield from (row for row in report["problems"] if row["outcome"] == "skipped")
    yield from client.import_rows(report["id"], outcome=None if every else "failed")


def _line(report: Import, row: Row) -> str:
    where, text = f"{row['place'] or report['name']}:{row['line']}", row["text"]
    if row["outcome"] == "added":
        return f"{where}: new: [{row['topic']}] {text} {row['reason']}".rstrip()
    return f"{where}: {row['outcome']}: {row['reason']}" + (f" ({text})" if text else "")


def _summary(report: Import) -> Iterator[str]:
    is_trial = report["state"] == "preview"
    verb = "new" if is_trial else "waiting for approval" if report["review"] else "added"
    counts = f"{report['added']:,} {verb}, {report['skipped']:,} skipped, {report['failed']:,} failed"
    yield f"{report['total']:,} row{'s' * (report['total'] != 1)}: {counts}."
    if report["masked"]:
        yield f"A secret was masked in {report['masked']:,} of them."
    if report["error"]:
        yield f"It stopped after row {report['position']:,}. {report['error']}"
    if is_trial:
        yield "This was a dry run: nothing was kept."
