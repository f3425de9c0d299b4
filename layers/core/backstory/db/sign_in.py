"""Opens a connection, with retries for a rotated password or a database that is waking."""

import time
from itertools import count
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_attempts, conninfo_to_dict
from psycopg.rows import dict_row

from backstory.base import settings
from backstory.db import logins

_Connection = psycopg.Connection[dict[str, Any]]

# A paused database usually wakes within this time, which leaves an operation half of the gateway's 30 seconds.
WAKING_SECONDS = 15
_PAUSE_SECONDS = 0.5
# After a wait has failed, calls fail at once for this long, so that the rest of a batch of messages does not wait too.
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
    """Retry while a paused database resumes. The first attempt starts that, even if it times out."""
    global _gave_up_at
    if time.time() - _gave_up_at < _NO_SECOND_WAIT_SECONDS:
        raise psycopg.OperationalError("the database is still waking")
    give_up_at = time.monotonic() + seconds
    attempts = count()
    while True:
        attempt = next(attempts)
        try:
            # Try one address at a time, since psycopg would give each of them the whole timeout.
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
