"""`python -m tests.promises.faults`: prints a JSON report for each topology, and exits with 1 if any has a problem."""

import argparse
import json
import os
import signal
import sys
from functools import partial
from pathlib import Path

from store.embedded.binaries import find_binaries
from tests.promises.faults.rig import TOPOLOGIES
from tests.promises.faults.trial import run_trial


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.promises.faults", description=__doc__)
    parser.add_argument("--topology", action="append", choices=TOPOLOGIES, help="may be repeated; default: all")
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", default=[], metavar="FAULT", help="a function in faults.py")
    options = vars(parser.parse_args())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it stops its servers, and unmounts.
    folder = os.environ.get("WHYDOWN_POSTGRES_BIN")
    binaries = find_binaries(folder=Path(folder) if folder else None)
    failed = False
    for name in options.pop("topology") or TOPOLOGIES:
        tell = partial(print, f"{name}:", file=sys.stderr)
        if lacking := TOPOLOGIES[name].lacking:
            tell(f"skipped, as {lacking}")
            continue
        report = run_trial(TOPOLOGIES[name], binaries, tell=tell, **options)
        print(json.dumps({"topology": name, **vars(report)}, indent=2), flush=True)
        failed |= bool(report.problems)
    return int(failed)


sys.exit(main())
