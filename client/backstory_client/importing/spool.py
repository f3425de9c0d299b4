"""Keeps the files' turns on disk, and gives them back one conversation at a time."""

import hashlib
import json
import math
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from backstory_client import wire
from backstory_client.importing.entries import Entry

# For a conversation with no session id, `so_far` is the hash of its turns up to this one, and `whole` that of all.
_SCHEMA = """
CREATE TABLE conversations (id INTEGER PRIMARY KEY, key UNIQUE, file, size, whole, session);
CREATE TABLE turns (conversation INTEGER, time, position, record, identity, repeat, so_far);
CREATE INDEX in_order ON turns (conversation, time);
CREATE INDEX equal ON turns (conversation, identity, repeat);
CREATE INDEX by_start ON turns (so_far) WHERE so_far IS NOT NULL;
"""
_OPEN = "INSERT OR IGNORE INTO conversations (key, file, size) VALUES (?, ?, 0)"
_REPEAT = "SELECT coalesce(max(repeat), 0) + 1 FROM turns WHERE conversation = ? AND identity = ?"
# A conversation that is the start of a longer one is sent after it, since that has first claim to a stored session.
_CONVERSATIONS = """
SELECT id, key, whole FROM conversations c
ORDER BY file, EXISTS (SELECT 1 FROM turns WHERE so_far = whole AND conversation <> c.id) * 1.0 / size, id
"""
_TAKEN = (
    "SELECT session FROM turns JOIN conversations ON id = conversation WHERE so_far = ? AND session > '' LIMIT 1000"
)
_RECORDS = "SELECT position, record FROM turns WHERE conversation = ? ORDER BY time, rowid"


@dataclass
class Conversation:
    file: int
    actor_id: str | None
    session_id: str | None
    finds_session: bool
    taken: list[str]
    """The sessions already taken by the file's longer conversations that start with all of this one."""
    records: Iterator[tuple[str, dict[str, Any]]]
    """Pairs of a turn's position in the file and its record."""


class Spool:
    def __init__(self) -> None:
        # With an empty name, SQLite uses a temporary file, so memory stays level however long the import.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, file: int, entry: Entry, *, after_gap: bool) -> bool:
        """Add a turn. False if the file has given the same turn before under the same id."""
        nameless = None if entry.session_id else entry.conversation
        key = json.dumps([file, entry.actor_id, entry.session_id, nameless])
        self._db.execute(_OPEN, [key, file])
        number, size, whole = self._db.execute(
            "SELECT id, size, whole FROM conversations WHERE key = ?", [key]
        ).fetchone()
        moment = entry.turn.get("occurred_at")
        said = [entry.source_id, entry.turn | {"occurred_at": moment and moment.timestamp()}]
        identity = hashlib.sha256(wire.encode(said, sort_keys=True)).digest()
        (repeat,) = self._db.execute(_REPEAT, [number, identity]).fetchone()
        if entry.source_id and repeat > 1:
            return False
        record = {"turn": entry.turn, "repeat": repeat, "place_in_file": size if entry.is_unordered else None}
        record |= {
            "id": entry.source_id,
            "agent_id": entry.agent_id,
            "metadata": entry.metadata,
            "after_gap": after_gap,
        }
        time = (moment.timestamp() if moment else math.inf) if entry.is_unordered else None
        whole = hashlib.sha256((whole or b"%d %a" % (file, entry.actor_id)) + identity).digest() if nameless else None
        row = [number, time, entry.position, wire.encode(record), identity, repeat, whole]
        self._db.execute("INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self._db.execute("UPDATE conversations SET size = size + 1, whole = ? WHERE id = ?", [whole, number])
        return True

    def conversations(self) -> Iterator[Conversation]:
        """The conversations in sending order. Set each one's `session_id` to the service's before taking the next."""
        for number, key, whole in self._db.execute(_CONVERSATIONS):
            file, actor_id, session_id, nameless = json.loads(key)
            taken = [session for (session,) in self._db.execute(_TAKEN, [whole])]
            records = ((position, json.loads(record)) for position, record in self._db.execute(_RECORDS, [number]))
            yield (conversation := Conversation(file, actor_id, session_id, bool(nameless), taken, records))
            if nameless:
                self._db.execute("UPDATE conversations SET session = ? WHERE id = ?", [conversation.session_id, number])
