"""A search's second round trip: the passages worth scoring, found by keyword and by vector."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from backstory.db.batches import array_text
from backstory.db.connection import Row
from backstory.db.lookups import lookup
from backstory.db.trips import Trips, ask
from backstory.index import vectors
from backstory.index.traits import Trait
from backstory.memories import reading
from backstory.memories.models import Narrowing, turn_memory_id
from backstory.providers.embedding import Vector
from backstory.search import candidate_sql, dates
from backstory.search.candidate_sql import Lane
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Matches
from backstory.search.query import Query

# Up to this many passages, comparing every vector is as quick as a first pass over their sign bits.
EXACT_SCAN_LIMIT = 1500

PASSAGE = np.dtype(
    [
        ("address", "i8"),
        ("speaker", "i4"),
        ("traits", "i2"),
        ("length", "i2"),
        ("question_share", "f4"),
        ("similarity", "f8"),
        ("occurred_at", "f8"),
        ("memory_id", "V16"),
        ("text_hash", "i4"),
        ("lasting", "f4"),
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
    """`passages` has what scoring needs of every row."""

    def __init__(self, index: IndexTotals, rows: list[Row]) -> None:
        self._index, self.rows = index, rows
        scored = [tuple(islice(row.values(), len(PASSAGE.descr))) for row in rows]
        self.passages: NDArray[np.void] = np.array(scored, PASSAGE)

    def load(self, query: str, positions: Sequence[int]) -> Trips[dict[int, Row]]:
        """The rows of a query on `CHOSEN_PASSAGES`, by position and in order, but for any erased meanwhile."""
        addresses = self.passages["address"][list(positions)].tolist()
        values = self._index.parameters | {"addresses": array_text(addresses)}
        found = {row["address"]: row for row in (yield from ask(query, values))} if addresses else {}
        rows = {position: found.get(address) for position, address in zip(positions, addresses, strict=True)}
        # An address is free again once its passage is erased.
        return {p: row for p, row in rows.items() if row and row["id"].bytes == self.rows[p]["memory_id"]}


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
    conditions, values = reading.conditions(wanted.narrowing)
    if wanted.as_of:
        conditions.append(reading.HAD_BEGUN)
    narrowing = " AND ".join(conditions) or ("true" if index.has_orphans else "")
    lanes = [Lane("promising", f"traits & {Trait.FACT} = 0", count, index.passages > EXACT_SCAN_LIMIT)]
    values["promising"] = array_text(said_matches.promising(query.speakers, index.passages if narrowing else count))
    if fact_matches:
        count = 20 + wanted.limit
        lanes.append(Lane("facts", f"traits & {Trait.FACT} > 0", count, index.fact_passages > EXACT_SCAN_LIMIT))
        values["facts"] = array_text(fact_matches.promising((), index.fact_passages if narrowing else count))
        conditions.append(_HAS_OTHER_SOURCE if wanted.without_message_ids else "true")
    shape = candidate_sql.Shape(
        limit=wanted.limit,
        lanes=tuple(lanes),
        narrowing=narrowing,
        conditions=" AND ".join(conditions) or narrowing,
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
        "speakers": array_text(query.speakers),
        "periods": array_text(f"[{start},{stop + dates.TOLD_WITHIN})" for start, stop in query.periods),
        "as_of": wanted.as_of,
        "excluded": list(wanted.without_message_ids),
        "shown_turns": list(map(turn_memory_id, wanted.without_message_ids)),
    }
    rows = yield from ask(candidate_sql.statement(shape), values, vectors.cursor)
    said = [row for row in rows if not row["traits"] & Trait.FACT]
    facts = [row for row in rows if row["traits"] & Trait.FACT] if fact_matches else []
    return Candidates(index, said), Candidates(index, facts)
