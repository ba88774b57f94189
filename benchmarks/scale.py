"""One recall set as three teams on one server: alone, at ten times the facts, and with all the filler."""

import random
from typing import Any

import psycopg

from benchmarks.figures import in_turn, table
from benchmarks.stage import Stage, team_on
from commonbrain.folders import socket_folder
from tests.support.server import Server, eventually


def measure(stage: Stage) -> None:
    recall_set, filler, server = next(stage.recall_sets()), stage.filler(), stage.serve()
    random.Random(0).shuffle(filler)
    extras = {"alone": [], "tenfold": filler[: 9 * len(recall_set.facts)], "filled": filler}
    teams = {name: team_on(server, name) for name in extras}
    rates = {name: teams[name].load(recall_set.facts + extra) for name, extra in extras.items()}
    questions, queries = recall_set.questions, [question.text for question in recall_set.questions]

    with database_of(server) as database:
        await_graphs(database)
        searches = in_turn({name: team.search for name, team in teams.items()}, queries)
        prompts = in_turn({name: (lambda query, team=team: team.prompt()) for name, team in teams.items()}, queries)
        # While this lock is held the worker builds no index, and a space that lists none is scanned exactly.
        database.execute("SELECT pg_advisory_lock(hashtext('vector graphs'))")
        database.execute("UPDATE brain_space SET graph_model = ''")
        exact = in_turn({name: team.search for name, team in teams.items()}, queries)
    rows = [
        {
            "Facts": teams[name].rest("/status")["known"],
            "Search p50 ms": run.p50,
            "p95 ms": run.p95,
            "Prompt p50 ms": prompts[name].p50,
            **{
                f"R@{k} (exact)": f"{run.recall(questions, k):.1f} ({exact[name].recall(questions, k):.1f})"
                for k in (1, 5, 10)
            },
            "Facts/s": rates[name],
        }
        for name, run in searches.items()
    ]
    table(f"{recall_set.name} with filler, {len(questions):,} questions", rows)


def database_of(server: Server) -> psycopg.Connection[Any]:
    host = str(socket_folder(server.data) / "postgres")
    return psycopg.connect(host=host, user="commonbrain", dbname="commonbrain", autocommit=True)


def await_graphs(database: psycopg.Connection[Any]) -> None:
    building = "SELECT 1 FROM brain_space WHERE known >= 2000 AND graph_model = ''"
    eventually(lambda: not database.execute(building).fetchone(), seconds=600)
