"""One kept connection for each thread, which on Lambda means one for each instance."""

import select
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.types.json import set_json_dumps, set_json_loads

from backstory.base import exact_json, settings, timing
from backstory.db import id_arrays, reminders
from backstory.db.sign_in import sign_in

Row = dict[str, Any]
Connection = psycopg.Connection[Row]

_PING_AFTER_IDLE_SECONDS = 30
_HAS_WRITTEN = "SELECT WHERE pg_current_xact_id_if_assigned() IS NOT NULL"
_kept = threading.local()

# psycopg parses a longer statement's placeholders anew at each call, and most of an agent's turn is such statements.
psycopg._queries.MAX_CACHED_STATEMENT_LENGTH, psycopg._queries.MAX_CACHED_STATEMENT_PARAMS = 1 << 16, 200


class RollbackError(Exception):
    """Raised inside `transaction()` to undo it and carry on after it."""


class _TimedConnection(Connection):
    def wait(self, *arguments: Any, **options: Any) -> Any:
        """Every exchange with the server passes through here."""
        with timing.waiting_for("db"):
            try:
                return super().wait(*arguments, **options)
            except psycopg.errors.FeatureNotSupported as error:
                if error.diag.source_function != "RevalidateCachedQuery":
                    raise
                # A prepared `SELECT *` keeps failing once a migration changes its columns. A retry will reconnect.
                self.close()
                raise psycopg.OperationalError("the schema has changed") from error


def connection(*, wait_for_waking: bool = True) -> Connection:
    """An autocommitting connection. Ask again after a wait, so that one that was dropped meanwhile is replaced."""
    kept: Connection | None = getattr(_kept, "connection", None)
    if kept is None or not _is_usable(kept):
        close()
        kept = _kept.connection = _connect(wait_for_waking)
    _kept.used_at = time.time()
    return kept


@contextmanager
def transaction() -> Iterator[Connection]:
    """A transaction on the kept connection. Inside another transaction, it is a savepoint."""
    conn = connection()
    is_outermost = conn.info.transaction_status == TransactionStatus.IDLE
    if is_outermost:
        _kept.after_commit = {}
    try:
        with conn.transaction():
            yield conn
            if is_outermost and reminders.is_needed() and conn.execute(_HAS_WRITTEN).rowcount:
                reminders.cover_writes()
    except RollbackError:
        return
    if is_outermost:
        for function, *arguments in _kept.after_commit:
            function(*arguments)


def after_commit(function: Callable[..., None], *arguments: Hashable) -> None:
    """Call the function once the open transaction has committed. Equal calls are made once."""
    _kept.after_commit[function, *arguments] = None


def is_lost_connection(error: Exception) -> bool:
    """Whether the connection was lost, as opposed to the server refusing or timing out a statement."""
    return isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(("08", "57P"))


def close() -> None:
    if kept := _kept.__dict__.pop("connection", None):
        kept.close()


def one(cursor: psycopg.Cursor[Row]) -> Row:
    """The row of a statement that always gives exactly one."""
    (row,) = cursor.fetchall()
    return row


def _connect(wait_for_waking: bool) -> Connection:
    with timing.waiting_for("db"):
        conn = sign_in(_TimedConnection, wait_for_waking)
    if settings.database_is_proxied():
        # psycopg's upkeep of prepared statements would pin the proxy to one server connection.
        conn.prepare_threshold = None
    else:
        # A plan that is prepared while a table is small is kept while the table grows. On AWS the role has this too.
        conn.execute("SET enable_seqscan = off")
    set_json_dumps(exact_json.dumps, conn)
    set_json_loads(exact_json.loads, conn)
    id_arrays.register(conn)
    return conn


def _is_usable(conn: Connection) -> bool:
    if conn.closed:
        return False
    if conn.info.transaction_status != TransactionStatus.IDLE:
        return True
    # An idle server sends data only as it closes the connection, so this finds a drop without a round trip.
    watch = select.poll()
    watch.register(conn.fileno(), select.POLLIN)
    if watch.poll(0):
        return False
    # A frozen Lambda can miss the server's close, and a gateway that forgets the connection sends none.
    if time.time() - _kept.used_at > _PING_AFTER_IDLE_SECONDS:
        try:
            conn.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
    return True
