"""How soon `serve` is ready on a second start, and the memory of all its processes once the model is in use."""

import re
import time
from pathlib import Path

from benchmarks.figures import table
from benchmarks.stage import Stage, team_on


def measure(stage: Stage) -> None:
    server = stage.serve()
    team_on(server, "team").load(next(stage.recall_sets()).facts)
    server.stop()
    started = time.perf_counter()
    server.start()
    ready = time.perf_counter() - started
    team = team_on(server, "team")
    team.load(["One more fact, so that the worker has used the model"])
    for number in range(50):
        team.search(f"question {number}")
    time.sleep(10)
    table("Footprint", [{"Ready after s": ready, "Idle PSS MB": _kilobytes(server.process.pid) / 1024}])


def _kilobytes(pid: int) -> int:
    own = int(re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)[0])
    return own + sum(_kilobytes(int(child)) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
