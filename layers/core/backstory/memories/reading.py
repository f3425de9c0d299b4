"""Reading memories by id or in pages."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from backstory.base.fields import Time
from backstory.base.paging import MAX_PAGE_BYTES, BigInt, decode_cursor, take_page
from backstory.base.scope import Scope
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row, connection, one
from backstory.db.lookups import ACTOR, among, by_ids, lookup
from backstory.history import metadata
from backstory.index.cutting import form_of
from backstory.memories import corrections, outdated
from backstory.memories.models import EndedStatement, ListMemoriesRequest, Memory, MemoryPage, Narrowing
from backstory.namespaces import actors
from backstory.namespaces.actors import Actor

VALID_TO = "least(m.valid_to, CASE WHEN m.lapses_at <= now() THEN m.lapses_at END)"
CURRENT = "m.valid_to IS NULL AND m.retracted_at IS NULL AND coalesce(m.lapses_at > now(), true)"

# The columns that `fields_of` needs, except the content, from the memory `m` and `ITS_EVENT`.
COLUMNS = f"""
m.id, m.kind, m.session_id, m.agent_id, coalesce(e.metadata, '{{}}') AS metadata, m.occurred_at, m.created_at,
m.utc_offset, m.role, m.name, m.outdated, m.valid_from, m.superseded_by, m.retracted_at, m.document_id, m.category,
m.date_precision, m.lapses_at, {VALID_TO} AS valid_to, {outdated.ENDED_FACTS},
{corrections.VERSION}, {corrections.ANSWERS_ERASED},
ARRAY(SELECT message_id FROM {lookup("memory_sources", "memory_id = m.id")} AS s) AS source_message_ids
"""
ITS_EVENT = f"{lookup('events', 'id = m.event_id')} AS e"
HAD_BEGUN = "coalesce(m.valid_from, m.occurred_at) <= %(as_of)s"
AS_OF = f"{HAD_BEGUN} AND coalesce(least(m.valid_to, m.lapses_at) > %(as_of)s, true) AND m.retracted_at IS NULL"

IS_RESULT = "(m.kind = 'turn' AND m.role = 'tool')"

_MAX_ENDED_STATEMENTS = 20

_CONDITIONS = {
    "session_id": "m.session_id = %(session_id)s",
    "agent_id": "m.agent_id = %(agent_id)s",
    "kinds": "m.kind = ANY(%(kinds)s)",
    "since": "m.occurred_at >= %(since)s",
    "until": "m.occurred_at < %(until)s",
}

_LOAD = f"SELECT m.content, {COLUMNS} FROM {by_ids('memories')} AS m, {ITS_EVENT}"
_VERSIONS = f"SELECT m.id, {corrections.VERSION} FROM {by_ids('memories')} AS m"


def _total(condition: str) -> str:
    return f"SELECT count(*) FROM backstory.memories m WHERE actor_key = {ACTOR} AND {condition}"


def quotes_of(fact_id: str) -> str:
    """SQL for a fact's quotations, as an object whose keys are its messages' ids."""
    cited = lookup("memory_sources", f"memory_id = {fact_id} AND quote IS NOT NULL")
    return f"(SELECT coalesce(json_object_agg(message_id, quote), '{{}}') FROM {cited} AS s)"


def _page(condition: str) -> str:
    newest = f"""
    SELECT m.content, m.number, octet_length(m.content::text) AS size_bytes, {COLUMNS}
    FROM (SELECT * FROM backstory.memories m WHERE actor_key = {ACTOR} AND {condition}
          ORDER BY occurred_at DESC, number DESC LIMIT %(limit)s + 1) AS m, {ITS_EVENT}
    """
    return up_to_size(newest, "occurred_at DESC, number DESC", MAX_PAGE_BYTES)


def conditions(narrowing: Narrowing, *, for_a_few: bool = False) -> tuple[list[str], dict[str, Any]]:
    """SQL for the filters in use, on the memory `m`, and its parameters.

    `for_a_few` looks each memory's event up. Otherwise all of the actor's events are read once.
    """
    values = {name: value for name in _CONDITIONS if (value := getattr(narrowing, name)) is not None}
    found = [_CONDITIONS[name] for name in values]
    if narrowing.filter:
        condition, parameters = metadata.to_sql(narrowing.filter)
        passing = f"SELECT id FROM backstory.events e WHERE actor_key = {ACTOR} AND {condition}"
        its_own = f"EXISTS (SELECT FROM {ITS_EVENT} WHERE {condition})"
        found.append(its_own if for_a_few else among("m.event_id", passing))
        values |= parameters
    return found, values


def fields_of(row: Row, *, is_whole: bool = True) -> Row:
    """The fields of a `Memory`, from a row with `COLUMNS` and the content."""
    content = row["content"]
    ended = [
        EndedStatement(
            content=content[ending.spans[0][0] : ending.spans[-1][1]],
            fact_id=ending.fact_id,
            valid_to=ending.at,
            retracted=ending.is_wrong,
        )
        for ending in outdated.endings(content, row["ended_facts"], is_whole=is_whole)[:_MAX_ENDED_STATEMENTS]
    ]
    names = {"name": None, "title": None, "tool_name": None, form_of(row).name_field: row["name"]}
    return row | names | {"ended_statements": ended}


def load(conn: Connection, actor: Actor, memory_ids: Sequence[UUID]) -> list[Memory]:
    """The memories with these ids, in the order asked for, without those that do not exist."""
    found = {
        row["id"]: Memory(**fields_of(row))
        for row in conn.execute(_LOAD, {"actor": actor.key, "ids": list(memory_ids)})
    }
    return [found[memory_id] for memory_id in memory_ids if memory_id in found]


def versions(conn: Connection, actor: Actor, memory_ids: Collection[UUID]) -> dict[UUID, int]:
    return {row["id"]: row["version"] for row in conn.execute(_VERSIONS, {"actor": actor.key, "ids": list(memory_ids)})}


def list_memories(scope: Scope, request: ListMemoriesRequest) -> MemoryPage:
    after = decode_cursor(request.cursor, tuple[Time, BigInt])
    conn = connection()
    actor = actors.find(conn, scope)
    if actor is None:
        return MemoryPage(memories=[], next_cursor=None, total_count=0 if request.include_total else None)
    wanted, values = conditions(request)
    values |= {"actor": actor.key, "limit": request.limit, "as_of": request.as_of, "ids": request.ids}
    if request.as_of:
        wanted.append(AS_OF)
    elif not request.include_history:
        wanted.append(CURRENT)
    if request.ids:
        wanted.append("m.id = ANY(%(ids)b::uuid[])")
    if request.corrected:
        wanted.append(among("m.id", f"SELECT memory_id FROM backstory.corrections WHERE actor_key = {ACTOR}"))
    total = None
    if request.include_total:
        total = one(conn.execute(_total(" AND ".join(wanted) or "true"), values))["count"]
    if after:
        wanted.append("(m.occurred_at, m.number) < (%(after_time)s, %(after_number)s)")
        values |= {"after_time": after[0], "after_number": after[1]}
    found = conn.execute(_page(" AND ".join(wanted) or "true"), values)
    rows, cursor = take_page(found, request.limit, lambda row: (row["occurred_at"], row["number"]))
    return MemoryPage(memories=[Memory(**fields_of(row)) for row in rows], next_cursor=cursor, total_count=total)
