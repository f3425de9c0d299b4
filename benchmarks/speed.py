"""Measures speed: search and add beside mem0, a growing history, and the bulk operations."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import beside_mem0, bulk_operations, growth
from benchmarks.conversations import add_data_arguments, read_data
from benchmarks.workbench import workbench

PARTS = {
    "growth": growth.measure,
    "mem0": beside_mem0.measure,
    "bulk": bulk_operations.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--copies", type=int, default=100, help="the large actor's history, in 100,000 tokens")
    options = parser.parse_args()
    chats, locomo = read_data(options).values()
    with tempfile.TemporaryDirectory() as folder, workbench(Path(folder)) as admin:
        inputs = argparse.Namespace(chat=chats[0], locomo=locomo[0], folder=Path(folder), copies=options.copies)
        for part in options.only:
            for line in PARTS[part](admin, inputs):
                # The handlers write their metrics to standard output.
                print(line, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
