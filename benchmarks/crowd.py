"""One team's prompt and search, on a server of its own and among a thousand teams with a million facts."""

from functools import partial
from typing import Any

import psycopg

from benchmarks.figures import in_turn, table
from benchmarks.scale import database_of
from benchmarks.stage import Stage, team_on

TEAMS, FACTS = 1000, 1000
_TEAMS_AT_A_TIME = 37

# A copy's rows take the original's keys, shifted. `copy` has its number, its team and its space.
_SHIFTED = {"id": "id + 10000 * nth", "fact_id": "fact_id + 10000 * nth", "uuid": "gen_random_uuid()"}
_SHIFTED |= {"team_id": "new_team", "space_id": "new_space"}
_TABLES = ("brain_fact", "brain_version", "brain_term", "brain_posting", "brain_vector")


def measure(stage: Stage) -> None:
    recall_set = next(stage.recall_sets())
    servers = {"alone": stage.serve(), "in the crowd": stage.serve()}
    teams = {name: team_on(server, "team") for name, server in servers.items()}
    for team in teams.values():
        team.load(recall_set.facts[:FACTS])
    with database_of(servers["in the crowd"]) as database:
        _multiply(database)
        ((facts, size),) = database.execute("SELECT count(*), pg_database_size(current_database()) FROM brain_fact")
    calls: dict[str, Any] = {
        "Search": lambda team, query: team.search(query),
        "The prompt, with a query": lambda team, query: team.prompt(query),
        "The prompt": lambda team, query: team.prompt(),
    }
    rows = []
    for name, call in calls.items():
        queries = (question.text for question in recall_set.questions)
        alone, crowded = in_turn({where: partial(call, team) for where, team in teams.items()}, queries).values()
        shares = {"p50 ratio": crowded.p50 / alone.p50, "p95 ratio": crowded.p95 / alone.p95}
        rows.append({"Call": name, "Alone, p50 ms": alone.p50, "In the crowd": crowded.p50, **shares})
    table(f"A team of {FACTS:,} facts among {TEAMS:,} teams with {facts:,} facts ({size / 2**30:.1f} GB)", rows)


def _multiply(database: psycopg.Connection[Any]) -> None:
    """Every other team is a copy, which is the worst case: each has all the same terms and vectors."""
    database.execute(f"""
        CREATE TEMP TABLE copy AS
            SELECT nth, gen_random_uuid() AS new_team, 10000 + nth AS new_space
            FROM generate_series(1, {TEAMS - 1}) nth;
        SET session_replication_role = replica; SET synchronous_commit = off
    """)
    own = {"id": "new_team", "slug": "'copy' || nth"}
    _copy(database, "accounts_team", own, "true")
    _copy(database, "brain_space", _SHIFTED | {"id": "new_space"}, "kind = 'team'")
    for name in _TABLES:
        database.execute(f"CREATE TEMP TABLE original AS SELECT * FROM {name}")
        for first in range(1, TEAMS, _TEAMS_AT_A_TIME):
            _copy(
                database,
                name,
                _SHIFTED,
                f"nth BETWEEN {first} AND {first + _TEAMS_AT_A_TIME - 1}",
                source="original",
            )
        database.execute("DROP TABLE original")
    database.execute("VACUUM ANALYZE")
    database.execute("CHECKPOINT")


def _copy(database: psycopg.Connection[Any], name: str, changed: dict[str, str], where: str, source: str = "") -> None:
    columns = [column.name for column in database.execute(f"SELECT * FROM {name} LIMIT 0").description or []]
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    database.execute(f"INSERT INTO {name} SELECT {values} FROM {source or name}, copy WHERE {where} ORDER BY nth")
