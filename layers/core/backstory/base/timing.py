"""Where an invocation's time went. Only fixed names and numbers are kept, so no text reaches a header or a trace."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Service = Literal["db", "embed", "model"]

# A trace has to fit in one datagram. Later waits still count in the totals.
MAX_WAITS = 300


class Wait(NamedTuple):
    service: Service
    started_at: float
    seconds: float


@dataclass
class Timings:
    started_at: float = field(default_factory=time.time)
    totals: dict[Service, float] = field(default_factory=dict)
    waits: list[Wait] = field(default_factory=list)
    _started: float = field(default_factory=time.perf_counter)

    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    def header(self) -> str:
        """The value of the Server-Timing header."""
        shares = [*self.totals.items(), ("total", self.elapsed())]
        return ", ".join(f"{name};dur={seconds * 1000:.1f}" for name, seconds in shares)


_current: ContextVar[Timings | None] = ContextVar("timings", default=None)


@contextmanager
def recording() -> Iterator[Timings]:
    timings = Timings()
    token = _current.set(timings)
    try:
        yield timings
    finally:
        _current.reset(token)


@contextmanager
def waiting_for(service: Service) -> Iterator[None]:
    """Time a wait. One inside another, such as renewing a lease during a call to a model, counts for both services."""
    timings = _current.get()
    if timings is None:
        yield
        return
    offset = timings.elapsed()
    try:
        yield
    finally:
        seconds = timings.elapsed() - offset
        timings.totals[service] = timings.totals.get(service, 0) + seconds
        if len(timings.waits) < MAX_WAITS:
            timings.waits.append(Wait(service, timings.started_at + offset, seconds))
