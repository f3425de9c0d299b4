"""Reads a namespace or an actor out as records, a page at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from backstory.base.errors import BadInputError
from backstory.base.paging import BAD_CURSOR, BigInt, check_position, decode_cursor, encode_cursor, take_page
from backstory.base.scope import Access, NamespaceScope
from backstory.db.connection import connection
from backstory.kinds.exporting import Exporter, Section
from backstory.kinds.kind import Kind
from backstory.kinds.records import Record
from backstory.namespaces import actors
from backstory.namespaces import store as namespaces
from backstory.portability.models import ExportRequest, sections_of

# A client may escape every character outside ASCII, and put a space after every comma. It must still fit 4 MiB.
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


class Position(NamedTuple):
    """Just after a record, or with only `actor`, before that actor's first."""

    actor: BigInt = 0
    horizon: BigInt | None = None
    section: str | None = None
    after: Any = None


def export(scope: NamespaceScope, request: ExportRequest, kinds: Sequence[Kind]) -> tuple[list[Record], str | None]:
    """A page, and the cursor of the next."""
    if scope.actor_id is None:
        scope.caller.require(Access.ADMIN, "export without an actor_id")
    namespace = namespaces.reach(connection(), scope)
    start: Position = decode_cursor(request.cursor, Position) or Position()
    values = {"namespace": namespace.key, "from": start.actor, "actor_id": scope.actor_id}
    found = connection().execute(_ACTORS, values).fetchall()

    def entries() -> Iterator[tuple[Position, Record]]:
        for row in found[:_ACTORS_PER_PAGE]:
            at = start if start.actor == row["actor_key"] else Position()
            horizon = row["horizon"] if at.horizon is None else at.horizon
            yield from _entries(
                Exporter(actors.from_row(row, namespace), horizon, request.limit), sections_of(kinds), at
            )

    page, cursor = take_page(entries(), request.limit, lambda entry: entry[0], _PAGE_BYTES)
    if cursor is None and len(found) > _ACTORS_PER_PAGE:
        cursor = encode_cursor(Position(found[-1]["actor_key"]))
    return [record for _, record in page], cursor


def _entries(exporter: Exporter, sections: list[Section], start: Position) -> Iterator[tuple[Position, Record]]:
    names = [section.name for section in sections]
    if start.section is not None and start.section not in names:
        raise BadInputError(BAD_CURSOR)
    for section in sections[names.index(start.section or names[0]) :]:
        after = check_position(start.after, section.position) if section.name == start.section else None
        for position, record in section.read(exporter, after):
            yield Position(exporter.actor.key, exporter.horizon, section.name, position), record
