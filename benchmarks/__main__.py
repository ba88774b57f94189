"""Measures the running product, beside its peers. docs/performance.md has the method and the data's layout."""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import crowd, doors, faults, fleet, floor, footprint, hints, importing, recall, scale, throughput
from benchmarks.peers.launch import PEERS
from benchmarks.stage import Stage

PARTS = {
    "recall": recall,
    "floor": floor,
    "throughput": throughput,
    "scale": scale,
    "doors": doors,
    "hints": hints,
    "footprint": footprint,
    "importing": importing,
    "crowd": crowd,
    "fleet": fleet,
    "faults": faults,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with recall/, scale/ and pairs/")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask every Nth question")
    options = parser.parse_args()
    if not (options.data / "recall").is_dir():
        sys.exit(f"{options.data} has no recall/ folder.")
    for part in options.parts:
        with tempfile.TemporaryDirectory(prefix="bench-") as scratch, ExitStack() as running:
            PARTS[part].measure(Stage(options.data, Path(scratch), running, options.peers, options.every))


main()
