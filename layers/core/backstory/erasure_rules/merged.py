"""How a merge changes which records a restore may bring back, for the merge's source and for its target."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR
from backstory.erasure_rules.seal import Seal
from backstory.namespaces.actors import Actor

_MARK_SOURCE = f"""
INSERT INTO backstory.barriers (owner_hash, rule, restores_only, into_hash, moved_events)
VALUES (%(source_hash)s, '{{}}', true, %(into_hash)s,
        ARRAY(SELECT id FROM backstory.events WHERE actor_key = {ACTOR} AND NOT erased ORDER BY number DESC LIMIT 100))
"""

# A deletion that is cut short by its namespace's deletion leaves no tombstones for the rest of the actor's data. So a
# merge into that actor forgets its target, and stays in force for good.
_UNLINK_UNFINISHED = """
UPDATE backstory.barriers SET into_hash = NULL
WHERE into_hash IN (SELECT a.actor_hash FROM backstory.deletion_jobs j JOIN backstory.actors a ON a.key = j.actor_key
                    WHERE a.namespace_key = %s AND a.erasing)
"""

# The merges that this actor was the source of. A merge's targets are the actor that it went into, and any that this one
# was merged into later. An earlier release recorded none. A merge stops being in force if the namespace was deleted and
# made again, and its targets are missing or lack a moved event that they did not erase.
_DEPARTURES = """
WITH RECURSIVE targets (merged_at, moved_events, hash, since) AS (
    SELECT erased_at, moved_events, into_hash, erased_at FROM backstory.barriers
    WHERE owner_hash = %(actor)s AND restores_only
    UNION
    SELECT h.merged_at, h.moved_events, b.into_hash, b.erased_at
    FROM targets h JOIN backstory.barriers b ON b.owner_hash = h.hash AND b.restores_only AND b.erased_at > h.since
), merges AS (
    SELECT merged_at, targets.moved_events, array_agg(DISTINCT hash) AS hashes,
           bool_or(hash IS NULL OR b.rule::text = '{}' AND session_seal IS NULL AND agent_seal IS NULL) AS erased_actor,
           bool_or(b.rule::text = '{}' OR backstory.comparable(b.rule) ?| '{contains, entries}') AS erased_more
    FROM targets LEFT JOIN backstory.barriers b ON b.owner_hash = hash AND b.erased_at > since AND NOT b.restores_only
    GROUP BY merged_at, targets.moved_events
)
SELECT merged_at, hashes, erased_more,
       merged_at > %(created_at)s OR erased_actor OR keys <> '{}' AND NOT EXISTS (
           SELECT FROM unnest(moved_events) AS moved
           WHERE NOT EXISTS (SELECT FROM backstory.events WHERE actor_key = ANY(keys) AND id = moved)
             AND NOT EXISTS (SELECT FROM backstory.tombstones WHERE actor_hash = ANY(hashes) AND id = moved)
       ) AS is_in_force
FROM merges, LATERAL (SELECT ARRAY(SELECT key FROM backstory.actors WHERE namespace_key = %(namespace)s
                                   AND actor_hash = ANY(hashes) AND actor_id IS NOT NULL) AS keys) AS present
"""

NOTE_ARRIVALS = """
INSERT INTO backstory.arrivals (actor_hash, written_at, name_hash)
SELECT DISTINCT %(actor_hash)s, written_at, sha256(%(seal_key)s || convert_to(name, 'UTF8'))
FROM ({rows}) AS arriving (written_at, name)
WHERE written_at < (SELECT max(erased_at) FROM backstory.barriers WHERE owner_hash = %(actor_hash)s)
ON CONFLICT (actor_hash, written_at, name_hash) DO UPDATE SET arrived_at = excluded.arrived_at
"""
"""SQL that exempts merged rows from the target's earlier barriers. `rows` gives a time and a name for each row."""

_ARRIVALS = "SELECT * FROM backstory.arrivals WHERE actor_hash = %s AND written_at = ANY(%s)"


def mark_source(conn: Connection, source: Actor, into: Actor) -> None:
    conn.execute(_MARK_SOURCE, {"actor": source.key, "source_hash": source.actor_hash, "into_hash": into.actor_hash})


def unlink_unfinished(conn: Connection, namespace_key: int) -> None:
    """Call this as a namespace is deleted. `_UNLINK_UNFINISHED` says why."""
    conn.execute(_UNLINK_UNFINISHED, [namespace_key])


@dataclass(frozen=True)
class Departures:
    """What keeps out the older records of an actor that was merged into another.

    While the merge is in force, the target holds them or has erased them, so all are skipped. Once a new namespace has
    undone it, the targets' tombstones tell which events, messages and facts were erased. Other records have no
    tombstones, and are skipped if any later deletion could have taken them.
    """

    events_until: datetime | None
    """Events, messages and facts from before this time are skipped."""
    others_until: datetime | None
    """Sessions, summaries and profile entries from before this time are skipped."""
    targets: list[bytes]
    """The hashes of the actors whose tombstones also apply."""

    @classmethod
    def of(cls, conn: Connection, actor: Actor) -> Self:
        values = {"actor": actor.actor_hash, "namespace": actor.namespace.key, "created_at": actor.namespace.created_at}
        merges = conn.execute(_DEPARTURES, values).fetchall()
        return cls(
            events_until=max((m["merged_at"] for m in merges if m["is_in_force"]), default=None),
            others_until=max((m["merged_at"] for m in merges if m["is_in_force"] or m["erased_more"]), default=None),
            targets=[target for m in merges if not m["is_in_force"] for target in m["hashes"]],
        )


@dataclass(frozen=True)
class Arrivals:
    """When merges brought records to this actor. The actor's deletions from before then never covered those."""

    seal: Seal
    times: dict[tuple[datetime, bytes], datetime]

    @classmethod
    def of(cls, conn: Connection, seal: Seal, written_at: Collection[datetime]) -> Self:
        rows = conn.execute(_ARRIVALS, [seal.actor_hash, list(written_at)])
        return cls(seal, {(row["written_at"], row["name_hash"]): row["arrived_at"] for row in rows})

    def held_since(self, written_at: datetime, name: str) -> datetime:
        """When this actor got the record: as a merge moved it here, or else as it was written."""
        return self.times.get((written_at, hashlib.sha256(self.seal.key + name.encode()).digest()), written_at)
