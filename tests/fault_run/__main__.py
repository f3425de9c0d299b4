"""The long fault run: `python -m tests.fault_run`. It exits with 1 if any guarantee was broken."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests.fault_run.run import run

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--turns", type=int, default=100_000, help="at least this many")
parser.add_argument("--faults", type=int, default=500, help="in rounds of ten kinds")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--hurry", action="store_true", help="short calls and hangs, and less waiting for leases")
parser.add_argument("--keep", type=Path, help="a new folder in which to keep the database and the logs")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    folder = options.keep or Path(scratch)
    report = run(
        folder,
        options.turns,
        options.faults,
        options.seed,
        options.hurry,
        progress=lambda line: print(line, file=sys.stderr),
    )
print(json.dumps(report, indent=2))
sys.exit(any(report["must be zero"].values()))
