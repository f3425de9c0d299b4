"""Circuit breakers, which stop a namespace's calls to a model that keeps failing, and then let one call try it."""

from collections.abc import Iterator
from contextlib import contextmanager

from backstory.db.connection import Connection, connection, one
from backstory.jobs import nudges
from backstory.jobs.nudges import Lane
from backstory.providers.errors import LimitReachedError, ProviderError, TimedOutError

_FAILURES_TO_OPEN = 3
# A timeout has held up a worker or a reader for long, so a single one opens the breaker, and for longer.
_FIRST_PAUSE_SECONDS, _FIRST_PAUSE_AFTER_TIMEOUT_SECONDS, _MAX_PAUSE_SECONDS = 2, 30, 300

_THIS = "namespace_key = %(namespace)s AND model = %(model)s"
_CLOSE = f"DELETE FROM backstory.breakers WHERE {_THIS}"
_CLOSE_ALL = "DELETE FROM backstory.breakers WHERE namespace_key = %s"
_OPEN = f"UPDATE backstory.breakers SET open_until = now() + make_interval(secs => %(seconds)s) WHERE {_THIS}"
_IS_HANGING = f"SELECT FROM backstory.breakers WHERE {_THIS} AND timed_out"

# Calls that were already under way when the breaker opened do not count as further failures.
_COUNT_FAILURE = """
INSERT INTO backstory.breakers AS b (namespace_key, model, failures, timed_out)
VALUES (%(namespace)s, %(model)s, 1, %(timed_out)s)
ON CONFLICT (namespace_key, model) DO UPDATE
SET failures = b.failures + coalesce(b.open_until <= now(), true)::integer, timed_out = excluded.timed_out
RETURNING failures
"""


@contextmanager
def watching(namespace_key: int, model: str) -> Iterator[None]:
    """Wrap a call to the model. An outage counts towards opening the breaker, and any answer closes it."""
    values = {"namespace": namespace_key, "model": model}
    try:
        yield
    except ProviderError as error:
        if error.is_outage:
            _count_failure(namespace_key, model, timed_out=isinstance(error, TimedOutError))
        elif not isinstance(error, LimitReachedError):
            connection().execute(_CLOSE, values)
        raise
    connection().execute(_CLOSE, values)


def fail_if_hanging(namespace_key: int, model: str) -> None:
    """Fail at once while the model is timing out, so that readers do not wait. After each pause, one tries it."""
    values = {"namespace": namespace_key, "model": model, "seconds": _FIRST_PAUSE_AFTER_TIMEOUT_SECONDS}
    conn = connection()
    if (
        conn.execute(_IS_HANGING, values).rowcount
        and not conn.execute(f"{_OPEN} AND open_until <= now()", values).rowcount
    ):
        raise ProviderError("the provider is not answering, and will be tried again shortly", retryable=True)


def close_all(conn: Connection, namespace_key: int) -> None:
    conn.execute(_CLOSE_ALL, [namespace_key])


def _count_failure(namespace_key: int, model: str, *, timed_out: bool) -> None:
    values = {"namespace": namespace_key, "model": model, "timed_out": timed_out}
    failures = min(one(connection().execute(_COUNT_FAILURE, values))["failures"], 20)
    if timed_out:
        seconds = _FIRST_PAUSE_AFTER_TIMEOUT_SECONDS * 2 ** (failures - 1)
    elif failures >= _FAILURES_TO_OPEN:
        seconds = _FIRST_PAUSE_SECONDS * 2 ** (failures - _FAILURES_TO_OPEN)
    else:
        return
    seconds = min(seconds, _MAX_PAUSE_SECONDS)
    connection().execute(_OPEN, values | {"seconds": seconds})
    nudges.send(Lane.PROVIDERS, namespace_key, seconds)
