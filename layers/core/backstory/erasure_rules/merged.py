"""What a merge changes about the records that a restore may bring back, for its source and for its target."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from backstory.db.connection import Connection, one
from backstory.erasure_rules.seal import Seal
from backstory.namespaces.actors import Actor

_MARK_SOURCE = "INSERT INTO backstory.barriers (owner_hash, rule, restores_only, into_hash) VALUES (%s, '{}', true, %s)"

# A deletion that its namespace's cuts short leaves no tombstones for the rest.
_UNLINK_UNFINISHED = """
UPDATE backstory.barriers SET into_hash = NULL
WHERE into_hash IN (SELECT a.actor_hash FROM backstory.deletion_jobs j JOIN backstory.actors a ON a.key = j.actor_key
                    WHERE a.namespace_key = %s AND a.erasing)
"""

# For each merge of the actor, the actors that have held its data since, and the barriers that they have raised since.
# A merge by an earlier release names no target.
_DEPARTURES = """
WITH RECURSIVE heirs (merged_at, hash, since) AS (
    SELECT erased_at, into_hash, erased_at FROM backstory.barriers WHERE owner_hash = %(actor)s AND restores_only
    UNION
    SELECT merged_at, b.into_hash, b.erased_at
    FROM heirs JOIN backstory.barriers b ON b.owner_hash = hash AND b.restores_only AND b.erased_at > since
)
SELECT max(merged_at) FILTER (WHERE merged_at > %(created_at)s OR hash IS NULL OR takes_actor) AS events_until,
       max(merged_at) FILTER (WHERE merged_at > %(created_at)s OR hash IS NULL OR takes_more) AS others_until,
       coalesce(array_agg(DISTINCT hash) FILTER (WHERE merged_at < %(created_at)s AND hash IS NOT NULL), '{}') AS heirs
FROM heirs, LATERAL (
    SELECT bool_or(rule::text = '{}' AND session_seal IS NULL AND agent_seal IS NULL) AS takes_actor,
           bool_or(rule::text = '{}' OR backstory.comparable(rule) ?| '{contains, entries}') AS takes_more
    FROM backstory.barriers WHERE owner_hash = hash AND erased_at > since AND NOT restores_only) AS later
"""

NOTE_ARRIVALS = """
INSERT INTO backstory.arrivals (actor_hash, written_at, name_hash)
SELECT DISTINCT %(actor_hash)s, written_at, sha256(%(seal_key)s || convert_to(name, 'UTF8'))
FROM ({rows}) AS arriving (written_at, name)
WHERE written_at < (SELECT max(erased_at) FROM backstory.barriers WHERE owner_hash = %(actor_hash)s)
ON CONFLICT (actor_hash, written_at, name_hash) DO UPDATE SET arrived_at = excluded.arrived_at
"""
"""Exempts what a merge brings from the target's earlier barriers. `rows` gives a time and a name for each."""

_ARRIVALS = "SELECT * FROM backstory.arrivals WHERE actor_hash = %s AND written_at = ANY(%s)"


def mark_source(conn: Connection, source: Actor, into: Actor) -> None:
    conn.execute(_MARK_SOURCE, [source.actor_hash, into.actor_hash])


def unlink_unfinished(conn: Connection, namespace_key: int) -> None:
    """For a namespace that is being deleted."""
    conn.execute(_UNLINK_UNFINISHED, [namespace_key])


@dataclass(frozen=True)
class Departures:
    """What keeps out the older records of an actor that was merged into another.

    While the namespace lives, the target holds them or has erased them, so all are skipped. In a new namespace of that
    name, the heirs' tombstones tell which events, messages and facts were erased. Other records have no tombstones, and
    are skipped if any later deletion could have taken them.
    """

    events_until: datetime | None
    others_until: datetime | None
    heirs: list[bytes]

    @classmethod
    def of(cls, conn: Connection, actor: Actor) -> Self:
        values = {"actor": actor.actor_hash, "created_at": actor.namespace.created_at}
        return cls(**one(conn.execute(_DEPARTURES, values)))


@dataclass(frozen=True)
class Arrivals:
    seal: Seal
    times: dict[tuple[datetime, bytes], datetime]

    @classmethod
    def of(cls, conn: Connection, seal: Seal, written_at: Collection[datetime]) -> Self:
        rows = conn.execute(_ARRIVALS, [seal.actor_hash, list(written_at)])
        return cls(seal, {(row["written_at"], row["name_hash"]): row["arrived_at"] for row in rows})

    def held_since(self, written_at: datetime, name: str) -> datetime:
        return self.times.get((written_at, hashlib.sha256(self.seal.key + name.encode()).digest()), written_at)
