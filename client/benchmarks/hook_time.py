"""Times `brain hook`, process start included, against the server that you are signed in to.

python client/benchmarks/hook_time.py [PATH_TO_BRAIN]
"""

import json
import statistics
import subprocess
import sys
import time
from uuid import uuid4

RUNS = 60


def milliseconds(program: str, **sent: str) -> float:
    began = time.perf_counter()
    done = subprocess.run([program, "hook"], input=json.dumps(sent), capture_output=True, text=True, check=True)
    if done.stderr:
        sys.exit(done.stderr)
    return 1000 * (time.perf_counter() - began)


def main(program: str = "brain") -> None:
    chat = str(uuid4())
    for event in ("SessionStart", "UserPromptSubmit"):
        times = [
            milliseconds(program, hook_event_name=event, session_id=chat, prompt=f"When does order {run} ship?")
            for run in range(RUNS)
        ]
        print(f"{event}: median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
