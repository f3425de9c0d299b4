"""Work that goes on beside a call's own, because one of the two mostly waits or runs outside Python."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Result = TypeVar("Result")

# Threads start on demand. A function needs two, and the local stack two for each call in progress.
_threads = ThreadPoolExecutor(64, "overlap")


def start(function: Callable[[], Result]) -> Future[Result]:
    """A function is frozen once it has answered, so wait for whatever has to happen. It must not use the database."""
    return _threads.submit(copy_context().run, function)
