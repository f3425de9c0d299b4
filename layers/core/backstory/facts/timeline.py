"""Orders two facts that cannot both hold by when things happened, whichever arrived first."""

from typing import Any

from backstory.db.connection import Connection
from backstory.facts.grounding import Fact
from backstory.memories import fact_rows
from backstory.namespaces.actors import Actor

_CONTRADICTED = """
SELECT f.id, f.valid_from,
       (SELECT coalesce(max(g.occurred_at), f.valid_from)
        FROM backstory.memory_sources s
        JOIN backstory.messages g ON g.actor_key = s.actor_key AND g.id = s.message_id
        WHERE s.actor_key = f.actor_key AND s.memory_id = f.id AND g.role = 'user') AS last_said_at,
       EXISTS (SELECT FROM backstory.memories v
               WHERE v.actor_key = f.actor_key AND v.superseded_by = f.id AND v.version_of = f.id
                 AND v.retracted_at > %(arrived_at)s) AS corrected_since
FROM backstory.memories f
WHERE f.actor_key = %(actor)s AND f.id = ANY(%(ids)s) AND f.valid_to IS NULL
ORDER BY f.valid_from
"""

_PREDECESSORS = """
SELECT id, valid_from, valid_to AS last_said_at FROM backstory.memories
WHERE actor_key = %s AND superseded_by = %s AND retracted_at IS NULL
"""


def place(conn: Connection, actor: Actor, fact: Fact) -> None:
    """End the contradicted facts that a newly stored fact follows, or end the fact itself if one of them is later."""
    values = {"actor": actor.key, "ids": fact.supersedes, "arrived_at": fact.said_in.arrived_at}
    later = []
    for other in conn.execute(_CONTRADICTED, values).fetchall():
        if _follows(fact, other):
            fact_rows.end(conn, actor, other["id"], fact.dates.valid_from, fact.id)
        else:
            later.append(other)
    if later:
        _insert_before(conn, actor, fact, later[0])


def _follows(fact: Fact, other: dict[str, Any]) -> bool:
    # "I moved last month" follows what was said last week, although it is dated before. "I once lived in" does not.
    said_later = fact.said_in.occurred_at >= other["last_said_at"] and not other["corrected_since"]
    return said_later and (fact.category != "past" or fact.dates.valid_from >= other["valid_from"])


def _insert_before(conn: Connection, actor: Actor, fact: Fact, successor: dict[str, Any]) -> None:
    """Walk back along the successor's history to the fact's place. Stop where it branches: either side may fit."""
    while len(before := conn.execute(_PREDECESSORS, [actor.key, successor["id"]]).fetchall()) == 1:
        if before[0]["valid_from"] <= fact.dates.valid_from:
            if fact.dates.valid_from < successor["valid_from"]:
                fact_rows.end(conn, actor, before[0]["id"], fact.dates.valid_from, fact.id)
            break
        successor = before[0]
    until = successor["valid_from"] if successor["valid_from"] > fact.dates.valid_from else successor["last_said_at"]
    fact_rows.end(conn, actor, fact.id, until, successor["id"])
