"""What a person or an agent waits on, through each interface, in a small team and a large one."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import count
from typing import Any
from urllib.parse import urlencode

import httpx2

from benchmarks.clients import Brain
from benchmarks.figures import in_turn, table
from benchmarks.scale import await_graphs, database_of
from benchmarks.stage import Stage, team_on
from tests.support.server import ROOT, Server

SIZES, REPEATS, TOPICS = (100, 10_000, 100_000), 40, 40


def measure(stage: Stage) -> None:
    server, recall_sets = stage.serve(), list(stage.recall_sets())
    facts = [fact for recall_set in recall_sets for fact in recall_set.facts] + stage.filler()
    queries = [question.text for question in recall_sets[0].questions][:REPEATS]
    teams = {size: team_on(server, f"team{size}") for size in SIZES}
    for size, team in teams.items():
        for start in range(0, size, 1000):
            batch = facts[start : min(start + 1000, size)]
            filed = [{"text": text, "topic": f"Topic {len(text) % TOPICS}", "tags": [text[:2]]} for text in batch]
            team.rest("/facts/bulk", {"facts": filed})
        team.await_indexed()
    with database_of(server) as database:
        await_graphs(database)
    rows: dict[str, dict[str, Any]] = {}
    for size, team in teams.items():
        for name, run in in_turn(_calls(team, signed_in(server, f"team{size}"), server), queries).items():
            rows.setdefault(name, {"Call": name})[f"{size:,} facts"] = f"{run.p50:.1f} / {run.p95:.1f}"
    table("Doors: p50 / p95 ms", list(rows.values()))


def _calls(team: Brain, browser: httpx2.Client, server: Server) -> dict[str, Callable[[str], Any]]:
    """In this order, each write finds what the one before left, and each page follows a change, so no cache is warm."""
    numbers, proposed, known = count(), [], []

    def new_fact() -> dict[str, str]:
        number = next(numbers)
        return {"text": f"Pallet {number} is kept in the north aisle", "chat": str(number)}

    for _ in range(20):  # a full page of cards
        team.rest("/proposals", new_fact())

    def page(path: str, region: str = "", **form: Any) -> None:
        headers = {"HX-Request": "true", "HX-Target": region} if region else {}
        headers["X-CSRFToken"] = browser.cookies["commonbrain_csrf"]
        response = browser.request("POST" if form else "GET", path, data=form or None, headers=headers)
        assert response.status_code < 400, (path, response.status_code)

    team.rest("/settings", {"capture": True}, "PATCH")
    team.rest("/spaces", {"name": "Lab", "people": [team.rest("/me", by="agent")["email"]]})
    team.rest("/facts", {"text": "Goggles hang by the door", "space": "Lab"})
    agent = re.findall(r'href="(/agents/[^"]+)', browser.get("/team").text)[0]

    def command(*arguments: str) -> None:
        settings = {
            "PYTHONPATH": str(ROOT / "client"),
            "COMMONBRAIN_URL": server.url,
            "COMMONBRAIN_TOKEN": team.tokens["admin"],
        }
        program = [sys.executable, "-c", "from commonbrain_client.main import main; main()", *arguments]
        subprocess.run(program, env=os.environ | settings, check=True, capture_output=True)

    def import_notes(query: str) -> None:
        page("/imports", text="\n".join(f"- {new_fact()['text']}." for _ in range(20)))

    def until_found_by_meaning(query: str) -> None:
        team.rest("/facts", new_fact())
        while team.rest("/status")["unindexed"]:
            time.sleep(0.002)

    return {
        "REST propose": lambda query: proposed.append(team.rest("/proposals", new_fact(), by="agent")["id"]),
        "MCP propose": lambda query: proposed.append(team.tool("propose", new_fact())["id"]),
        "REST queue": lambda query: team.rest("/proposals"),
        "REST card": lambda query: team.rest(f"/proposals/{proposed[-1]}"),
        "REST approve": lambda query: known.append(
            team.rest(f"/proposals/{proposed.pop()}/approve", {"version": 1})["id"]
        ),
        "Page: /memory with 20 cards, after a change": lambda query: page("/memory"),
        "Page: approve": lambda query: page(f"/memory/proposals/{proposed.pop()}/approve", "card", version=1),
        "Page: search": lambda query: page("/memory?" + urlencode({"q": query}), "known"),
        "REST edit": lambda query: team.rest(f"/facts/{known[-1]}", {"version": 1, **new_fact()}, "PATCH"),
        "MCP fetch": lambda query: team.tool("fetch", {"id": known[-1]}),
        "MCP rate": lambda query: team.tool("rate", {"id": known[-1], "rating": "helpful"}),
        "Page: a fact": lambda query: page(f"/memory/facts/{known[-1]}"),
        "Page: the edit form": lambda query: page(f"/memory/facts/{known[-1]}/edit", "fact"),
        "REST pin": lambda query: team.rest(f"/facts/{known[-1]}", {"version": 2, "pinned": True}, "PATCH"),
        "REST forget": lambda query: team.rest(f"/facts/{known.pop()}", method="DELETE"),
        "REST prompt after a change": lambda query: team.prompt(),
        "Page: audit log": lambda query: page("/team/audit"),
        "Page: the map's data, after a change": lambda query: page("/memory/map"),
        "Page: topics and tags": lambda query: page("/memory/topics"),
        "Page: an agent's prompt, with what is out": lambda query: page(
            f"{agent}?" + urlencode({"q": query, "show": "out"})
        ),
        "Page: a space": lambda query: page("/spaces/team"),
        "Page: what clearing would take": lambda query: page("/spaces/team/clear"),
        "Page: upkeep": lambda query: page("/memory/upkeep"),
        "Page: preview an import of 20": import_notes,
        "REST capture": lambda query: team.rest("/captures", {"transcript": f"User: {query}"}),
        "REST search within a topic": lambda query: team.rest("/search", {"q": query, "topic": "Topic 7"}),
        "REST everything about a name": lambda query: team.rest("/facts?" + urlencode({"about": query.split()[-1]})),
        "REST focused prompt": lambda query: team.rest("/prompt", {"q": query, "preset": "focused"}),
        "REST status": lambda query: team.rest("/status"),
        "Command: brain search": lambda query: command("search", query),
        "Command: brain add": lambda query: command("add", new_fact()["text"]),
        "REST list, 100 facts": lambda query: team.rest("/facts"),
        "REST keyword search": lambda query: team.search(query, mode="keyword"),
        "Add, until found by meaning": until_found_by_meaning,
    }


def signed_in(server: Server, team: str, *, url: str = "") -> httpx2.Client:
    browser = httpx2.Client(base_url=url or server.url, follow_redirects=True, timeout=60)
    form = browser.get(server.password_link(team))
    fields = dict.fromkeys(("password1", "password2"), "a long enough phrase")
    browser.post(
        form.url, data=fields | {"csrfmiddlewaretoken": re.findall(r'middlewaretoken" value="(\w+)', form.text)[0]}
    )
    browser.follow_redirects = False
    return browser
