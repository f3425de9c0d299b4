"""Salience: how much a sentence of a user's says about them. Extractive summaries choose their sentences by it."""

from collections.abc import Mapping
from uuid import UUID

from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import lookup
from backstory.text import sentences

VITAL, LASTING, TELLS = 3, 2, 1

# Only this much of a turn is read. A longer one is mostly a pasted document.
_READ_CHARS = 8000

_MARK = f"""
UPDATE backstory.messages m SET salience = turn.highest, sentence_salience = turn.levels::smallint[]
FROM unnest((SELECT %(ids)b::uuid[]), %(highest)s::smallint[], %(levels)b::text[]) AS turn (id, highest, levels),
     {lookup("memory_sources", "memory_id = turn.id")} AS s,
     {lookup("messages", "id = s.message_id", "ctid, erased")} AS found
WHERE m.ctid = found.ctid AND NOT found.erased
"""


def opening_sentences(text: str) -> list[str]:
    return sentences.split(text[:_READ_CHARS])


def mark(conn: Connection, actor_key: int, turns: Mapping[UUID, list[int]]) -> None:
    """Store the salience of each turn's opening sentences on its messages. The caller holds the actor's lock."""
    if turns := {memory_id: levels for memory_id, levels in turns.items() if levels}:
        levels = {"highest": array_text(map(max, turns.values())), "levels": list(map(array_text, turns.values()))}
        conn.execute(_MARK, {"actor": actor_key, "ids": list(turns)} | levels)
