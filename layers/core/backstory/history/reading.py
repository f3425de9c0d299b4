"""Reading messages. A list stops early once it holds more than a response can."""

from collections.abc import Collection, Iterator, Sequence
from uuid import UUID

from backstory.base.paging import MAX_PAGE_BYTES
from backstory.db.batches import STREAMED_ROWS, up_to_size
from backstory.db.connection import Connection, Row
from backstory.db.lookups import by_ids, lookup
from backstory.history.models import Message, MessageItem, Session


def with_stubs(through_seq: str) -> str:
    """SQL for a message's columns. Up to that seq, a large tool result is read as its stub."""
    is_stub = f"(seq <= {through_seq} AND stub IS NOT NULL)"
    return f"""
    id, seq, role, occurred_at, utc_offset, erased, chars, salience, sentence_salience, remember,
    {is_stub} AS is_stub,
    CASE WHEN {is_stub} THEN stub ELSE body END AS body,
    CASE WHEN {is_stub} THEN octet_length(stub::text) ELSE size_bytes END AS size_bytes
    """


_IN_RANGE = f"""
SELECT {with_stubs("%(stubs_through)s")} FROM backstory.messages
WHERE session_key = %(session)s AND seq > %(after)s AND seq <= %(through)s
"""
_OLDEST_FIRST = up_to_size(f"{_IN_RANGE} ORDER BY seq LIMIT %(limit)s", "seq", MAX_PAGE_BYTES)
_NEWEST_FIRST = up_to_size(f"{_IN_RANGE} ORDER BY seq DESC LIMIT %(limit)s", "seq DESC", MAX_PAGE_BYTES)
_QUESTIONS = up_to_size(f"{_IN_RANGE} AND role = 'user' ORDER BY seq DESC LIMIT %(limit)s", "seq DESC", MAX_PAGE_BYTES)
_AT = f"""
SELECT {with_stubs("seq")} FROM backstory.messages
WHERE session_key = %s AND seq = ANY(%s::integer[]) ORDER BY seq
"""

_SALIENT = up_to_size(
    f"""
    SELECT DISTINCT ON (seq) ends.* FROM generate_series(1, 3) level, LATERAL (
        ({_IN_RANGE} AND salience > 0 AND salience = level ORDER BY seq LIMIT %(limit)s)
        UNION ALL
        ({_IN_RANGE} AND salience > 0 AND salience = level ORDER BY seq DESC LIMIT %(limit)s)
    ) ends
    """,
    "salience DESC, seq",
    MAX_PAGE_BYTES,
)

_UNREMEMBERED = "SELECT FROM backstory.messages WHERE session_key = %s AND NOT remember LIMIT 1"
_NUMBERS = f"SELECT DISTINCT number, id FROM {by_ids('messages')} AS m ORDER BY number"
_BODIES = f"SELECT id, body FROM {by_ids('messages')} AS m WHERE NOT erased"

_ITEMS = up_to_size(
    f"""
    SELECT m.*, position, (SELECT session_id FROM backstory.sessions WHERE key = m.session_key)
    FROM unnest(%(ids)b::uuid[]) WITH ORDINALITY AS asked (asked_id, position),
         {lookup("messages", "id = asked_id")} AS m
    """,
    "position",
    MAX_PAGE_BYTES,
)


def in_range(
    conn: Connection, session: Session, after: int, through: int, limit: int, *, newest_first: bool, stubs_through: int
) -> list[Message]:
    query = _NEWEST_FIRST if newest_first else _OLDEST_FIRST
    return _messages(conn, query, session, after, through, limit, stubs_through)


def questions(conn: Connection, session: Session, through: int, limit: int) -> list[Message]:
    return _messages(conn, _QUESTIONS, session, session.cleared_through_seq, through, limit)


def at(conn: Connection, session: Session, seqs: Sequence[int]) -> list[Message]:
    return [message_of(row, session.session_id) for row in conn.execute(_AT, [session.key, list(seqs)])]


def salient(conn: Connection, session: Session, after: int, through: int, each: int) -> list[Message]:
    return _messages(conn, _SALIENT, session, after, through, each)


def has_unremembered(conn: Connection, session: Session) -> bool:
    return bool(conn.execute(_UNREMEMBERED, [session.key]).rowcount)


def numbers(conn: Connection, actor_key: int, ids: Sequence[UUID]) -> list[tuple[int, UUID]]:
    return [(row["number"], row["id"]) for row in conn.execute(_NUMBERS, {"actor": actor_key, "ids": list(ids)})]


def items(conn: Connection, actor_key: int, ids: Sequence[UUID]) -> list[MessageItem]:
    return [_item(row, row["session_id"]) for row in conn.execute(_ITEMS, {"actor": actor_key, "ids": list(ids)})]


def bodies(conn: Connection, actor_key: int, ids: Collection[UUID]) -> Iterator[Row]:
    """The `id` and `body` of those that are not erased."""
    if ids:
        yield from conn.cursor().stream(_BODIES, {"actor": actor_key, "ids": list(ids)}, size=STREAMED_ROWS)


def _messages(
    conn: Connection, query: str, session: Session, after: int, through: int, limit: int, stubs_through: int = 0
) -> list[Message]:
    span = {"after": after, "through": through, "limit": limit, "stubs_through": stubs_through}
    rows = conn.execute(query, span | {"session": session.key})
    return [message_of(row, session.session_id) for row in rows]


def message_of(row: Row, session_id: str) -> Message:
    measures = row["seq"], row["chars"], row["size_bytes"], row["utc_offset"]
    return Message(_item(row, session_id), *measures, row["sentence_salience"] or (), row["is_stub"])


def _item(row: Row, session_id: str | None) -> MessageItem:
    return MessageItem(
        message_id=row["id"],
        session_id=session_id,
        seq=row["seq"],
        occurred_at=row["occurred_at"],
        erased=row["erased"],
        remember=row["remember"],
        message=row["body"],
    )
