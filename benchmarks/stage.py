"""What a part of the benchmark is given: the data, and servers that stop when it ends."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.clients import Brain
from benchmarks.reranker import export_reranker
from commonbrain.folders import default_cache_folder
from tests.support.server import Server

CACHE = default_cache_folder() / "benchmarks"

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
for name in ("DATABASE_URL", "REDIS_URL", "COMMONBRAIN_PUBLIC_URL"):
    os.environ.pop(name, None)


class Question(NamedTuple):
    text: str
    evidence: list[set[str]]  # any one fact of a group satisfies it


class RecallSet(NamedTuple):
    name: str
    facts: list[str]
    questions: list[Question]


@dataclass(frozen=True)
class Stage:
    data: Path
    scratch: Path
    running: ExitStack
    peers: list[str]
    every: int

    def recall_sets(self) -> Iterator[RecallSet]:
        """Smallest first."""
        for path in sorted(self.data.glob("recall/*/facts.txt"), key=lambda path: path.stat().st_size):
            facts = path.read_text().splitlines()
            rows = map(json.loads, path.with_name("queries.jsonl").read_text().splitlines()[:: self.every])
            questions = [
                Question(row["query"], [{facts[n] for n in group} for group in row["evidence"]]) for row in rows
            ]
            yield RecallSet(path.parent.name, facts, questions)

    def filler(self) -> list[str]:
        return [line for path in sorted(self.data.glob("scale/*.txt")) for line in path.read_text().splitlines()]

    def folder(self) -> Path:
        return Path(mkdtemp(dir=self.scratch))

    def serve(self, **settings: str) -> Server:
        reranker = str(export_reranker(CACHE / "reranker"))
        return self.running.enter_context(Server(self.folder(), COMMONBRAIN_RERANKER_MODEL=reranker, **settings))


def spawn(server: Server, *arguments: str) -> subprocess.Popen[bytes]:
    """One more part, such as a worker, on the same Postgres and Redis."""
    with server.log.with_name("parts.log").open("ab") as log:
        return subprocess.Popen([*server.program, *arguments], env=server.environment, stdout=log, stderr=log)


def team_on(server: Server, slug: str) -> Brain:
    return Brain(server.url, admin=server.token(slug), agent=server.token(slug, "member", "propose"))
