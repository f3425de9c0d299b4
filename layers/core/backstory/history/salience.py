"""Salience: how much a sentence of a user's says about them. Extractive summaries choose their sentences by it."""

from collections.abc import Iterable
from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.lookups import lookup
from backstory.text import sentences

VITAL, LASTING, TELLS = 3, 2, 1

# Only this much of a turn is read. A longer one is mostly a pasted document.
_READ_CHARS = 8000

_MARK = f"""
UPDATE backstory.messages SET salience = %(highest)s, sentence_salience = %(levels)s::smallint[]
WHERE ctid = ANY(ARRAY(SELECT m.ctid FROM {lookup("memory_sources", "memory_id = %(memory_id)s")} AS s,
                                          {lookup("messages", "id = s.message_id AND NOT erased", "ctid")} AS m))
"""


def opening_sentences(text: str) -> list[str]:
    return sentences.split(text[:_READ_CHARS])


def mark(conn: Connection, actor_key: int, turns: Iterable[tuple[UUID, list[int]]]) -> None:
    """Store the salience of each turn's opening sentences on its messages. The caller holds the actor's lock."""
    rows = [
        {"actor": actor_key, "memory_id": memory_id, "highest": max(levels, default=0), "levels": levels}
        for memory_id, levels in turns
    ]
    conn.cursor().executemany(_MARK, rows)
