"""Runs the benchmarks, and prints a Markdown table."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from bench import bulk, crowding, diagnose, growth, history, latency, queries, scans, trickle, week, workers
from bench.rig import Rig
from store.embedded import embedded_postgres

CASES = {
    case.__name__: case
    for case in (
        *(bulk.bulk, bulk.fluent_bit, scans.large, scans.requests, scans.storm, scans.small, diagnose.diagnose),
        *(trickle.trickle, latency.latency, queries.queries, growth.growth, history.history, week.week),
        *(workers.workers, workers.killed_workers, workers.taking, crowding.crowding),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; all if none is named")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - CASES.keys():
        parser.error(f"there is no case {min(unknown)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Case | Result |\n|---|---|")
    with tempfile.TemporaryDirectory(prefix="whydown-bench-") as folder, embedded_postgres(Path(folder)) as url:
        rig = Rig(url, Path(folder), arguments.scale, arguments.rounds)
        for name in arguments.cases or CASES:
            CASES[name](rig)


main()
