"""Runs work on a second thread, where it or the caller mostly waits or runs outside Python."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Result = TypeVar("Result")

# Threads start on demand. A Lambda instance needs two, and the local stack two for each call in progress.
_threads = ThreadPoolExecutor(64, "overlap")


def start(function: Callable[[], Result]) -> Future[Result]:
    """`function` must not use the database. Wait for it before answering, since Lambda then freezes the process."""
    return _threads.submit(copy_context().run, function)
