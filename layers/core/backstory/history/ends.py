"""The messages that a prompt is likely to need of a session, in one statement and without knowing the session's key."""

from collections import defaultdict
from dataclasses import dataclass

from backstory.base.paging import MAX_PAGE_BYTES
from backstory.base.scope import Scope
from backstory.db.trips import Trips, ask
from backstory.history import sessions
from backstory.history.models import Message
from backstory.history.reading import MESSAGE_COLUMNS, message_of

OPENING = 6
SALIENT_FROM_EACH_END = 24
# A summary without a model quotes the dozen messages before its cut.
_BEYOND_THE_SIZE = 14
# A session with messages larger than this is read piece by piece, when it comes to that.
_LARGEST_OLDER_BYTES = 30_000

_HISTORY = f"""
SELECT {MESSAGE_COLUMNS} FROM backstory.messages
WHERE session_key = (SELECT key FROM session) AND seq > (SELECT cleared_through_seq FROM session)
"""
_OLDER = f"{_HISTORY} AND seq < (SELECT min(seq) FROM newest)"

_ENDS = f"""
WITH session AS (SELECT key, cleared_through_seq, last_seq, revision FROM {sessions.BY_NAME}),
newest AS (
    SELECT {MESSAGE_COLUMNS} FROM (
        SELECT *, sum(size_bytes) OVER (latest ROWS UNBOUNDED PRECEDING) - size_bytes AS size_before,
               sum(size_bytes) OVER (latest ROWS BETWEEN UNBOUNDED PRECEDING AND {_BEYOND_THE_SIZE} PRECEDING) AS size
        FROM ({_HISTORY} ORDER BY seq DESC LIMIT %(limit)s) AS listed
        WINDOW latest AS (ORDER BY seq DESC)) AS sized
    WHERE coalesce(size, 0) <= %(bytes)s AND size_before <= {MAX_PAGE_BYTES}
),
older AS (
    (SELECT 'opening' AS part, * FROM ({_OLDER} ORDER BY seq LIMIT {OPENING}) AS opening)
    UNION ALL
    SELECT DISTINCT ON (seq) 'salient', ends.* FROM generate_series(1, 3) AS level, LATERAL (
        ({_OLDER} AND salience > 0 AND salience = level ORDER BY seq LIMIT {SALIENT_FROM_EACH_END})
        UNION ALL
        ({_OLDER} AND salience > 0 AND salience = level ORDER BY seq DESC LIMIT {SALIENT_FROM_EACH_END})) AS ends
    WHERE NOT EXISTS (SELECT FROM backstory.compactions WHERE session_key = (SELECT key FROM session)
                                                          AND after_seq = (SELECT cleared_through_seq FROM session))
)
SELECT found.*, key, last_seq, revision FROM session, (
    SELECT 'newest' AS part, * FROM newest
    UNION ALL
    SELECT * FROM older WHERE (SELECT max(size_bytes) FROM older) <= {_LARGEST_OLDER_BYTES}) AS found
ORDER BY seq
"""


@dataclass(frozen=True)
class Ends:
    """Each list is oldest first."""

    state: tuple[int, int, int] | None
    """The session's key, last seq and revision when this was read."""
    newest: list[Message]
    opening: list[Message]
    salient: list[Message]
    """These two are from before `newest`. A session that has a stored summary seldom needs this, and gets none."""


def read(scope: Scope, session_id: str, limit: int, size_bytes: int) -> Trips[Ends]:
    """Send it together with something that finds the actor."""
    rows = yield from ask(_ENDS, sessions.names_of(scope, session_id) | {"limit": limit, "bytes": size_bytes})
    parts = defaultdict(list)
    for row in rows:
        parts[row["part"]].append(message_of(row, session_id))
    state = (rows[0]["key"], rows[0]["last_seq"], rows[0]["revision"]) if rows else None
    return Ends(state, parts["newest"], parts["opening"], parts["salient"])
