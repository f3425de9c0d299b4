"""Recognises the turns that are stored already, so that a file may be imported again after it has grown or been mended.

Each turn has a fingerprint, and a batch's idempotency key is its fingerprints in a row. The service's list of events
therefore says which turns it holds, and no state is kept on this machine.
"""

import sqlite3
from collections.abc import Iterable
from itertools import count

from backstory_client.client import Client
from backstory_client.generated.models import Event
from backstory_client.importing.entries import Entry
from backstory_client.importing.fingerprints import KEY_PREFIX, digest_of, fingerprint, fingerprints_in, key_for

_SCHEMA = """
PRAGMA cache_size = -512;
CREATE TABLE tally (digest BLOB PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE batches (id INTEGER PRIMARY KEY, actor TEXT, session TEXT, key TEXT, begun INTEGER DEFAULT 0);
CREATE INDEX by_session ON batches (actor, session);
CREATE INDEX begun ON batches (id) WHERE begun;
CREATE TABLE sent (actor TEXT, session TEXT, key TEXT);
CREATE TABLE turns (fingerprint TEXT PRIMARY KEY, batch INTEGER, is_first INTEGER) WITHOUT ROWID;
"""
_COUNT = "INSERT INTO tally VALUES (?, 1) ON CONFLICT (digest) DO UPDATE SET count = count + 1"
_TURN = "SELECT batch, is_first OR begun FROM turns JOIN batches ON id = batch WHERE fingerprint = ?"
_SESSIONS = "SELECT DISTINCT session FROM batches WHERE actor = ? AND session >= ? AND session < ?"
_BATCHES = "SELECT key FROM batches WHERE actor = ? AND session = ? ORDER BY id"
_NEXT_FILE = "DELETE FROM tally; DELETE FROM sent; UPDATE batches SET begun = 0 WHERE begun"


class Ledger:
    """What each actor held when the import of the present file began."""

    def __init__(self, client: Client) -> None:
        self._client = client
        # A nameless database is a temporary file, so memory stays level however long the import.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)
        self._has_erasures: dict[str, bool] = {}
        # Ids put batches in order of age. The service lists its events newest first.
        self._older_ids, self._newer_ids = count(-1, -1), count(1)

    def close(self) -> None:
        self._db.close()

    def record(self, actor_id: str, session_id: str | None, key: str) -> None:
        """A batch that was stored just now. It counts from the next file on."""
        self._db.execute("INSERT INTO sent VALUES (?, ?, ?)", [actor_id, session_id, key])

    def next_file(self) -> list[tuple[str, str]]:
        """Gives the actors and sessions that the last file added to."""
        changed = self._db.execute("SELECT DISTINCT actor, session FROM sent WHERE session IS NOT NULL").fetchall()
        for batch in self._db.execute("SELECT actor, session, key FROM sent ORDER BY rowid"):
            self._insert(next(self._newer_ids), *batch)
        self._db.executescript(_NEXT_FILE)
        return changed

    def count(self, *identity: object) -> int:
        """How often this file's import has counted the thing, this time included."""
        return self._count(digest_of(*identity))

    def counted(self, *identity: object) -> int:
        return self._counted(digest_of(*identity))

    def recognise(self, actor_id: str, entry: Entry) -> tuple[str, bool]:
        """The turn's fingerprint, and whether it is stored. A second "yes" is no duplicate of the first."""
        self._load(actor_id)
        digest = digest_of(actor_id, entry.session_id, entry.identity)
        if entry.source_id or "occurred_at" in entry.turn or entry.session_id is None:
            found = fingerprint(digest, self._count(digest))
            return found, self._db.execute(_TURN, [found]).fetchone() is not None
        return self._recognise_undated(digest)

    def session_ids(self, actor_id: str, prefix: str) -> list[str]:
        """The imported sessions whose ids start so."""
        self._load(actor_id)
        return [session_id for (session_id,) in self._db.execute(_SESSIONS, [actor_id, prefix, f"{prefix}\x7f"])]

    def batches(self, actor_id: str, session_id: str) -> list[list[str]]:
        """A session's batches of fingerprints, in order."""
        self._load(actor_id)
        return [fingerprints_in(key) for (key,) in self._db.execute(_BATCHES, [actor_id, session_id])]

    def has_erasures(self, actor_id: str) -> bool:
        self._load(actor_id)
        return self._has_erasures[actor_id]

    def event_of(self, actor_id: str, fingerprints: Iterable[str]) -> Event | None:
        """The service no longer lists an erased event's key, but still finds the event by it."""
        events = self._client.status(actor_id=actor_id, idempotency_key=key_for(fingerprints)).events
        return events[0] if events else None

    def sent_front(self, actor_id: str, fingerprints: list[str]) -> tuple[int, Event] | None:
        """How many of these turns an earlier call began with. A file that has grown was cut at other places then."""
        for size in (len(fingerprints), *range(1, len(fingerprints))):
            if event := self.event_of(actor_id, fingerprints[:size]):
                return size, event
        return None

    def _recognise_undated(self, digest: bytes) -> tuple[str, bool]:
        """A stored "yes" in a batch that this file has not begun came from another file, so it is passed over."""
        for number in count(self._counted(digest) + 1):
            found = fingerprint(digest, number)
            batch, is_own = self._db.execute(_TURN, [found]).fetchone() or (None, True)
            if is_own and not self._counted(found.encode()):
                break
        self._count(found.encode())
        self._db.execute("UPDATE batches SET begun = 1 WHERE id = ?", [batch])
        # The next search starts after the numbers that are all taken.
        while self._counted(fingerprint(digest, self._counted(digest) + 1).encode()):
            self._count(digest)
        return found, batch is not None

    def _load(self, actor_id: str) -> None:
        if actor_id in self._has_erasures:
            return
        has_erasures = False
        for event in self._client.iter_events(actor_id=actor_id, limit=1000):
            if event.idempotency_key is None:
                has_erasures = True
            elif event.idempotency_key.startswith(KEY_PREFIX):
                self._insert(next(self._older_ids), actor_id, event.session_id, event.idempotency_key)
        self._has_erasures[actor_id] = has_erasures

    def _insert(self, batch: int, actor_id: str, session_id: str | None, key: str) -> None:
        self._db.execute("INSERT INTO batches VALUES (?, ?, ?, ?, 0)", [batch, actor_id, session_id, key])
        for place, found in enumerate(fingerprints_in(key)):
            self._db.execute("INSERT OR IGNORE INTO turns VALUES (?, ?, ?)", [found, batch, place == 0])

    def _count(self, digest: bytes) -> int:
        self._db.execute(_COUNT, [digest])
        return self._counted(digest)

    def _counted(self, digest: bytes) -> int:
        row = self._db.execute("SELECT count FROM tally WHERE digest = ?", [digest]).fetchone()
        return int(row[0]) if row else 0
