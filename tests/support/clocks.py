"""Fixtures that take the wall clock out of a test's outcome."""

import threading
import time
from types import SimpleNamespace

import pytest

from backstory.history import failures
from backstory.jobs import breakers, worker
from backstory.providers import deadline

_DAY = 24 * 3600


@pytest.fixture
def long_waits(monkeypatch):
    """Only `skip_waits` ends a backoff or a breaker's pause. The usual second or two can pass within one `process`."""
    for module in (failures, worker):
        monkeypatch.setattr(module, "backoff_seconds", lambda failures: 600)
    monkeypatch.setattr(breakers, "_FIRST_PAUSE_SECONDS", 300)


@pytest.fixture
def take_seconds(monkeypatch):
    """Gives a function by which a provider makes the call under way that much older."""
    taken = []
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(taken)))
    # A call looks at the clock once for each heartbeat.
    monkeypatch.setattr(deadline, "HEARTBEAT_SECONDS", 0.02)
    return taken.append


@pytest.fixture
def hangs(take_seconds):
    """`hangs(seconds)` is a scripted model's reply that uses up so much of its call's time, and never comes."""
    test_is_over = threading.Event()

    def reply(seconds):
        take_seconds(seconds)
        test_is_over.wait()

    yield lambda seconds: lambda request: reply(seconds)
    test_is_over.set()


@pytest.fixture
def one_day():
    """Waits for midnight UTC if it is less than a minute away."""
    if (left := _DAY - time.time() % _DAY) < 60:
        time.sleep(left + 0.1)
