"""How long a file takes until its last row is found by its words, in how much memory, and what others feel of it."""

import csv
import re
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path
from typing import Any

from benchmarks.clients import Brain
from benchmarks.figures import Run, table
from benchmarks.stage import Stage, team_on
from tests.support.server import Server

SIZES = (10_000, 100_000)


def measure(stage: Stage) -> None:
    recall_sets = list(stage.recall_sets())
    facts = stage.filler() + [fact for each in recall_sets[1:] for fact in each.facts]
    rows = []
    for size, kind in [*((size, "csv") for size in SIZES), (SIZES[-1], "md")]:
        with ExitStack() as running:
            server = replace(stage, running=running).serve()
            other = team_on(server, "other")
            other.load(recall_sets[0].facts[:1000])
            file = _written(stage.folder() / f"facts.{kind}", facts[:size])
            queries = cycle(question.text for question in recall_sets[0].questions)
            rows.append({"File": f"{size:,} rows, {kind}", **_import(server, file, other, queries)})
    table("Importing, beside another team's searches and additions", rows)


def _written(file: Path, facts: list[str]) -> Path:
    with file.open("w", newline="") as written:
        if file.suffix == ".csv":
            csv.writer(written).writerows([("text", "topic"), *((fact, f"Topic {len(fact) % 40}") for fact in facts)])
        else:
            written.writelines(f"- {fact}\n" for fact in facts)
    return file


def _import(server: Server, file: Path, other: Brain, queries: Iterator[str]) -> dict[str, Any]:
    api, report = server.api(server.token("team")), {}

    def send() -> None:
        with file.open("rb") as content:
            report.update(api.post("/imports", files={"file": content}, timeout=300).raise_for_status().json())
        while report["state"] == "running":
            time.sleep(0.25)
            report.update(api.get(f"/imports/{report['id']}").json())

    searches, additions, sending = Run(), Run(), threading.Thread(target=send)
    started = time.perf_counter()
    sending.start()
    for turn in count():
        if not sending.is_alive():
            break
        run, before = additions if turn % 20 == 19 else searches, time.perf_counter()
        if run is searches:
            other.search(next(queries))
        else:
            other.load([f"Pallet {turn} is kept in the north aisle"])
        run.milliseconds.append(1000 * (time.perf_counter() - before))
        time.sleep(0.05)
    assert report["state"] == "done", report
    return {
        "Added": report["added"],
        "Seconds": time.perf_counter() - started,
        **{f"Peak {part} MB": _peak_megabytes(server, part) for part in ("web", "worker")},
        "Others' search, p50 / p95 ms": f"{searches.p50:.0f} / {searches.p95:.0f}",
        "Others' fact indexed, p50 / longest ms": f"{additions.p50:.0f} / {max(additions.milliseconds):.0f}",
    }


def _peak_megabytes(server: Server, part: str) -> float:
    (pid,) = (pid for pid, command in server.children().items() if f"commonbrain {part}" in command)
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024
