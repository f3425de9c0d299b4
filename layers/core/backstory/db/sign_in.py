"""Opening a connection, past a rotated password or a database that is waking."""

import time
from itertools import count
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_attempts, conninfo_to_dict
from psycopg.rows import dict_row

from backstory.base import settings
from backstory.db import logins

_Connection = psycopg.Connection[dict[str, Any]]

# As long as waking usually takes. It leaves an operation about half of the gateway's 30 seconds.
WAKING_SECONDS = 15
_PAUSE_SECONDS = 0.5
# Shorter than a 503's Retry-After, and long enough that the rest of a batch of messages does not wait again.
_NO_SECOND_WAIT_SECONDS = 1

_gave_up_at = 0.0


def sign_in(kind: type[_Connection], wait_for_waking: bool) -> _Connection:
    if settings.database_may_pause():
        return _wake(kind, WAKING_SECONDS if wait_for_waking else 0)
    address, login = conninfo_to_dict(settings.database_url()), logins.application()
    try:
        return _open(kind, address | login)
    except psycopg.OperationalError:
        # The password may have been rotated since it was read.
        if settings.database_iam_user() or (current := logins.application(fresh=True)) == login:
            raise
        return _open(kind, address | current)


def _wake(kind: type[_Connection], seconds: float) -> _Connection:
    """The first attempt makes a paused database resume, even if it is given up."""
    global _gave_up_at
    if time.time() - _gave_up_at < _NO_SECOND_WAIT_SECONDS:
        raise psycopg.OperationalError("the database is still waking")
    give_up_at = time.monotonic() + seconds
    attempts = count()
    while True:
        attempt = next(attempts)
        try:
            # One address at a time, since psycopg would give each of them the whole timeout.
            addresses = conninfo_attempts(conninfo_to_dict(settings.database_url()))
            return _open(kind, addresses[attempt % len(addresses)] | logins.application(fresh=attempt > 0))
        except psycopg.OperationalError:
            if time.monotonic() >= give_up_at:
                _gave_up_at = time.time() if seconds else 0
                raise
        time.sleep(_PAUSE_SECONDS)


def _open(kind: type[_Connection], parameters: dict[str, Any]) -> _Connection:
    parameters = parameters | {"connect_timeout": 3, "tcp_user_timeout": 5000}
    return kind.connect(autocommit=True, row_factory=dict_row, **parameters)
