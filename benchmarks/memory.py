"""The peak memory of processes."""

import re
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil


def highest_mib(pid):
    """The most that one process has held since it started, as Linux counts it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


@contextmanager
def peak_memory(pid):
    """Yields an object whose `mib` is the highest total seen so far, for a process and all its descendants."""
    peak, done = SimpleNamespace(mib=0.0), threading.Event()

    def watch():
        root = psutil.Process(pid)
        while not done.wait(0.5):
            peak.mib = max(peak.mib, sum(map(_bytes_used, [root, *root.children(recursive=True)])) / 2**20)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()


def _bytes_used(process):
    with suppress(psutil.NoSuchProcess):
        used = process.memory_full_info()
        # Where the system reports it, the proportional size counts Postgres's shared buffers once.
        return getattr(used, "pss", used.rss)
    return 0
