"""Reads a namespace or an actor out as records, a page at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from backstory.base.errors import BadInputError, ConflictError
from backstory.base.fields import Time
from backstory.base.paging import BAD_CURSOR, BigInt, check_position, decode_cursor, encode_cursor, take_page
from backstory.base.scope import Access, NamespaceScope
from backstory.db.connection import Connection, one, transaction
from backstory.kinds.exporting import Exporter, Section
from backstory.kinds.kind import Kind
from backstory.kinds.records import Record
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.namespaces.models import Namespace
from backstory.portability.models import ExportRequest, sections_of

# A page must fit a request's 4 MiB even if a client escapes all but ASCII, and puts a space after every comma.
_PAGE_BYTES = 2_500_000
_ACTORS_PER_PAGE = 100

_ACTORS = f"""
SELECT {actors.COLUMNS}, coalesce((SELECT max(number) FROM backstory.events WHERE actor_key = a.key), 0) AS horizon
FROM backstory.actors a
WHERE namespace_key = %(namespace)s AND key >= %(from)s AND actor_id IS NOT NULL
  AND (%(actor_id)s::text IS NULL OR actor_id = %(actor_id)s)
ORDER BY key
LIMIT {_ACTORS_PER_PAGE + 1}
"""

# `since` lies well in the past, to cover a merge that is still uncommitted as the export begins.
_BEGINNING = """
SELECT now() - interval '1 hour' AS since,
       (SELECT coalesce(max(key), 0) FROM backstory.actors WHERE namespace_key = %s) AS last_actor
"""

# Counts the merges that have moved data across the cursor. An actor that is newer than the export may be left out,
# unless it has taken in another.
_CROSSINGS = """
SELECT count(*) FROM backstory.merge_log m
WHERE namespace_key = %(namespace)s AND merged_at > %(since)s
  AND (%(actor)s IN (source_key, into_key)
       OR %(is_whole)s AND (source_key < %(actor)s) <> (into_key < %(actor)s)
          AND (source_key < %(actor)s OR source_key <= %(last_actor)s OR source_key IN (
              SELECT into_key FROM backstory.merge_log WHERE namespace_key = %(namespace)s AND merged_at > %(since)s)))
"""


class MergeCheck(NamedTuple):
    """What an export needs to notice a merge between two of its pages."""

    since: Time
    last_actor: BigInt
    crossings: BigInt = 0


class Position(NamedTuple):
    """A place in an export: just after a record or, with only `actor`, before that actor's first."""

    actor: BigInt = 0
    horizon: BigInt | None = None
    section: str | None = None
    after: Any = None
    merge_check: MergeCheck | None = None


def export(scope: NamespaceScope, request: ExportRequest, kinds: Sequence[Kind]) -> tuple[list[Record], str | None]:
    """A page of records, and the cursor of the next page."""
    if scope.actor_id is None:
        scope.caller.require(Access.ADMIN, "export without an actor_id")
    start: Position = decode_cursor(request.cursor, Position) or Position()
    with transaction() as conn:
        conn.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        namespace = namespaces.reach(conn, scope)
        check = start.merge_check or MergeCheck(**one(conn.execute(_BEGINNING, [namespace.key])))

        def crossings(at: Position) -> int:
            values = {"namespace": namespace.key, "actor": at.actor, "is_whole": scope.actor_id is None}
            return int(one(conn.execute(_CROSSINGS, check._asdict() | values))["count"])

        if start.merge_check and crossings(start) != check.crossings:
            raise ConflictError(
                "cursor: actors were merged during this export, so it would miss or repeat their data; start it again"
            )
        records, end = _page(conn, namespace, scope.actor_id, start, request.limit, sections_of(kinds))
        cursor = end and encode_cursor(end._replace(merge_check=check._replace(crossings=crossings(end))))
    return records, cursor


def _page(
    conn: Connection, namespace: Namespace, actor_id: str | None, start: Position, limit: int, sections: list[Section]
) -> tuple[list[Record], Position | None]:
    values = {"namespace": namespace.key, "from": start.actor, "actor_id": actor_id}
    found = conn.execute(_ACTORS, values).fetchall()

    def entries() -> Iterator[tuple[Position, Record]]:
        for row in found[:_ACTORS_PER_PAGE]:
            at = start if start.actor == row["actor_key"] else Position()
            horizon = row["horizon"] if at.horizon is None else at.horizon
            yield from _entries(Exporter(actors.from_row(row, namespace), horizon, limit), sections, at)

    page, has_more = take_page(entries(), limit, lambda entry: None, _PAGE_BYTES)
    next_actor = Position(found[-1]["actor_key"]) if len(found) > _ACTORS_PER_PAGE else None
    return [record for _, record in page], page[-1][0] if has_more else next_actor


def _entries(exporter: Exporter, sections: list[Section], start: Position) -> Iterator[tuple[Position, Record]]:
    names = [section.name for section in sections]
    if start.section is not None and start.section not in names:
        raise BadInputError(BAD_CURSOR)
    for section in sections[names.index(start.section or names[0]) :]:
        after = check_position(start.after, section.position) if section.name == start.section else None
        for position, record in section.read(exporter, after):
            yield Position(exporter.actor.key, exporter.horizon, section.name, position), record
