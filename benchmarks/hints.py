"""How well the review card labels pairs of facts, asked through REST."""

import csv
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.clients import Brain
from benchmarks.figures import table
from benchmarks.stage import Stage, team_on


def measure(stage: Stage) -> None:
    server = stage.serve()
    _updates(team_on(server, "updates"), _rows(stage.data / "pairs/updates.tsv"), stage.every)
    _entailments(team_on(server, "pairs"), _rows(stage.data / "pairs/sick-train.tsv")[:: stage.every])


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _similar(team: Brain, text: str) -> list[dict[str, Any]]:
    """The card of a proposal, which is then withdrawn so that no later card shows it. A repeat gets no card."""
    answer = team.rest("/proposals", {"text": text})
    if answer["outcome"] != "pending":
        return [{"text": text, "relation": "same"}]
    card = team.rest(f"/proposals/{answer['id']}")
    team.rest(f"/proposals/{answer['id']}/withdraw", method="POST")
    return card["similar"]


def _updates(team: Brain, rows: list[dict[str, str]], every: int) -> None:
    team.load([row["known"] for row in rows])
    asked, found, alarms = rows[::every], 0, 0
    for row in asked:
        first = [(other["text"], other["relation"]) for other in _similar(team, row["update"])[:1]]
        found += first == [(" ".join(row["known"].split()), "conflict")]
        alarms += any(other["relation"] != "related" for other in _similar(team, row["unrelated"]))
    shares = {
        "Update shows its fact first, as a conflict, %": 100 * found / len(asked),
        "Look-alike flagged, %": 100 * alarms / len(asked),
    }
    table(f"Updates: {len(rows):,} known facts, {len(asked):,} asked", [shares])


def _entailments(team: Brain, rows: list[dict[str, str]]) -> None:
    labels: dict[str, Counter[str]] = {"Contradictions": Counter(), "Others": Counter()}
    for row in rows:
        known = team.rest("/facts", {"text": row["sentence_A"]})
        relation = next((other["relation"] for other in _similar(team, row["sentence_B"])), "not shown")
        team.rest(f"/facts/{known['id']}/erase", {"version": known["version"]})
        labels["Contradictions" if row["entailment_judgment"] == "CONTRADICTION" else "Others"][relation] += 1
    table(
        "Sentence pairs, one known at a time: % by label",
        [
            {
                "Pairs": kind,
                "Count": counts.total(),
                **{name: 100 * counts[name] / counts.total() for name in ("conflict", "same", "related", "not shown")},
            }
            for kind, counts in labels.items()
        ],
    )
