"""Searches a second from 16 clients at once, with one process for each service."""

import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.clients import Service
from benchmarks.figures import table
from benchmarks.peers.launch import start_peer
from benchmarks.stage import Stage, team_on

CLIENTS, SECONDS = 16, 10


def measure(stage: Stage) -> None:
    recall_set = next(stage.recall_sets())
    services: dict[str, Service] = {"Commonbrain": team_on(stage.serve(), "team")}
    services |= {name: start_peer(stage, name) for name in stage.peers if name != "hindsight"}
    for service in services.values():
        service.load(recall_set.facts)
    time.sleep(15)
    queries = [question.text for question in recall_set.questions]
    rows = [{"Service": name, **_flood(service, queries)} for name, service in services.items()]
    table(f"{recall_set.name}: {CLIENTS} clients for {SECONDS} s", rows)


def _flood(service: Service, queries: list[str]) -> dict[str, float]:
    deadline = time.monotonic() + SECONDS

    def ask_until_deadline(position: int) -> tuple[int, int]:
        client, answered, errors = copy(service), 0, 0
        client.connection = HTTPConnection(urlsplit(service.url).netloc, timeout=60)
        while time.monotonic() < deadline:
            position += CLIENTS
            try:
                client.search(queries[position % len(queries)])
                answered += 1
            except (RuntimeError, OSError):
                errors += 1
        return answered, errors

    with ThreadPoolExecutor(CLIENTS) as pool:
        answered, errors = map(sum, zip(*pool.map(ask_until_deadline, range(CLIENTS)), strict=True))
    return {"Searches/s": answered / SECONDS, "Errors": errors}
