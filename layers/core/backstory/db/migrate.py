"""Applies the numbered SQL files in `migrations/`, each once and in its own transaction."""

import time
from pathlib import Path

import psycopg

_MIGRATIONS = Path(__file__).with_name("migrations")

# While a migration waits for a table's lock, every query on that table waits behind it. So it gives way, and retries.
_LOCK_TIMEOUT = "SET LOCAL lock_timeout = '1s'"
_RETRY_FOR_SECONDS = 300

_LEDGER = """
CREATE SCHEMA IF NOT EXISTS backstory;
CREATE TABLE IF NOT EXISTS backstory.migrations (
    name text PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
)
"""


def migrate(url: str) -> list[str]:
    """Bring the schema up to date, and return the names of the migrations that were applied."""
    applied = []
    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute("SELECT pg_advisory_lock(hashtext('backstory.migrations'), 0)")
        conn.execute(_LEDGER)
        done = {name for (name,) in conn.execute("SELECT name FROM backstory.migrations")}
        for path in sorted(_MIGRATIONS.glob("*.sql")):
            if path.stem not in done:
                _apply(conn, path)
                applied.append(path.stem)
    return applied


def _apply(conn: psycopg.Connection, path: Path) -> None:
    deadline = time.monotonic() + _RETRY_FOR_SECONDS
    while True:
        try:
            with conn.transaction():
                conn.execute(_LOCK_TIMEOUT)
                conn.execute(path.read_bytes())
                conn.execute("INSERT INTO backstory.migrations (name) VALUES (%s)", [path.stem])
            return
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            if time.monotonic() > deadline:
                raise
            time.sleep(1)
