"""Tools' results as memories. Each is a turn of the role `tool`, and also holds the arguments of its call."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from backstory.base import exact_json
from backstory.base.fields import KIB
from backstory.db.batches import up_to_size
from backstory.db.connection import Connection, Row
from backstory.db.lookups import ACTOR, by_ids, lookup
from backstory.db.tables import Table
from backstory.history import events, replies
from backstory.index import rebuilding, removal, writing
from backstory.jobs import queue
from backstory.jobs.leases import Lease
from backstory.jobs.worker import Task
from backstory.kinds.erasing import EVENT_IN_SCOPE, Erasure, Scan, Selection
from backstory.kinds.kind import Kind
from backstory.kinds.merging import Merge, MergeStep
from backstory.kinds.restoring import Restorer
from backstory.memories import corrections, outdated, store
from backstory.memories.models import MAX_NAME_CHARS, result_parts, turn_memory_id
from backstory.namespaces.actors import Actor
from backstory.namespaces.config import Config
from backstory.text import tool_output
from backstory.turns.parts import Call, Result, Text, Unknown, first_id
from backstory.turns.reading import read

# The most that is kept of one result, and of all the results of one message.
_RESULT_CHARS, _MESSAGE_CHARS = 12_000, 48_000
_CALL_WITHIN_MESSAGES = 200
_SCAN_ROWS = 200

# These tools only repeat what is remembered. MCP hosts put their server's name first. The last two are Strands' names.
OWN_TOOLS = (
    *("memory_search", "memory_add", "memory_correct", "memory_forget", "profile_set", "save_memory"),
    *("read_tool_result", "search_memory", "add_memory"),
)
_OWN_TOOL = re.compile(rf"(?:^|[_.:/-])(?:{'|'.join(OWN_TOOLS)})$")

# A repeat shares its original's memories. Every shape of a result inside a user's or assistant's message spells "tool".
_MAY_HOLD_RESULTS = f"""
SELECT m.id, m.event_id, m.body, m.occurred_at, m.utc_offset, m.created_at, e.session_id, e.agent_id,
       ARRAY(SELECT memory_id FROM {lookup("memory_sources", "message_id = m.id")} AS s) AS memory_ids
FROM {by_ids("events")} AS e, {lookup("messages", "event_id = e.id")} AS m
WHERE m.remember AND NOT m.erased AND (coalesce(m.role, 'tool') = 'tool' OR strpos(m.body::text, 'tool') > 0)
  AND NOT EXISTS (SELECT FROM {lookup("messages", "id = m.repeat_of AND NOT erased")} AS original)
ORDER BY m.number
"""
# Providers use a call's id again, so the nearest one before the result is its own.
_CALLS = f"""
SELECT DISTINCT ON (made.id) made.id, made.body, made.erased, made.remember,
       array_agg(position) OVER (PARTITION BY made.id) AS positions
FROM unnest(%(ids)b::uuid[], %(call_ids)s::text[]) WITH ORDINALITY AS asked (id, call_id, position),
     {lookup("messages", "id = asked.id")} AS m, LATERAL (
    SELECT * FROM (
        (SELECT * FROM backstory.messages WHERE session_key = m.session_key AND seq < m.seq
         ORDER BY seq DESC LIMIT {_CALL_WITHIN_MESSAGES})
        UNION ALL
        (SELECT * FROM backstory.messages
         WHERE m.session_key IS NULL AND actor_key = m.actor_key AND event_id = m.event_id AND number < m.number
         ORDER BY number DESC LIMIT {_CALL_WITHIN_MESSAGES})) AS earlier
    WHERE coalesce(role, 'assistant') = 'assistant' AND strpos(body::text, asked.call_id) > 0
    LIMIT 1) AS made
"""

_OF_CALLS = f"SELECT id FROM {by_ids('memories', 'call_message_id')} AS m"
_MESSAGES_IN_SCOPE = f"""
SELECT s.message_id
FROM {by_ids("memories")} AS m, {lookup("events", "id = m.event_id")} AS e,
     {lookup("memory_sources", "memory_id = m.id")} AS s
WHERE {EVENT_IN_SCOPE}
"""
_NEXT_TEXTS = f"""
SELECT id, number, content FROM backstory.memories
WHERE actor_key = {ACTOR} AND kind = 'turn' AND role = 'tool' AND number > %(after)s ORDER BY number LIMIT {_SCAN_ROWS}
"""

_START_REVIEW = """
INSERT INTO backstory.result_reviews (actor_key) VALUES (%s) ON CONFLICT (actor_key) DO UPDATE SET after_event = 0
"""
_NEXT_EVENTS = up_to_size(
    f"""
    SELECT id, number, size_bytes FROM backstory.events
    WHERE actor_key = {ACTOR} AND number > (SELECT after_event FROM backstory.result_reviews WHERE actor_key = {ACTOR})
    ORDER BY number LIMIT 500
    """,
    "number",
    512 * KIB,
)
_ADVANCE_REVIEW = "UPDATE backstory.result_reviews SET after_event = %s WHERE actor_key = %s"
_END_REVIEW = "DELETE FROM backstory.result_reviews WHERE actor_key = %s"
_OF_SOURCE = "SELECT FROM backstory.result_reviews WHERE actor_key = %(source)s"
_IN_NAMESPACE = """
SELECT FROM backstory.result_reviews JOIN backstory.actors ON key = actor_key
WHERE namespace_key = %s AND actor_id IS NOT NULL LIMIT 1
"""
# Jobs share the workers evenly, so a sweep starts only those of each namespace's most recently active actors.
_WAITING = """
SELECT namespace_key, key FROM (
    SELECT namespace_key, key, row_number() OVER (PARTITION BY namespace_key ORDER BY last_activity_at DESC) AS place
    FROM backstory.result_reviews JOIN backstory.actors ON key = actor_key WHERE actor_id IS NOT NULL) AS waiting
WHERE place <= 500
"""


@dataclass
class _Found:
    """One result of a message."""

    memory_id: UUID
    message: Row
    result: Result
    max_chars: int
    call: Call | None
    call_message: Row | None = None
    """The message with the result's call, if that is an earlier one."""

    @property
    def tool_name(self) -> str:
        return (self.call.name if self.call else first_id(self.message["body"], "name", "tool_name")) or ""

    def is_wanted(self, config: Config) -> bool:
        # An erased call no longer says whether its tool was wanted.
        is_call_erased = self.call_message and self.call_message["erased"]
        return config.remembers(self.tool_name) and not (is_call_erased or _OWN_TOOL.search(self.tool_name))

    def memory(self) -> store.NewMemory:
        is_call_private = self.call_message and not self.call_message["remember"]
        arguments = self.call.arguments if self.call and not is_call_private else ""
        output = [part.text for part in self.result.content if isinstance(part, Text | Unknown)]
        return store.NewMemory(
            id=self.memory_id,
            kind="turn",
            role="tool",
            name=self.tool_name[:MAX_NAME_CHARS] or None,
            content=tool_output.written(arguments, output, self.max_chars),
            source_message_ids=[self.message["id"]],
            call_message_id=self.call_message["id"] if self.call_message else None,
            **{column: self.message[column] for column in store.FROM_MESSAGE},
        )


def remember(conn: Connection, actor: Actor, event_ids: Collection[UUID]) -> None:
    """Give these events the memories of results that the namespace wants, and no others."""
    new, unwanted = [], []
    for found in _results_of(conn, actor, event_ids):
        is_wanted, exists = found.is_wanted(actor.namespace.config), found.memory_id in found.message["memory_ids"]
        if exists and not is_wanted:
            unwanted.append(found.memory_id)
        elif is_wanted and not exists and (memory := found.memory()).content:
            new.append(memory)
    store.drop(conn, actor, unwanted)
    store.add(conn, actor, new)
    outdated.refresh(conn, actor, [memory.id for memory in new])
    corrections.copy_to_turns(conn, actor, [memory.id for memory in new])
    answers = {memory.source_message_ids[0] for memory in new}
    corrections.withhold_replies(conn, actor, replies.to_erased(conn, actor, answers))


def _results_of(conn: Connection, actor: Actor, event_ids: Collection[UUID]) -> list[_Found]:
    found = []
    for message in conn.execute(_MAY_HOLD_RESULTS, {"actor": actor.key, "ids": list(event_ids)}):
        reading = read(message["body"])
        calls, parts = {call.call_id: call for call in reading.calls}, result_parts(reading)
        for part, result in parts.items():
            max_chars = min(_RESULT_CHARS, _MESSAGE_CHARS // len(parts))
            memory_id = turn_memory_id(message["id"], part)
            found.append(_Found(memory_id, message, result, max_chars, calls.get(result.call_id)))
    if unpaired := [one for one in found if one.call is None and one.result.call_id]:
        _pair_with_earlier_calls(conn, actor, unpaired)
    return found


def _pair_with_earlier_calls(conn: Connection, actor: Actor, unpaired: list[_Found]) -> None:
    ids = [one.message["id"] for one in unpaired]
    call_ids = [exact_json.dumps(one.result.call_id).decode() for one in unpaired]
    for message in conn.execute(_CALLS, {"actor": actor.key, "ids": ids, "call_ids": call_ids}):
        calls = {call.call_id: call for call in read(message["body"]).calls}
        for one in (unpaired[position - 1] for position in message["positions"]):
            if call := calls.get(one.result.call_id):
                one.call, one.call_message = call, message


def request_review(conn: Connection, actor: Actor) -> None:
    """Have all of the actor's results brought in line with its namespace's `tools`."""
    conn.execute(_START_REVIEW, [actor.key])
    queue.add(conn, REVIEW.name, actor.namespace.key, actor.key)


def is_under_review(conn: Connection, namespace_key: int) -> bool:
    return bool(conn.execute(_IN_NAMESPACE, [namespace_key]).rowcount)


def _review_slice(lease: Lease) -> None:
    with lease.writing() as (conn, actor):
        if removal.clear_backlog(conn, actor.key) or not writing.catch_up_serving(conn, actor):
            return
        if batch := conn.execute(_NEXT_EVENTS, {"actor": actor.key}).fetchall():
            event_ids = [event["id"] for event in batch]
            remember(conn, actor, event_ids)
            events.mark_ready(conn, actor, event_ids)
            conn.execute(_ADVANCE_REVIEW, [batch[-1]["number"], actor.key])
        else:
            conn.execute(_END_REVIEW, [actor.key])
            rebuilding.request(conn, actor)
            lease.finish(conn)


REVIEW = Task("review_results", _review_slice, _WAITING)


def _pass_review_on(merge: Merge, after: Any) -> None:
    if merge.rows(_OF_SOURCE):
        request_review(merge.conn, merge.into)


class ResultKind(Kind):
    """Tools' results as a kind of data. The stage of `TurnKind` makes their memories, and its tables hold them."""

    name = "results"
    tables = (Table("result_reviews"),)
    tasks = (REVIEW,)

    def find_text(self, scan: Scan, after: int | None) -> tuple[Selection, int | None]:
        """Search the memories too, since a phrase copied from one may be spelt differently in its message's JSON."""
        rows = scan.rows(_NEXT_TEXTS, after=after or 0)
        holding = [row["id"] for row in rows if scan.target.selector.finds([row["content"]])]
        messages = {row["message_id"] for row in scan.rows(_MESSAGES_IN_SCOPE, ids=holding)}
        return Selection(messages=scan.with_repeats(messages)), rows[-1]["number"] if len(rows) == _SCAN_ROWS else None

    def erase(self, erasure: Erasure) -> None:
        leaving = erasure.selection.all_messages
        own = {owner.memory_id for owner in corrections.results_in(erasure.conn, erasure.actor, leaving)}
        store.erase(erasure, own | {row["id"] for row in erasure.rows(_OF_CALLS, leaving)})

    def merge_steps(self) -> dict[str, MergeStep]:
        return {"result_reviews": _pass_review_on}

    def after_restoring(self, restorer: Restorer) -> None:
        remember(restorer.conn, restorer.actor, restorer.events_to_index)
