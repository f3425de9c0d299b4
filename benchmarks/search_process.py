"""Serves the events on its input with the search handler alone, as a Lambda would, and prints its peak MiB."""

import json
import runpy
import sys
from pathlib import Path

from benchmarks.memory import highest_mib

if __name__ == "__main__":
    handler = runpy.run_path(str(Path(__file__).parents[1] / "functions/search/handler.py"))["handler"]
    for event in json.load(sys.stdin):
        assert handler(event, None)["statusCode"] == 200
    # getrusage would report the parent's peak, which a child inherits.
    print(highest_mib("self"))
