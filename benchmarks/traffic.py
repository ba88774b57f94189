"""Clients that write and read at random, and keep a ledger of what they were told."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import httpx2

CHATS = 3  # a team's clients share these, so that they contend for the caps


@dataclass
class Entry:
    team: str
    state: str  # as last acknowledged: waiting, known, dismissed, forgotten, or reworded
    id: str = ""
    version: int = 1
    may_be_served: bool = False  # set before anything is sent that could make it known
    gone_at: float = float("inf")


@dataclass
class Ledger:
    entries: dict[str, Entry] = field(default_factory=dict)  # by text, which is never used twice
    counts: Counter[str] = field(default_factory=Counter)
    seconds_to_503: list[float] = field(default_factory=list)
    breaches: list[str] = field(default_factory=list)


class Client:
    """Changes only facts of its own, and repeats a write until it is answered, as a careful caller would."""

    def __init__(self, number: int, url: str, team: str, admin: str, agent: str, ledger: Ledger) -> None:
        self.team, self.ledger, self.tokens = team, ledger, {"admin": admin, "agent": agent}
        self.http = httpx2.Client(base_url=f"{url}/api/v1", timeout=60)
        self.random = random.Random(number)
        self.texts = (f"Crate {number}-{serial} of {team} is in the shed" for serial in count())
        self.own: dict[str, list[str]] = {"waiting": [], "known": []}

    def step(self) -> None:
        steps = {self.propose: 5, self.add: 2, self.import_file: 0.2, self.read: 5}
        steps |= {self.decide: 5} if self.own["waiting"] else {}
        steps |= {self.edit: 1, self.forget: 1} if self.own["known"] else {}
        self.random.choices(list(steps), list(steps.values()))[0]()

    def propose(self) -> None:
        text = next(self.texts)
        answer = self.send("POST", "/proposals", by="agent", json={"text": text, "chat": self.random.randrange(CHATS)})
        if answer.get("code") != "chat_limit":
            self.acknowledge(text, "waiting", answer["id"])

    def decide(self) -> None:
        text, approve = self.take("waiting"), self.random.random() < 0.7
        entry = self.ledger.entries[text]
        entry.may_be_served = approve
        answer = self.send("POST", f"/proposals/{entry.id}/{'approve' if approve else 'dismiss'}", json={"version": 1})
        state = "known" if approve else "dismissed"
        self.expect(answer.get("current", {"state": state})["state"] == state, f"deciding {text}: {answer}")
        self.acknowledge(text, state, entry.id)

    def add(self) -> None:
        text = self.about_to_be_known()
        answer = self.send("POST", "/facts", json={"text": text})
        self.acknowledge(text, "known", answer.get("duplicate_of") or answer["id"])

    def import_file(self) -> None:
        texts = [self.about_to_be_known() for _ in range(20)]
        self.send("POST", "/imports", files={"file": ("facts.csv", "\n".join(["text", *texts]).encode())})
        self.ledger.counts["writes"] += 1
        for text in texts:
            self.ledger.entries[text].state = "known"

    def edit(self) -> None:
        old, new = self.ledger.entries[self.take("known")], self.about_to_be_known()
        answer = self.send("PATCH", f"/facts/{old.id}", json={"version": old.version, "text": new})
        self.expect(answer.get("current", answer)["text"] == new, f"editing to {new}: {answer}")
        old.state, old.gone_at = "reworded", time.monotonic()
        self.acknowledge(new, "known", old.id, old.version + 1)

    def forget(self) -> None:
        entry = self.ledger.entries[self.take("known")]
        self.send("DELETE", f"/facts/{entry.id}")
        entry.state, entry.gone_at = "forgotten", time.monotonic()
        self.ledger.counts["writes"] += 1

    def read(self) -> None:
        started, query = time.monotonic(), {"q": self.random.choice(["", "crate", "where are the boxes kept"])}
        if self.random.random() < 0.5:
            lines = self.send("GET", "/prompt", by="agent", params=query)["text"].splitlines()
            served = [line[2:] for line in lines if line.startswith("- ")]
        else:
            served = [row["text"] for row in self.send("GET", "/search", by="agent", params=query)["results"]]
        for text in served:
            entry = self.ledger.entries.get(text)
            self.expect(bool(entry and entry.team == self.team), f"a foreign fact was served: {text}")
            self.expect(bool(entry and entry.may_be_served), f"an unapproved fact was served: {text}")
            self.expect(not entry or entry.gone_at > started, f"a forgotten fact was served: {text}")
        self.ledger.counts.update({"reads": 1, "facts served": len(served)})

    def send(self, method: str, path: str, by: str = "admin", **request: Any) -> dict[str, Any]:
        deadline = time.monotonic() + 120
        while (started := time.monotonic()) < deadline:
            try:
                response = self.http.request(
                    method, path, headers={"Authorization": f"Bearer {self.tokens[by]}"}, **request
                )
            except httpx2.TransportError:
                self.ledger.counts["cut off"] += 1
            else:
                if response.status_code < 500:
                    return response.json() if response.content else {}
                self.ledger.counts[f"answered {response.status_code}"] += 1
                if response.status_code == 503:
                    self.ledger.seconds_to_503.append(time.monotonic() - started)
            time.sleep(0.3)
        raise RuntimeError(f"{method} {path} was not answered for two minutes.")

    def about_to_be_known(self) -> str:
        text = next(self.texts)
        self.ledger.entries[text] = Entry(self.team, "unsent", may_be_served=True)
        return text

    def take(self, state: str) -> str:
        return self.own[state].pop(self.random.randrange(len(self.own[state])))

    def acknowledge(self, text: str, state: str, id: str, version: int = 1) -> None:
        entry = self.ledger.entries.setdefault(text, Entry(self.team, state))
        entry.state, entry.id, entry.version = state, id, version
        self.own.get(state, []).append(text)
        self.ledger.counts["writes"] += 1

    def expect(self, holds: bool, breach: str) -> None:
        if not holds:
            self.ledger.breaches.append(breach)
