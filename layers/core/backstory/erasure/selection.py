"""Finds what a selector takes, in batches of bounded size. It changes nothing, so a dry run finds the same."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from backstory.db.connection import Connection
from backstory.erasure import haul, texts
from backstory.erasure.haul import Haul
from backstory.erasure.models import Target
from backstory.fields import KIB
from backstory.namespaces.actors import Actor
from backstory.recall import filters
from backstory.text.folding import fold

Row = dict[str, Any]
# A batch, and the position after it, which is None at the end.
Batch = tuple[Haul, Any]

BATCH_ROWS = 1000
BATCH_BYTES = 256 * KIB
# Each may be a mebibyte.
_IDS_PER_BATCH = 100

# An event that names no agent belongs to the agent of its session.
EVENT_IN_SCOPE = """
(%(session_id)s::text IS NULL OR e.session_id = %(session_id)s)
AND (%(agent_id)s::text IS NULL OR %(agent_id)s = coalesce(
    e.agent_id, (SELECT agent_id FROM backstory.sessions WHERE actor_key = e.actor_key AND session_id = e.session_id)))
"""

_EVENTS = f"""
SELECT e.id, e.number, e.size_bytes, {{texts}} AS texts
FROM backstory.events e
WHERE e.actor_key = %(actor)s AND e.number > %(after)s AND NOT e.erased AND {EVENT_IN_SCOPE} AND {{condition}}
ORDER BY e.number
LIMIT {BATCH_ROWS}
"""

_MESSAGES_OF_EVENTS = """
SELECT m.id, m.event_id, m.occurred_at, m.erased {body}
FROM unnest(%(ids)b::uuid[]) AS chosen (id),
     LATERAL (SELECT * FROM backstory.messages WHERE actor_key = %(actor)s AND event_id = chosen.id OFFSET 0) AS m
"""

_FACTS_OF_EVENTS = """
SELECT m.id
FROM unnest(%(ids)b::uuid[]) AS chosen (id),
     LATERAL (SELECT id FROM backstory.memories
              WHERE actor_key = %(actor)s AND event_id = chosen.id AND kind = 'fact' OFFSET 0) AS m
"""

_NAMED = f"""
SELECT m.id, {{kind}} AS kind
FROM backstory.{{table}} m
JOIN backstory.events e ON e.actor_key = m.actor_key AND e.id = m.event_id
WHERE m.actor_key = %(actor)s AND m.id = ANY(%(ids)b::uuid[]) AND {EVENT_IN_SCOPE}
"""

_FACTS = f"""
SELECT f.id, f.number, f.content, (SELECT {EVENT_IN_SCOPE} FROM backstory.events e
                                   WHERE e.actor_key = f.actor_key AND e.id = f.event_id) AS in_scope
FROM backstory.memories f
WHERE f.actor_key = %(actor)s AND f.kind = 'fact' AND f.number > %(after)s
ORDER BY f.number
LIMIT {BATCH_ROWS}
"""

_BODIES = "SELECT id, body FROM backstory.messages WHERE actor_key = %s AND id = ANY(%b::uuid[]) AND NOT erased"


@dataclass(frozen=True)
class Search:
    conn: Connection
    actor: Actor
    target: Target

    def rows(self, query: str, **values: object) -> list[Row]:
        scope = {"actor": self.actor.key, "session_id": self.target.session_id, "agent_id": self.target.agent_id}
        # Planned for these values, since most of a query's conditions fall away once they are known.
        return self.conn.execute(query, scope | values, prepare=False).fetchall()

    def finds(self, written: Iterable[str]) -> bool:
        needle = fold(self.target.selector.contains or "")
        return any(needle in fold(texts.without_chance_matches(text, len(needle))) for text in written)


Step = Callable[[Search, Any], Batch]


def named_memories(search: Search, after: int | None) -> Batch:
    conn, actor = search.conn, search.actor
    ids, after = _next_ids(search.target.selector.ids, after)
    named = search.rows(_NAMED.format(table="memories", kind="m.kind"), ids=ids)
    turns = haul.sources(conn, actor, [row["id"] for row in named if row["kind"] == "turn"])
    found = haul.of_facts(conn, actor, [row["id"] for row in named if row["kind"] == "fact"])
    return _with_messages(search, found, haul.with_repeats(conn, actor, turns)), after


def named_messages(search: Search, after: int | None) -> Batch:
    ids, after = _next_ids(search.target.selector.message_ids, after)
    named = search.rows(_NAMED.format(table="messages", kind="NULL"), ids=ids)
    return _with_messages(search, Haul(), haul.with_repeats(search.conn, search.actor, _ids(named))), after


def facts_with_text(search: Search, after: int | None) -> Batch:
    """Runs before the messages are searched, or a fact could go without taking its other sources."""
    rows = search.rows(_FACTS, after=after or 0)
    chosen = [row["id"] for row in rows if row["in_scope"] and search.finds(texts.of_value(row["content"]))]
    found = haul.of_facts(search.conn, search.actor, chosen)
    bodies = search.conn.cursor().stream(_BODIES, [search.actor.key, list(found.revealing)])
    holding = [row["id"] for row in bodies if search.finds(texts.of_turn(row["body"]))]
    return _with_messages(search, found, holding), rows[-1]["number"] if rows else None


def events(search: Search, after: int | None) -> Batch:
    selector = search.target.selector
    condition, values = filters.to_sql(selector.filter or {})
    if selector.event_ids:
        condition = "e.id = ANY(%(ids)b::uuid[])"
    searched = "json_build_array(e.metadata, e.idempotency_key)" if selector.contains else "NULL"
    query = _EVENTS.format(condition=condition, texts=searched)
    batch = within_batch(search.rows(query, after=after or 0, ids=selector.event_ids, **values))
    if not batch:
        return Haul(), None
    if selector.contains:
        found = _holding_text(search, batch)
    elif selector.is_time_range:
        messages = search.rows(_MESSAGES_OF_EVENTS.format(body=""), ids=_ids(batch))
        found = _with_messages(search, Haul(), [m["id"] for m in messages if selector.spans(m["occurred_at"])])
    else:
        found = whole_events(search.conn, search.actor, _ids(batch), with_repeats=bool(selector.event_ids))
    return found, batch[-1]["number"]


def whole_events(conn: Connection, actor: Actor, event_ids: Sequence[UUID], *, with_repeats: bool = False) -> Haul:
    messages = haul.select_ids(conn, _MESSAGES_OF_EVENTS.format(body=""), actor, event_ids)
    found = haul.of_messages(conn, actor, haul.with_repeats(conn, actor, messages) if with_repeats else messages)
    found.facts |= haul.select_ids(conn, _FACTS_OF_EVENTS, actor, event_ids)
    found.events = set(event_ids)
    return found


def within_batch(event_rows: list[Row]) -> list[Row]:
    """The leading events that make a batch. The first always does, whatever its size."""
    size = 0
    for count, event in enumerate(event_rows):
        size += event["size_bytes"]
        if count and size > BATCH_BYTES:
            return event_rows[:count]
    return event_rows


def _holding_text(search: Search, batch: list[Row]) -> Haul:
    """Metadata is part of each of its event's memories, so a match in it takes the whole event."""
    by_metadata = [event["id"] for event in batch if search.finds(texts.of_value(event["texts"][0]))]
    found = whole_events(search.conn, search.actor, by_metadata)
    found.idempotency_keys_of = {event["id"] for event in batch if search.finds(texts.of_value(event["texts"][1]))}
    messages = search.rows(_MESSAGES_OF_EVENTS.format(body=", m.body"), ids=_ids(batch))
    holding = [m["id"] for m in messages if not m["erased"] and search.finds(texts.of_turn(m["body"]))]
    return _with_messages(search, found, holding)


def _with_messages(search: Search, found: Haul, message_ids: Iterable[UUID]) -> Haul:
    more = haul.of_messages(search.conn, search.actor, set(message_ids))
    found.messages |= more.messages
    found.facts |= more.facts
    return found


def _next_ids(ids: list[UUID] | None, start: int | None) -> tuple[list[UUID], int | None]:
    left = (ids or [])[start:]
    return left[:_IDS_PER_BATCH], (start or 0) + _IDS_PER_BATCH if len(left) > _IDS_PER_BATCH else None


def _ids(rows: list[Row]) -> list[UUID]:
    return [row["id"] for row in rows]
