"""Timing that keeps a noisy machine from favouring one side: processor time, interleaved sides and round trips."""

import re
import tempfile
import time
from pathlib import Path

import numpy as np

from backstory.db.connection import close, connection

ROUND_SIZE = 10


def database_ms():
    """A clock of the processor time that Postgres spends on its present connections. It needs Linux."""
    rows = connection().execute("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend'")
    files = [Path(f"/proc/{row['pid']}/schedstat") for row in rows]
    return lambda: sum(int(file.read_text().split()[0]) for file in files) / 1e6


def timed(function):
    """Turns a function into one that returns its milliseconds of processor time, Postgres's included."""

    def run(*arguments, **fields):
        database = database_ms()
        before = database() + time.process_time() * 1000
        function(*arguments, **fields)
        return time.process_time() * 1000 + database() - before

    return run


def interleaved(inputs, **sides):
    """Give every input to every side, a few at a time in turn. A side returns its own milliseconds."""
    times = {name: [] for name in sides}
    for start in range(0, len(inputs), ROUND_SIZE):
        for name, side in sides.items():
            times[name] += map(side, inputs[start : start + ROUND_SIZE])
    return {name: np.array(taken) for name, taken in times.items()}


def round_trips(function):
    """How many times this thread's connection waits for the database, counted in libpq's trace of the protocol.

    The connection is a new one, since an old one now and then spends a trip on preparing or dropping a statement.
    """
    close()
    libpq = connection().pgconn
    with tempfile.TemporaryFile() as trace:
        libpq.trace(trace.fileno())
        try:
            function()
        finally:
            libpq.untrace()
        trace.seek(0)
        answers = b" ".join(re.findall(rb"\tB\t\d+\t(\w+)", trace.read()))
    return answers.count(b"ReadyForQuery") + answers.count(b"CopyInResponse")
