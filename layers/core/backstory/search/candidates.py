"""A search's second round trip: the passages worth scoring, found by keyword and by vector."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from uuid import UUID

from pgvector import HalfVector

from backstory.db.batches import array_text
from backstory.db.connection import Row
from backstory.db.lookups import lookup
from backstory.db.sql_files import named_statements
from backstory.db.trips import Trips, ask, at_once, both
from backstory.index import vectors
from backstory.index.layout import passage_bits
from backstory.index.traits import Group, Trait
from backstory.memories import reading
from backstory.memories.models import Narrowing, turn_memory_id
from backstory.providers import builtin
from backstory.providers.embedding import Vector
from backstory.providers.registry import BUILTIN
from backstory.search import dates
from backstory.search.index_totals import IndexTotals
from backstory.search.intent import Intent
from backstory.search.keywords import Matches
from backstory.search.passage_rows import Passages, packing, unpack
from backstory.search.query import Query

_STATEMENTS = {name: packing(sql) for name, sql in named_statements(Path(__file__).with_name("candidates.sql"))}

# How many passages to take by keyword, and as many by vector. A request for an overview takes more.
DEPTH, _MORE_FOR_OVERVIEW = 90, 160
# How many of the best matches bring their replies and later statements along.
_FOLLOWED = 6
# Each quota costs a pass over the sign bits, which fewer passages than this are not worth.
_LEAST_QUOTA = 5
# Under a filter, this many passages are tried for each that is wanted.
_TRIES_UNDER_A_FILTER = 20

CHOSEN_PASSAGES = f"""
unnest(%(addresses)s::bigint[]) AS chosen,
{lookup("passages", "generation = %(generation)s AND address = chosen")} AS p,
{lookup("memories", "id = p.memory_id")} AS m
"""
"""A FROM item: the passages `p` at the parameter `addresses`, and their memories `m`."""


def is_at_most(column: str, chars: int) -> str:
    """SQL for whether a stored text is about this short. A long text is not read to find out."""
    return f"CASE WHEN pg_column_size({column}) <= {4 * chars} THEN length({column}::text) <= {chars + 2} END"


@dataclass(frozen=True)
class Wanted:
    narrowing: Narrowing = field(default_factory=lambda: Narrowing.model_validate({}))
    limit: int = 0
    as_of: datetime | None = None
    without_message_ids: Sequence[UUID] = ()
    """Messages that the prompt holds already."""


class Candidates:
    def __init__(self, index: IndexTotals, passages: Passages) -> None:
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
    """What was said, and facts. `matches` has the keyword matches of each."""
    said_matches, fact_matches = matches
    # The depth seldom depends on the limit, so that `search` and `context` give a memory the same score.
    depth = max(DEPTH + int(_MORE_FOR_OVERVIEW * intent.overview), 2 * wanted.limit)
    count = depth + min(len(wanted.without_message_ids), _MORE_FOR_OVERVIEW)
    filters, values = _filters(wanted, index)
    is_filtered = filters["passes"] != "true"
    tries = _TRIES_UNDER_A_FILTER if is_filtered else 3
    generated_count = max(int(count * (1 + 2 * intent.assistant) / 3), wanted.limit)
    # Among more passages, more have sign bits that are near by chance.
    widening = min(1.75 + index.passages / 15_000, 6) * (4 if is_filtered else 1)
    need = builtin.need_of(vector) if vector is not None and index.model == BUILTIN else vector
    values |= index.parameters | {
        "vector": None if vector is None else HalfVector(vector),
        "need": None if need is None else HalfVector(need),
        "as_of": wanted.as_of,
    }
    of_said = values | {
        "count": count,
        "generated": Trait.GENERATED,
        "generated_count": generated_count,
        "by_keyword": array_text(said_matches.promising(query.speakers, tries * count)),
        "quotas": json.dumps([] if vector is None else _quotas(query, intent, count, generated_count, widening)),
        "least_variety": 0 if vector is None else max(DEPTH // 2, wanted.limit),
        "followed": _FOLLOWED,
        "bits": passage_bits(index.version),
        "shown_turns": list(map(turn_memory_id, wanted.without_message_ids)),
    }
    reading_facts = at_once(unpack(b""))
    if fact_matches:
        of_facts = values | {
            "count": depth // 2,
            "by_keyword": array_text(fact_matches.promising((), tries * depth // 2)),
            "facts": Group.FACT,
            "shown_messages": list(wanted.without_message_ids),
        }
        reading_facts = _passages("facts", filters, of_facts)
    said, facts = yield from both(_passages("said", filters, of_said), reading_facts)
    return Candidates(index, said), Candidates(index, facts)


def _passages(statement: str, filters: dict[str, str], values: Row) -> Trips[Passages]:
    (row,) = yield from ask(_STATEMENTS[statement].format(**filters), values, vectors.cursor)
    return unpack(row["packed"])


def _quotas(query: Query, intent: Intent, count: int, generated_count: int, widening: float) -> list[Row]:
    """The sorts of passage that get places of their own among the nearest."""
    quotas: list[Row] = [
        {"count": count, "last_group": Group.LASTING},
        {"count": generated_count, "first_group": Group.GENERATED},
    ]
    if (openings := int(count * intent.overview)) >= _LEAST_QUOTA:
        # People bring up a subject in the first sentence of a turn.
        quotas.append({"count": openings, "last_group": Group.LASTING, "opens_turn": True})
    if (lasting := int(count * (intent.wants_help + intent.about_me) / 2)) >= _LEAST_QUOTA:
        quotas.append({"count": lasting, "first_group": Group.LASTING, "last_group": Group.LASTING, "by_need": True})
    if query.speakers:
        quotas.append({"count": count // 2, "speaker": query.speakers[0]})
    if query.periods:
        periods = array_text(f"[{start},{stop + dates.TOLD_WITHIN})" for start, stop in query.periods)
        quotas.append({"count": count // 2, "periods": periods})
    defaults = {"first_group": Group.STATEMENT, "last_group": Group.GENERATED, "by_need": False, "opens_turn": False}
    return [defaults | quota | {"first_pass": int(widening * quota["count"])} for quota in quotas]


def _filters(wanted: Wanted, index: IndexTotals) -> tuple[dict[str, str], Row]:
    """The SQL of the filters, and its parameters. While erased memories are still indexed, to exist is a filter too."""
    of_all, values = reading.conditions(wanted.narrowing)
    of_one, _ = reading.conditions(wanted.narrowing, for_a_few=True)
    if index.hides_results:
        of_all, of_one = ([*each, f"NOT {reading.IS_RESULT}"] for each in (of_all, of_one))
    if not (of_all or wanted.as_of or index.has_orphans):
        return {"passes": "true", "filters": "true"}, values
    last = reading.HAD_BEGUN if wanted.as_of else "true"
    passes = f"EXISTS (SELECT FROM {lookup('memories', 'id = p.memory_id')} AS m WHERE {' AND '.join([*of_one, last])})"
    return {"passes": passes, "filters": " AND ".join([*of_all, last])}, values
