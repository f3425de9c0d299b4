"""Prefetches the messages that a session's next prompt is likely to show, in the call's first round trip."""

from collections import defaultdict
from dataclasses import dataclass

from backstory.base.paging import MAX_PAGE_BYTES
from backstory.base.scope import Scope
from backstory.db.trips import Trips, ask
from backstory.history import sessions
from backstory.history.models import Message
from backstory.history.reading import message_of, with_stubs

INSTRUCTION_TURNS = 4
# Generous bounds for the prefetch: few messages cost fewer tokens, and few tokens take more bytes.
_TOKENS_PER_MESSAGE, _BYTES_PER_TOKEN = 8, 16
_MIN_MESSAGES, _MAX_MESSAGES = 32, 4096

_MESSAGES = f"""
SELECT {with_stubs("(SELECT stubs_through FROM layout)")} FROM backstory.messages
WHERE session_key = (SELECT key FROM session)
"""

# The layout is that of the last prompt before the newest message, which the next prompt goes on from.
_WINDOW = f"""
WITH session AS (SELECT key, cleared_through_seq, last_seq, revision FROM {sessions.BY_NAME}),
layout AS (
    SELECT greatest((layout ->> 'cut')::integer, cleared_through_seq) AS cut, layout -> 'kept' AS kept,
           coalesce((layout ->> 'stubs_through')::integer, 0) AS stubs_through
    FROM session LEFT JOIN LATERAL (
        SELECT layout FROM backstory.prompts
        WHERE session_key = session.key AND through_seq > cleared_through_seq
          AND through_seq < (SELECT max(seq) FROM backstory.messages WHERE session_key = session.key)
        ORDER BY through_seq DESC LIMIT 1) AS last ON true
),
listed AS ({_MESSAGES} AND seq > (SELECT cut FROM layout) ORDER BY seq DESC LIMIT %(limit)s)
SELECT found.*, key, last_seq, revision, cut, stubs_through
FROM session, layout, (
    SELECT 'newest' AS part, *
    FROM (SELECT *, sum(size_bytes) OVER (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING) - size_bytes AS size_before
          FROM listed) AS sized
    WHERE size_before <= %(bytes)s
    UNION ALL
    SELECT 'kept', *, 0
    FROM ({_MESSAGES} AND seq = ANY(ARRAY(SELECT json_array_elements_text(kept)::integer FROM layout))) AS kept
    UNION ALL
    SELECT 'opening', *, 0 FROM ({_MESSAGES} AND seq > (SELECT cleared_through_seq FROM session)
                                 ORDER BY seq LIMIT {INSTRUCTION_TURNS}) AS opening
    WHERE role IN ('system', 'developer') AND NOT EXISTS (
        SELECT FROM backstory.messages
        WHERE session_key = (SELECT key FROM session) AND seq > (SELECT cleared_through_seq FROM session)
          AND seq < opening.seq AND coalesce(role, '') NOT IN ('system', 'developer'))) AS found
ORDER BY seq
"""


@dataclass(frozen=True)
class Window:
    """The prefetched messages. Each list is oldest first."""

    state: tuple[int, int, int] | None
    """The session's key, last seq and revision when this was read."""
    newest: list[Message]
    after_seq: int
    """`newest` has every message after this seq."""
    stubs_through: int
    kept: list[Message]
    instructions: list[Message]
    """The system turns that open the session."""


def read(scope: Scope, session_id: str, tokens: int) -> Trips[Window]:
    """Prefetch for a budget of tokens. This checks no scope, so send it with a query that finds the actor."""
    limit = min(_MIN_MESSAGES + tokens // _TOKENS_PER_MESSAGE, _MAX_MESSAGES)
    sizes = {"limit": limit, "bytes": min(tokens * _BYTES_PER_TOKEN, MAX_PAGE_BYTES)}
    rows = yield from ask(_WINDOW, sessions.names_of(scope, session_id) | sizes)
    if not rows:
        return Window(None, [], 0, 0, [], [])
    parts = defaultdict(list)
    for row in rows:
        parts[row["part"]].append(message_of(row, session_id))
    row, newest = rows[0], parts["newest"]
    is_whole = len(newest) < limit and sum(message.size_bytes for message in newest) <= sizes["bytes"]
    after_seq = row["cut"] if is_whole else newest[0].seq - 1
    state = row["key"], row["last_seq"], row["revision"]
    return Window(state, newest, after_seq, row["stubs_through"], parts["kept"], parts["opening"])
