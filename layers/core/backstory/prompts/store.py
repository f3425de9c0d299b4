"""Reading and recording prompts."""

from collections.abc import Sequence
from dataclasses import fields

from psycopg.types.json import Json

from backstory.base import exact_json
from backstory.base.scope import Scope
from backstory.db.connection import Row
from backstory.db.trips import Trips, ask, both, each
from backstory.history import sessions
from backstory.history.models import Session
from backstory.namespaces.actors import Actor
from backstory.prompts.models import Layout, Line, Record

_COLUMNS = ("actor_key", "memory_id", "entry_key", "session_key", "source_seq", "is_inserted")
_IN_BODY = [field.name for field in fields(Line) if field.name not in (*_COLUMNS, "through_seq")]

# Several records are read, since the newest may be unanswered, and the one before it undone.
_LATEST = f"""
SELECT p.* FROM (SELECT key FROM {sessions.BY_NAME}) AS s, LATERAL (
    SELECT * FROM backstory.prompts WHERE session_key = s.key AND through_seq <= %(through)s
    ORDER BY through_seq DESC LIMIT %(limit)s) AS p
"""
_THEIR_LINES = f"""
WITH latest AS ({_LATEST})
SELECT p.through_seq, l.body, {", ".join(f"l.{name}" for name in _COLUMNS)}
FROM backstory.prompts p, LATERAL (SELECT * FROM backstory.prompt_lines WHERE prompt_key = p.key OFFSET 0) AS l
WHERE p.session_key = (SELECT session_key FROM latest LIMIT 1)
  AND p.through_seq BETWEEN (SELECT min(lines_from_seq) FROM latest) AND %(through)s
  AND (l.is_inserted OR p.through_seq = ANY(ARRAY(SELECT (layout ->> 'asked_at')::integer FROM latest)))
ORDER BY p.through_seq, l.position
"""

_LOCK = "SELECT FROM backstory.actors WHERE key = %(actor)s FOR NO KEY UPDATE"

# SQL for whether the session and the quoted actors are as they were read. An actor that is skipped as locked is
# withdrawing text just now, and the locks taken here keep the others from starting to.
_UNCHANGED = """
(SELECT count(*) FROM (
     SELECT FROM backstory.actors a JOIN unnest(%(sources)s::bigint[], %(withdrawals)s::bigint[]) AS seen (key, count)
                                    ON a.key = seen.key AND a.withdrawals = seen.count
     WHERE a.actor_id IS NOT NULL AND NOT a.erasing FOR KEY SHARE OF a SKIP LOCKED) AS quiet
) = cardinality(%(sources)s::bigint[])
AND EXISTS (SELECT FROM backstory.sessions WHERE key = %(session)s AND last_seq = %(last_seq)s
                                             AND rewrites = %(rewrites)s)
"""
_HOLD_SOURCES = f"SELECT {_UNCHANGED}"
_REPLACE = f"""
DELETE FROM backstory.prompts WHERE session_key = %(session)s AND through_seq >= %(through_seq)s AND {_UNCHANGED}
RETURNING key
"""
_RECORD = f"""
WITH prompt AS (
    INSERT INTO backstory.prompts
        (actor_key, session_key, through_seq, epoch, lines_from_seq, settings, layout, recent_tokens, digest,
         block_count)
    SELECT %(actor)s, %(session)s, %(through_seq)s, %(epoch)s, %(lines_from_seq)s, %(settings)s, %(layout)s,
           %(recent_tokens)s, %(digest)s, %(block_count)s
    WHERE {_UNCHANGED}
    ON CONFLICT DO NOTHING
    RETURNING key
), lines AS (
    INSERT INTO backstory.prompt_lines (prompt_key, position, body, {", ".join(_COLUMNS)})
    SELECT prompt.key, position, body::json, {", ".join(_COLUMNS)}
    FROM prompt, unnest(%(body)b::text[], %(actor_key)s::bigint[], %(memory_id)s::uuid[], %(entry_key)s::text[],
                        %(session_key)s::bigint[], %(source_seq)s::integer[], %(is_inserted)s::boolean[])
                 WITH ORDINALITY AS line (body, {", ".join(_COLUMNS)}, position)
)
SELECT FROM prompt
"""


def latest(scope: Scope, session_id: str, through: int, limit: int) -> Trips[tuple[list[Record], list[Line]]]:
    """The newest records, newest first, and their lines. Send this with a query that finds the actor."""
    values = sessions.names_of(scope, session_id) | {"through": through, "limit": limit}
    records, lines = yield from both(ask(_LATEST, values), ask(_THEIR_LINES, values))
    return list(map(_record, records)), list(map(_line, lines))


def record(
    actor: Actor, included: Sequence[Actor], session: Session, made: Record, lines: list[Line], replaces: bool
) -> Trips[bool]:
    """Record a prompt. `replaces` says that the session has a record of the same messages, or of later ones.

    False, with nothing written, if the session or its records have changed, or a source has withdrawn text.
    """
    quoted = {line.actor_key for line in lines}
    sources = [actor, *(other for other in included if other.key in quoted)]
    layout = made.layout
    values = vars(made) | {name: [getattr(line, name) for line in lines] for name in _COLUMNS}
    values |= {
        "actor": actor.key,
        "sources": [source.key for source in sources],
        "withdrawals": [source.withdrawals for source in sources],
        "session": session.key,
        "last_seq": session.last_seq,
        "rewrites": session.rewrites,
        "lines_from_seq": min(layout.opened_at, layout.recalled_from, layout.asked_at or layout.opened_at),
        "settings": Json(made.settings),
        "layout": Json(layout.model_dump(exclude_defaults=True)),
        "body": list(map(_body, lines)),
    }
    # These are separate statements, so that each sees what was committed while the one before waited for locks.
    needed = {_LOCK: True, _HOLD_SOURCES: len(sources) > 1, _REPLACE: replaces, _RECORD: True}
    *_, written = yield from each(ask(sql, values) for sql in needed if needed[sql])
    return bool(written)


def _body(line: Line) -> str:
    """A line as JSON without its empty fields, since every later prompt of the epoch reads it."""
    given = {name: value for name in _IN_BODY if (value := getattr(line, name)) is not None or name == "value"}
    return exact_json.dumps(given).decode()


def _record(row: Row) -> Record:
    row["layout"] = Layout(**row["layout"])
    return Record(**{field.name: row[field.name] for field in fields(Record)})


def _line(row: Row) -> Line:
    return Line(**row.pop("body"), **row)
