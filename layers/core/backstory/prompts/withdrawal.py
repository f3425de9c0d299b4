"""Taking quoted text out of recorded prompts, in any actor's sessions. That ends their epochs.

The caller holds the lock of the actor whose text it is.
"""

from collections.abc import Collection
from uuid import UUID

from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.namespaces import actors
from backstory.prompts.models import WHOLE_SESSION


def quoting_entry(actor_key: str, session_id: str, key: str) -> str:
    """A query for the lines that quote a profile entry, which these SQL expressions name."""
    return f"""
    SELECT ctid FROM backstory.prompt_lines quoting
    WHERE quoting.actor_key = {actor_key} AND memory_id IS NULL AND entry_key = {key}
      AND CASE WHEN {session_id} IS NULL THEN session_key IS NULL ELSE session_key = (
          SELECT s.key FROM backstory.sessions s WHERE s.actor_key = {actor_key} AND s.session_id = {session_id}) END
    """


# Clearing the digest ends an epoch. A digest that stayed would also confirm a guess at the text that is gone.
_END_EPOCHS = """
UPDATE backstory.prompts SET digest = NULL WHERE key = ANY(ARRAY(
    SELECT later.key
    FROM (SELECT session_key, min(through_seq) AS seq FROM ({places}) AS places GROUP BY session_key) AS first,
         LATERAL (SELECT key FROM backstory.prompts
                  WHERE session_key = first.session_key AND through_seq >= first.seq AND digest IS NOT NULL
                  OFFSET 0) AS later))
"""
_PROMPTS_OF_GONE = """
SELECT session_key, through_seq FROM backstory.prompts
WHERE key = ANY(ARRAY(SELECT prompt_key FROM gone WHERE is_inserted))
"""
_WITHDRAW = f"""
WITH gone AS (DELETE FROM backstory.prompt_lines l WHERE {{condition}} RETURNING prompt_key, is_inserted)
{_END_EPOCHS.format(places=_PROMPTS_OF_GONE)}
"""

# The lines of these memories, of the turns behind those that are facts, and of their sessions' handoffs.
_OF_MEMORIES = f"""
ctid = ANY(ARRAY(
    SELECT line.ctid FROM (
        SELECT unnest(%(ids)b::uuid[]) AS id
        UNION
        SELECT turn.id
        FROM {by_ids("memories")} AS fact, {lookup("memory_sources", "memory_id = fact.id")} AS cited,
             {lookup("memory_sources", "message_id = cited.message_id")} AS citing,
             {lookup("memories", "id = citing.memory_id")} AS turn
        WHERE fact.kind = 'fact' AND turn.kind = 'turn'
    ) AS quoted, {lookup("prompt_lines", "memory_id = quoted.id", "ctid")} AS line
    UNION ALL
    SELECT ctid FROM backstory.prompt_lines
    WHERE actor_key = {ACTOR} AND memory_id IS NULL AND source_seq = {WHOLE_SESSION} AND session_key = ANY(ARRAY(
        SELECT key FROM {by_ids("memories")} AS m, {lookup("sessions", "session_id = m.session_id")} AS s))))
"""
_OF_NO_MEMORY = f"actor_key = {ACTOR} AND memory_id IS NULL"
_OF_ENTRIES = f"ctid = ANY(ARRAY({quoting_entry(ACTOR, '%(session_id)s::text', 'coalesce(%(key)s, entry_key)')}))"

_SEQS = "unnest(%(sessions)s::bigint[], %(seqs)s::integer[]) AS changed (session_key, through_seq)"
_MADE_FROM_MESSAGES = f"""
{_OF_NO_MEMORY} AND EXISTS (SELECT FROM {_SEQS} WHERE l.session_key = changed.session_key AND source_seq >= through_seq)
"""
_SHOWING_MESSAGES = _END_EPOCHS.format(places=f"SELECT * FROM {_SEQS}")


def of_memories(conn: Connection, actor_key: int, ids: Collection[UUID]) -> None:
    """Withdraw these memories' lines. Call this before they are deleted, or as they are reworded or retracted."""
    if ids:
        where(conn, actor_key, _OF_MEMORIES, ids=list(ids))


def of_entries(conn: Connection, actor_key: int, session_id: str | None, key: str | None) -> None:
    """Withdraw the lines of one profile entry, or of all, of a session or of the actor itself."""
    where(conn, actor_key, _OF_ENTRIES, session_id=session_id, key=key)


def of_sessions(conn: Connection, actor_key: int, first_seqs: dict[int, int], *, is_shown: bool) -> None:
    """Withdraw what was made from sessions' messages, from a seq on. `is_shown` also ends epochs that show them."""
    if first_seqs:
        values = {"sessions": list(first_seqs), "seqs": list(first_seqs.values())}
        where(conn, actor_key, _MADE_FROM_MESSAGES, **values)
        if is_shown:
            conn.execute(_SHOWING_MESSAGES, values)


def where(conn: Connection, actor_key: int, condition: str, **values: object) -> None:
    """Withdraw the lines `l` that meet a condition, which may use the parameter `actor`."""
    actors.count_withdrawal(conn, actor_key)
    conn.execute(_WITHDRAW.format(condition=condition), values | {"actor": actor_key})
