"""A limit on a whole call. The SDKs' own timeouts start afresh with each byte."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

HEARTBEAT_SECONDS = 10.0


def within(seconds: float, function: Callable[[], T], heartbeat: Callable[[], None] = lambda: None) -> T:
    """Run the function in a thread that can be left behind. Raises `TimeoutError`, or whatever `heartbeat` raises."""
    deadline = time.monotonic() + seconds
    thread = ThreadPoolExecutor(max_workers=1)
    call = thread.submit(function)
    thread.shutdown(wait=False)
    while deadline - time.monotonic() > HEARTBEAT_SECONDS and wait([call], HEARTBEAT_SECONDS).not_done:
        heartbeat()
    return call.result(deadline - time.monotonic())
