"""Timing calls in turn, scoring their answers, and printing tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from benchmarks.stage import Question

WARM_UPS = 10


@dataclass
class Run:
    milliseconds: list[float] = field(default_factory=list)
    answers: list[Any] = field(default_factory=list)

    @property
    def p50(self) -> float:
        return statistics.median(self.milliseconds)

    @property
    def p95(self) -> float:
        return statistics.quantiles(self.milliseconds, n=20, method="inclusive")[-1]

    def recall(self, questions: Sequence[Question], first: int | None = None) -> float:
        """The share of each question's evidence among its first answers, averaged, in points."""
        shares = (
            statistics.fmean(not group.isdisjoint(answer[:first]) for group in question.evidence)
            for question, answer in zip(questions, self.answers, strict=True)
        )
        return 100 * statistics.fmean(shares)


def in_turn(calls: Mapping[str, Callable[[str], Any]], queries: Iterable[str]) -> dict[str, Run]:
    """Every call gets each query before any gets the next, so that all meet the same noise."""
    runs = {name: Run() for name in calls}
    for number in range(WARM_UPS):
        for call in calls.values():
            call(f"warming up {number}")
    for query in queries:
        for name, call in calls.items():
            started = time.perf_counter()
            answer = call(query)
            runs[name].milliseconds.append(1000 * (time.perf_counter() - started))
            runs[name].answers.append(answer)
    return runs


def table(title: str, rows: Sequence[Mapping[str, Any]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([_cell(row.get(column, "")) for column in columns] for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
