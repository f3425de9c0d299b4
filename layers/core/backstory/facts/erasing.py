"""Finding facts for a deletion, and erasing those that are selected or have lost their sources."""

from collections.abc import Collection, Sequence
from uuid import UUID

from backstory.db.connection import Row
from backstory.db.lookups import ACTOR, by_ids, has_any, lookup
from backstory.facts.rewording import surviving_wording
from backstory.history import reading
from backstory.kinds.erasing import EVENT_IN_SCOPE, Erasure, Scan, Selection
from backstory.memories import fact_rows, outdated, store
from backstory.turns import written

SELECTED = "facts"
# Selected facts that also have a source outside the deletion's scope, and stay if that source states them.
_PARTLY_SELECTED = "expelled facts"

_FACTS_PER_BATCH = 200
# This many of a fact's remaining sources are read, to see what they state.
_SOURCES_READ = 8

_ITS_EVENT = f"{lookup('events', 'id = f.event_id')} AS e"

_NEXT = f"""
SELECT f.id, f.number, f.content, {EVENT_IN_SCOPE} AS in_scope
FROM (SELECT * FROM backstory.memories WHERE actor_key = {ACTOR} AND kind = 'fact' AND number > %(after)s
      ORDER BY number LIMIT {_FACTS_PER_BATCH}) AS f, {_ITS_EVENT}
ORDER BY f.number
"""
_NAMED = f"SELECT f.id FROM {by_ids('memories')} AS f, {_ITS_EVENT} WHERE f.kind = 'fact' AND {EVENT_IN_SCOPE}"
_SOURCES = f"SELECT memory_id, message_id FROM {by_ids('memory_sources', 'memory_id')} AS s"

_EARLIER_VERSIONS = f"""
SELECT earlier.id
FROM {by_ids("memories")} AS chosen,
     {lookup("memories", "superseded_by = coalesce(chosen.version_of, chosen.id)")} AS earlier
WHERE earlier.version_of = earlier.superseded_by
  AND earlier.retracted_at <= CASE WHEN chosen.version_of IS NULL THEN 'infinity' ELSE chosen.retracted_at END
"""

_OF_MESSAGES = f"""
SELECT f.id FROM {by_ids("memory_sources", "message_id")} AS s, {lookup("memories", "id = s.memory_id")} AS f
WHERE f.kind = 'fact' AND {has_any("memories", "kind = 'fact'")}
UNION
SELECT id FROM backstory.memories, unnest(context_ids) AS context_id
WHERE actor_key = {ACTOR} AND kind = 'fact' AND context_id = ANY(%(ids)b)
"""
_OF_EVENTS = f"SELECT id FROM {by_ids('memories', 'event_id')} AS f WHERE kind = 'fact'"

_SUPERSEDED = f"SELECT id FROM {by_ids('memories')} AS f WHERE valid_to IS NOT NULL AND retracted_at IS NULL"

_LOAD = f"""
SELECT id, event_id, content, confirmed_by, context_ids,
       EXISTS (SELECT FROM {lookup("memories", "superseded_by = f.id AND version_of = f.id")} AS v) AS is_corrected
FROM {by_ids("memories")} AS f
"""

# A fact's sources and their repeats, which say the same and can take their place.
_SOURCES_AND_REPEATS = f"""
SELECT s.memory_id, m.id, m.event_id, m.role, m.erased, m.id <> s.message_id AS is_repeat
FROM {by_ids("memory_sources", "memory_id")} AS s,
     LATERAL (SELECT * FROM {lookup("messages", "id = s.message_id")} AS cited
              UNION ALL
              SELECT * FROM {lookup("messages", "repeat_of = s.message_id AND remember")} AS again) AS m
ORDER BY m.occurred_at, m.number
"""


def find_text(scan: Scan, after: int | None) -> tuple[Selection, int | None]:
    facts = scan.rows(_NEXT, after=after or 0)
    found = _with_sources(scan, [fact["id"] for fact in facts if fact["in_scope"] and scan.finds(fact["content"])])
    citations = scan.rows(_SOURCES, ids=list(found.items[SELECTED]))
    bodies = reading.bodies(scan.conn, scan.actor.key, {citation["message_id"] for citation in citations})
    matching = {message["id"] for message in bodies if scan.target.selector.finds(written.of_turn(message["body"]))}
    found.messages = matching & found.fact_sources
    said_elsewhere = {c["memory_id"] for c in citations if c["message_id"] in matching - found.fact_sources}
    found.items[SELECTED] -= said_elsewhere
    found.items[_PARTLY_SELECTED] = said_elsewhere
    return found, facts[-1]["number"] if len(facts) == _FACTS_PER_BATCH else None


def find_ids(scan: Scan, ids: Sequence[UUID]) -> Selection:
    return _with_sources(scan, [fact["id"] for fact in scan.rows(_NAMED, ids=ids)])


def erase(erasure: Erasure) -> None:
    selection, conn, actor = erasure.selection, erasure.conn, erasure.actor
    going = set(selection.items[SELECTED])
    affected = _ids(erasure.rows(_OF_MESSAGES, selection.messages)) | _ids(erasure.rows(_OF_EVENTS, selection.events))
    affected = (affected | selection.items[_PARTLY_SELECTED]) - going
    sources: dict[UUID, list[Row]] = {fact_id: [] for fact_id in affected}
    for source in erasure.rows(_SOURCES_AND_REPEATS, affected):
        sources[source["memory_id"]].append(source)
    going |= {fact["id"] for fact in erasure.rows(_LOAD, affected) if not _survives(erasure, fact, sources[fact["id"]])}
    going |= _ids(erasure.rows(_EARLIER_VERSIONS, going))
    store.uncite(conn, actor, affected - going, selection.messages)
    store.uncite(conn, actor, selection.items[_PARTLY_SELECTED] - going, selection.fact_sources)
    store.unquote(erasure, selection.all_messages)
    mentioning = affected | _ids(erasure.rows(_OF_MESSAGES, selection.fact_sources))
    fact_rows.drop_mentions(conn, actor, mentioning - going, selection.all_messages)
    if going:
        fact_rows.detach_predecessors(conn, actor, going, revive=erasure.is_pop)
        # Only superseded facts free their turns. A retracted statement must not come back when its fact is erased.
        marked = outdated.turns_of(conn, actor, _ids(erasure.rows(_SUPERSEDED, going)))
        store.erase(erasure, going)
        outdated.refresh(conn, actor, marked)
        erasure.tombstones |= going


def _with_sources(scan: Scan, fact_ids: list[UUID]) -> Selection:
    """Select facts with their earlier wordings, and their source messages within the deletion's scope."""
    found = Selection.of(SELECTED, {*fact_ids, *_ids(scan.rows(_EARLIER_VERSIONS, ids=fact_ids))})
    found.fact_sources = scan.with_repeats(
        {row["message_id"] for row in scan.rows(_SOURCES, ids=list(found.items[SELECTED]))}
    )
    return found


def _survives(erasure: Erasure, fact: Row, sources: list[Row]) -> bool:
    """Whether a fact that loses messages stays. If so, this moves it to a remaining source, and may reword it."""
    selection, conn, actor = erasure.selection, erasure.conn, erasure.actor
    lost = selection.all_messages if fact["id"] in selection.items[_PARTLY_SELECTED] else selection.messages
    origins = {s["id"] for s in sources if not s["is_repeat"]} - set(fact["confirmed_by"])
    lost_origins = (origins | set(fact["context_ids"])) & lost
    if not lost_origins and fact["event_id"] not in selection.events:
        return True
    staying = [s for s in sources if s["role"] == "user" and not s["erased"] and s["id"] not in selection.all_messages]
    staying = staying[:_SOURCES_READ]
    if not staying:
        return False
    turns = {m["id"]: m["body"] for m in reading.bodies(conn, actor.key, lost_origins | _ids(staying))}
    wording = surviving_wording(
        fact["content"],
        erased=[turns[message_id] for message_id in lost_origins if message_id in turns],
        staying=[turns[source["id"]] for source in staying],
        said_again=[turns[source["id"]] for source in staying if source["id"] not in origins],
        is_corrected=fact["is_corrected"],
        language=actor.namespace.config.language,
    )
    if wording is None:
        return False
    for source in staying:
        fact_rows.confirm(conn, actor, fact["id"], source["id"])
    if not any(source["id"] in origins and source["event_id"] == fact["event_id"] for source in staying):
        fact_rows.move(conn, actor, fact["id"], staying[0]["id"])
        erasure.maybe_empty_events.add(fact["event_id"])
    if wording != fact["content"]:
        fact_rows.reword(conn, actor, fact["id"], wording)
        erasure.values.append(fact["content"])
    return True


def _ids(rows: Collection[Row]) -> set[UUID]:
    return {row["id"] for row in rows}
