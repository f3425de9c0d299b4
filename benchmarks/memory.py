"""The peak memory of a process."""

import re
from pathlib import Path


def highest_mib(pid):
    """The most that one process has held since it started, as Linux counts it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
