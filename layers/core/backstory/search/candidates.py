"""A search's second round trip: the passages worth scoring, found by keyword and by vector."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np
import psycopg
from numpy.typing import NDArray
from pgvector import HalfVector
from psycopg.rows import tuple_row

from backstory.db.batches import array_text
from backstory.db.connection import Connection, Row
from backstory.db.lookups import lookup
from backstory.db.trips import Trips, ask
from backstory.index import vectors
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.memories.models import Narrowing, turn_memory_id
from backstory.providers import builtin
from backstory.providers.embedding import Vector
from backstory.providers.registry import BUILTIN
from backstory.search import candidate_sql, dates
from backstory.search.candidate_sql import Filters, Lane
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Matches
from backstory.search.query import Query

# Up to this many times as many passages as a first pass would keep, comparing every vector is as quick.
EXACT_SCAN_FACTOR = 3
# Among more passages, more have sign bits that are near by chance.
_FEW_PASSAGES, _SPARE_AMONG_FEW, _SPARE_AMONG_MANY = 5000, 10, 250
# Under a filter, this many keyword matches are tried for each that is wanted.
_TRIES_UNDER_A_FILTER = 40

PASSAGE = np.dtype(
    [
        ("address", "i8"),
        ("speaker", "i4"),
        ("traits", "i2"),
        ("length", "i2"),
        ("question_share", "f4"),
        ("similarity", "f8"),
        ("need", "f8"),
        ("occurred_at", "f8"),
        ("memory_id", "V16"),
        ("text_hash", "i4"),
        ("lasting", "f4"),
        ("names_home", "?"),
        # These three are of facts. `heir` is the id of the one that stands in its place, or zeros.
        ("is_wrong", "?"),
        ("has_ended", "?"),
        ("heir", "V16"),
    ]
)

_HAS_OTHER_SOURCE = f"""
(m.kind <> 'fact' OR EXISTS (SELECT FROM {lookup("memory_sources", "memory_id = m.id")} AS s
                             WHERE s.message_id <> ALL(%(excluded)b::uuid[])))
"""
_MAX_ROOM_FOR_EXCLUDED = 200


@dataclass(frozen=True)
class Wanted:
    limit: int
    narrowing: Narrowing = field(default_factory=lambda: Narrowing.model_validate({}))
    as_of: datetime | None = None
    without_message_ids: Sequence[UUID] = ()
    """Messages that the asker has before them."""


class Candidates:
    def __init__(self, index: IndexTotals, passages: NDArray[np.void]) -> None:
        self._index, self.passages = index, passages

    def __len__(self) -> int:
        return len(self.passages)

    @cached_property
    def memory_ids(self) -> list[bytes]:
        return list(self.passages["memory_id"].tolist())

    def load(self, query: str, positions: Sequence[int]) -> Trips[dict[int, Row]]:
        """The rows of a query on `CHOSEN_PASSAGES`, by position and in order, but for any erased meanwhile."""
        addresses = self.passages["address"][list(positions)].tolist()
        values = self._index.parameters | {"addresses": array_text(addresses)}
        found = {row["address"]: row for row in (yield from ask(query, values))} if addresses else {}
        rows = {position: found.get(address) for position, address in zip(positions, addresses, strict=True)}
        # An address is free again once its passage is erased.
        return {p: row for p, row in rows.items() if row and row["id"].bytes == self.memory_ids[p]}


def fetch(
    index: IndexTotals,
    query: Query,
    intent: Intent,
    matches: tuple[Matches, Matches | None],
    vector: "Vector | None",
    wanted: Wanted,
) -> Trips[tuple[Candidates, Candidates]]:
    """What was said, and facts. `matches` has the keywords of each."""
    said_matches, fact_matches = matches
    # In steps, so that few statements need preparing.
    room_for_excluded = math.ceil(len(wanted.without_message_ids) / 25) * 25
    count = 30 + 2 * wanted.limit + min(room_for_excluded, _MAX_ROOM_FOR_EXCLUDED)
    filters, values = _filters(wanted, index)
    tries = _TRIES_UNDER_A_FILTER if filters else 1
    lanes = [Lane("promising", f"traits & {Trait.FACT} = 0", count, _first_pass(count, index.passages))]
    values["promising"] = array_text(said_matches.promising(query.speakers, tries * count))
    afterwards = ""
    if fact_matches:
        count = 20 + wanted.limit
        lanes.append(Lane("facts", f"traits & {Trait.FACT} > 0", count, _first_pass(count, index.fact_passages)))
        values["facts"] = array_text(fact_matches.promising((), tries * count))
        # A fact's successor is a candidate without having passed the filters.
        afterwards = filters.of_one if filters else "true"
        if wanted.without_message_ids:
            afterwards += f" AND {_HAS_OTHER_SOURCE}"
    shape = candidate_sql.Shape(
        limit=wanted.limit,
        lanes=tuple(lanes),
        filters=filters,
        conditions=afterwards,
        dimensions=0 if vector is None else len(vector),
        favours_users=intent.assistant < 0.5,
        favours_lasting=intent.wants_help + intent.about_me > 0.3,
        names_speakers=bool(query.speakers),
        names_periods=bool(query.periods),
        follows_facts=fact_matches is not None,
        in_the_past=wanted.as_of is not None,
    )
    values |= index.parameters | {
        "vector": None if vector is None else HalfVector(vector),
        "need": None if vector is None else HalfVector(builtin.need_of(vector) if index.model == BUILTIN else vector),
        "speakers": array_text(query.speakers),
        "periods": array_text(f"[{start},{stop + dates.TOLD_WITHIN})" for start, stop in query.periods),
        "as_of": wanted.as_of,
        "excluded": list(wanted.without_message_ids),
        "shown_turns": list(map(turn_memory_id, wanted.without_message_ids)),
    }
    passages = np.array((yield from ask(candidate_sql.statement(shape), values, _cursor)), PASSAGE)
    is_fact = passages["traits"] & Trait.FACT > 0
    return Candidates(index, passages[~is_fact]), Candidates(index, passages[is_fact])


def _filters(wanted: Wanted, index: IndexTotals) -> tuple[Filters | None, Row]:
    """With their parameters. While erased memories are still in the index, to exist is a filter too."""
    of_all, values = reading.conditions(wanted.narrowing)
    of_one, _ = reading.conditions(wanted.narrowing, for_a_few=True)
    if index.hides_results:
        of_all, of_one = ([*each, f"NOT {reading.IS_RESULT}"] for each in (of_all, of_one))
    if not (of_all or wanted.as_of or index.has_orphans):
        return None, values
    last = reading.HAD_BEGUN if wanted.as_of else "true"
    return Filters(" AND ".join([*of_all, last]), " AND ".join([*of_one, last])), values


def _first_pass(count: int, passages: int) -> int | None:
    kept = 3 * count + (_SPARE_AMONG_FEW if passages <= _FEW_PASSAGES else _SPARE_AMONG_MANY)
    return kept if passages > EXACT_SCAN_FACTOR * kept else None


def _cursor(conn: Connection) -> psycopg.Cursor[Any]:
    """Its rows are tuples, which numpy takes as they are."""
    cursor: psycopg.Cursor[Any] = vectors.cursor(conn)
    cursor.row_factory = tuple_row
    return cursor
