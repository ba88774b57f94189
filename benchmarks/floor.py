"""What a search's time is made of. Each call takes turns with LangGraph's search alone."""

from functools import partial

from benchmarks.figures import in_turn, table
from benchmarks.peers.launch import start_peer
from benchmarks.scale import await_graphs, database_of
from benchmarks.stage import Stage, team_on


def measure(stage: Stage) -> None:
    recall_set, server = next(stage.recall_sets()), stage.serve()
    team, empty, langgraph = team_on(server, "team"), team_on(server, "empty"), start_peer(stage, "langgraph")
    team.load(recall_set.facts)
    langgraph.load(recall_set.facts)
    with database_of(server) as database:
        await_graphs(database)
    queries = [question.text for question in recall_set.questions]
    in_turn({"settling": langgraph.search}, queries * 2)  # its plan improves once autovacuum has analysed its tables
    calls = {
        "A bare ASGI app that only runs the model": start_peer(stage, "floor").search,
        "The prompt without a query: HTTP, sign-in, DRF": lambda query: team.prompt(),
        "Vector search of an empty team: those and the model": partial(empty.search, mode="vector"),
        "Vector search": partial(team.search, mode="vector"),
        "Hybrid search": team.search,
    }
    rows = []
    for name, call in calls.items():
        ours, theirs = in_turn({"ours": call, "theirs": langgraph.search}, queries).values()
        rows.append({"Call": name, "p50 share": ours.p50 / theirs.p50, "p95 share": ours.p95 / theirs.p95})
    table(f"{recall_set.name}: time as a share of LangGraph's search", rows)
