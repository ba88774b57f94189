"""Mixed traffic while each part is killed in turn. Afterwards the database must be exactly what callers were told."""

import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import cycle
from typing import Any

import psycopg

from benchmarks.figures import table
from benchmarks.scale import database_of
from benchmarks.stage import Stage, spawn, team_on
from benchmarks.traffic import Client, Ledger
from tests.support.server import Server, eventually

TEAMS, CLIENTS, WRITES, ROUNDS = 20, 50, 10_000, 3
SECONDS_BETWEEN_FAULTS, LONGEST_RUN = 8, 900

_FULLEST_CHAT = """
    SELECT coalesce(max(waiting), 0) FROM (
        SELECT count(*) AS waiting FROM brain_source JOIN brain_fact ON id = fact_id
        WHERE state = 'waiting' GROUP BY chat_id
    ) chats
"""
_MUST_BE_NONE = {
    "Known facts without a vector": """
        SELECT count(*) FROM brain_fact WHERE state = 'known' AND id NOT IN (SELECT fact_id FROM brain_vector)""",
    "Search entries of facts that are not known": """
        SELECT count(*) FROM (SELECT fact_id FROM brain_posting UNION SELECT fact_id FROM brain_vector) filed
        WHERE fact_id NOT IN (SELECT id FROM brain_fact WHERE state = 'known')""",
    "Vectors of older wording": """
        SELECT count(*) FROM brain_vector JOIN brain_fact ON id = fact_id
        WHERE text_hash <> left(encode(sha256(convert_to(text, 'UTF8')), 'hex'), 32)""",
    "Facts without their history": """
        SELECT count(*) FROM brain_fact fact
        WHERE version <> (SELECT count(*) FROM brain_version WHERE fact_id = fact.id)
        OR NOT EXISTS (SELECT FROM accounts_auditevent WHERE subject = fact.uuid)""",
    "Spaces with a wrong count": """
        SELECT count(*) FROM brain_space space
        WHERE known <> (SELECT count(*) FROM brain_fact WHERE space_id = space.id AND state = 'known')""",
}


def measure(stage: Stage) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
    import django

    django.setup()  # the stand-in runs our own model behind an OpenAI-compatible address
    from tests.support.model_server import ModelServer

    model = stage.running.enter_context(ModelServer("openai"))
    settings = {f"COMMONBRAIN_{name}": value for name, value in model.settings.items()}
    server, ledger = stage.serve(COMMONBRAIN_WEB_PROCESSES="2", **settings), Ledger()
    second_worker = _SecondWorker(server)
    stage.running.callback(second_worker.kill)
    teams = [(f"team{n}", team_on(server, f"team{n}")) for n in range(TEAMS)]
    clients = [
        Client(n, server.url, slug, **team.tokens, ledger=ledger)
        for n, (slug, team) in zip(range(CLIENTS), cycle(teams))
    ]

    def fail_model() -> None:
        model.status = 503
        time.sleep(SECONDS_BETWEEN_FAULTS)
        model.status = 200

    faults: dict[str, Callable[[], None]] = {
        "web": lambda: _kill(server, "commonbrain web"),
        "worker": lambda: (_kill(server, "commonbrain worker"), second_worker.restart())[1],
        "Redis": lambda: _kill(server, "redis-server"),
        "Postgres": lambda: _kill(server, "postgres -D"),
        "model": fail_model,
    }
    started = time.monotonic()
    caused, fullest = _run(server, clients, ledger, faults)
    ended = time.monotonic()
    with database_of(server) as database:
        owed = "SELECT 1 FROM brain_vectorjob UNION ALL SELECT 1 FROM brain_import WHERE due_at IS NOT NULL"
        eventually(lambda: not database.execute(owed).fetchone(), seconds=300)
        wrong = _compare(database, ledger) | {name: _one(database, query) for name, query in _MUST_BE_NONE.items()}
    wrong |= {"Wrong answers": len(ledger.breaches), "Chats over five": max(fullest - 5, 0)}
    waits = sorted(ledger.seconds_to_503) or [0.0]
    figures = {
        "Seconds": ended - started,
        **{f"Faults: {name}": times for name, times in caused.items()},
        **ledger.counts,
    }
    figures |= {"503 after ms, p50": 1000 * waits[len(waits) // 2], "503 after ms, longest": 1000 * waits[-1]}
    figures |= {"Fullest chat": fullest, "All indexed after s": time.monotonic() - ended}
    table(
        f"Faults: {TEAMS} teams, {CLIENTS} clients",
        [{"What": name, "": value} for name, value in (figures | wrong).items()],
    )
    if any(wrong.values()) or ledger.counts["answered 500"] or ledger.counts["writes"] < WRITES:
        sys.exit("\n".join(["A promise was broken.", *ledger.breaches[:10], server.output[-3000:]]))


def _run(
    server: Server, clients: list[Client], ledger: Ledger, faults: dict[str, Callable[[], None]]
) -> tuple[Counter[str], int]:
    caused, fullest, deadline, running = Counter[str](), 0, time.monotonic() + LONGEST_RUN, True

    def keep_going(client: Client) -> None:
        while running:
            client.step()

    with ThreadPoolExecutor(len(clients)) as pool:
        work = [pool.submit(keep_going, client) for client in clients]
        try:
            for name, cause in cycle(faults.items()):
                for _ in range(SECONDS_BETWEEN_FAULTS):
                    time.sleep(1)
                    with suppress(psycopg.OperationalError), database_of(server) as database:
                        fullest = max(fullest, _one(database, _FULLEST_CHAT))
                is_enough = ledger.counts["writes"] >= WRITES and caused.total() >= ROUNDS * len(faults)
                if is_enough or time.monotonic() > deadline or any(each.done() for each in work):
                    break
                cause()
                caused[name] += 1
        finally:
            running = False
    for each in work:
        each.result()
    return caused, fullest


def _kill(server: Server, command: str) -> None:
    """One of the children of our own `serve`, which starts it again."""
    os.kill(
        min(eventually(lambda: [pid for pid, line in server.children().items() if command in line])), signal.SIGKILL
    )


def _compare(database: psycopg.Connection[Any], ledger: Ledger) -> dict[str, int]:
    rows = database.execute("SELECT text, slug, state FROM brain_fact JOIN accounts_team team ON team.id = team_id")
    stored = Counter(rows.fetchall())
    told = Counter((text, each.team, each.state) for text, each in ledger.entries.items() if each.state != "reworded")
    return {"Writes lost": (told - stored).total(), "Doubled or unacknowledged": (stored - told).total()}


def _one(database: psycopg.Connection[Any], query: str) -> int:
    return database.execute(query).fetchall()[0][0]


class _SecondWorker:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.process = spawn(server, "worker")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        self.kill()
        self.process = spawn(self.server, "worker")
