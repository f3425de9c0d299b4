"""How the CPU time and peak memory of `backstory import` grow with the file.

    python -m benchmarks.import_scaling [turns of the smaller file]

A stand-in accepts the calls, so the figures are the command's own. The service sees one `add` for every 200 turns.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.api import assistant, user
from tests.support.client import faulty_network
from tests.support.provider import Http

ALL_NEW = {"session_id": "s", "outcomes": ["new"] * 200, "problems": [], "cursor": None}
ACCEPTED = Http(202, {"event_id": "e", "status": "ACCEPTED", "replayed": False, "message_ids": [], "imported": ALL_NEW})


def write(path, count):
    with path.open("w") as file:
        for number in range(count):
            turn = (assistant if number % 2 else user)(f"Turn {number}. " + "We spoke about the garden again. " * 6)
            record = json.dumps(turn | {"session_id": f"s{number // 200}", "timestamp": 1_700_000_000 + number})
            file.write(f"{record}\n" if path.suffix == ".jsonl" else f"{',' if number else '['}{record}")
        file.write("" if path.suffix == ".jsonl" else "]")


def measure(path, count):
    """CPU seconds and peak MiB."""
    write(path, count)
    with faulty_network("", [ACCEPTED] * count) as service:
        options = ["--actor", "u", "--no-wait", "--json", "-n", "n", "--url", service.url, "--api-key", "k"]
        program = [sys.executable, "-m", "backstory_client.cli", "import", path, *options]
        command = psutil.Popen(program, stdout=subprocess.PIPE)
        # Sampled, because the peak that the kernel reports for a child starts from its parent's.
        peak = 0
        while command.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, command.memory_info().rss)
            time.sleep(0.05)
        cpu = command.cpu_times()
        assert json.loads(command.communicate()[0])["imported"] == count
    return cpu.user + cpu.system, peak / 2**20


if __name__ == "__main__":
    small = int(sys.argv[1]) if len(sys.argv) > 1 else 5000
    with tempfile.TemporaryDirectory() as folder:
        for name in ("turns.jsonl", "turns.json"):
            results = [measure(Path(folder, name), count) for count in (small, small * 10)]
            for unit, less, more in zip(("CPU seconds", "MiB"), *results, strict=True):
                print(f"{name:12} {unit:12} {less:7.1f} {more:7.1f}  x{more / less:.2f}", flush=True)
