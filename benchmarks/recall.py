"""Recall, latency and load rate beside the peers, on each recall set."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from benchmarks.clients import MCP_REVISIONS, Brain, Service
from benchmarks.figures import Run, in_turn, table
from benchmarks.peers.launch import start_peer
from benchmarks.stage import RecallSet, Stage, team_on

# Hindsight takes a hundred times as long, so it gets half. Thorough search's blend was chosen on the other half.
HINDSIGHT_SAMPLE = slice(1, None, 2)


def measure(stage: Stage) -> None:
    for recall_set in stage.recall_sets():
        with ExitStack() as running:
            _measure_set(replace(stage, running=running), recall_set)


def _measure_set(stage: Stage, recall_set: RecallSet) -> None:
    brain = team_on(stage.serve(), "team")
    services: dict[str, Service] = {"Commonbrain": brain} | {name: start_peer(stage, name) for name in stage.peers}
    rates = {}
    for name, service in services.items():
        rates[name] = service.load(recall_set.facts)
        time.sleep(5)  # for an index build or a vacuum that would run into the next one's turn
    hindsight = services.pop("hindsight", None)

    title = f"{recall_set.name}: {len(recall_set.facts):,} facts"
    _compare(title, recall_set, {name: service.search for name, service in services.items()}, rates)
    sample = recall_set._replace(questions=recall_set.questions[HINDSIGHT_SAMPLE])
    searches = {"Commonbrain": brain.search, "Commonbrain, thorough": partial(brain.search, mode="thorough")}
    _compare(title, sample, searches | ({"hindsight": hindsight.search} if hindsight else {}), rates)
    _doors(recall_set, brain)


def _compare(
    title: str, recall_set: RecallSet, searches: dict[str, Callable[..., list[str]]], rates: dict[str, float]
) -> None:
    questions, queries = recall_set.questions, [question.text for question in recall_set.questions]
    ten = in_turn(searches, queries)
    eighty = in_turn({name: partial(search, limit=80) for name, search in searches.items()}, queries)
    rows = [
        {
            "Service": name,
            **{f"R@{first}": run.recall(questions, first) for first in (1, 5, 10)},
            "R@prompt": Run(answers=list(map(_fitting, eighty[name].answers))).recall(questions),
            "p50 ms": run.p50,
            "p95 ms": run.p95,
            "Facts/s": rates.get(name, ""),
        }
        for name, run in ten.items()
    ]
    table(f"{title}, {len(questions):,} questions", rows)


def _fitting(facts: list[str]) -> list[str]:
    totals = accumulate(len(f"- {fact}\n") for fact in facts)
    return [fact for fact, total in zip(facts, totals, strict=True) if total <= 6000]


def _doors(recall_set: RecallSet, brain: Brain) -> None:
    calls = {"search": brain.search, "prompt with a query": brain.prompt, "prompt": lambda query: brain.prompt()}
    for revision in MCP_REVISIONS:
        calls[f"MCP {revision} search"] = lambda query, revision=revision: brain.tool(
            "search", {"query": query}, revision
        )
        calls[f"MCP {revision} recall with a query"] = lambda query, revision=revision: brain.tool(
            "recall", {"query": query}, revision
        )
        calls[f"MCP {revision} recall"] = lambda query, revision=revision: brain.tool("recall", {}, revision)
    queries = [question.text for question in recall_set.questions]
    # Each call starts at another question, so that none finds the database warmed for its query by the one before.
    shifted = {name: partial(_ask_ahead, call, queries, 17 * n) for n, (name, call) in enumerate(calls.items())}
    runs = in_turn(shifted, map(str, range(len(queries))))
    table(
        f"{recall_set.name}: doors",
        [{"Call": name, "p50 ms": run.p50, "p95 ms": run.p95} for name, run in runs.items()],
    )
    in_prompt = Run(answers=[brain.prompt(query) for query in queries]).recall(recall_set.questions)
    print(f"\nEvidence in the text of GET /prompt?q=: {in_prompt:.1f}")


def _ask_ahead(call: Callable[[str], Any], queries: list[str], ahead: int, position: str) -> Any:
    return call(queries[(int(position) + ahead) % len(queries)] if position.isdigit() else position)
