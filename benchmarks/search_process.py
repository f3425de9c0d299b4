"""Serves the events on its input with the search handler alone, as a Lambda would, and prints its peak MiB."""

import json
import re
import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    handler = runpy.run_path(str(Path(__file__).parents[1] / "functions/search/handler.py"))["handler"]
    for event in json.load(sys.stdin):
        assert handler(event, None)["statusCode"] == 200
    # getrusage would report the parent's peak, which a child inherits.
    print(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024)
