"""Stores memories as passages and postings, in the order that they were made. The caller holds the actor's lock."""

import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from psycopg.types.json import Json

from backstory.base.fields import KIB, local_time
from backstory.db.batches import copy_rows, packed_integers, up_to_size
from backstory.db.connection import Connection, Row, one
from backstory.db.lookups import ACTOR, by_ids, has_id, lookup
from backstory.index import catalog, passage_text, postings, removal, traits
from backstory.index.catalog import Index
from backstory.index.cutting import Passage, cut, form_of
from backstory.index.layout import MAX_FREQUENCY, PLACE_BITS, THREAD_BITS, pack_entry, passage_bits
from backstory.index.traits import Trait
from backstory.namespaces.actors import Actor
from backstory.providers.embedding import Vector
from backstory.text import terms

# The most that one slice may write, counted in postings. A passage counts as several.
SLICE_POSTINGS = 20_000
_POSTINGS_PER_PASSAGE = 10
_SLICE_MEMORIES = 1000
# A gap in addresses that is more turns than any feature of search looks across.
_OUT_OF_REACH = 32

_COLUMNS = "id, number, kind, content, role, name, session_id, event_id, occurred_at, utc_offset"
_UNINDEXED = up_to_size(
    f"""
    SELECT {_COLUMNS}, pg_column_size(content) AS size_bytes,
           (SELECT max(number) FROM backstory.memories WHERE actor_key = {ACTOR}) AS newest
    FROM backstory.memories WHERE actor_key = {ACTOR} AND number >= %(number)s ORDER BY number LIMIT {_SLICE_MEMORIES}
    """,
    "number",
    256 * KIB,
)
_BY_ID = f"SELECT {_COLUMNS} FROM {by_ids('memories')} AS m"
_PLACES_HELD = f"""
SELECT generation, memory_id, min(address) AS first, max(address) AS last FROM {by_ids("passages", "memory_id")} AS p
GROUP BY generation, memory_id
"""

_LAST_OF_THREADS = f"""
SELECT start, last.* FROM unnest((SELECT %(starts)b::bigint[])) AS threads (start), LATERAL (
    SELECT address, speaker, traits & {Trait.ASSISTANT} > 0 AS from_assistant FROM backstory.passages
    WHERE actor_key = {ACTOR} AND generation = %(generation)s
      AND address >= start AND address < start + {1 << PLACE_BITS}
    ORDER BY address DESC LIMIT 1) AS last
"""
# The type that each column is sent as. Those sent as bytea are already packed, since psycopg is slow at it or cannot.
_PASSAGE_TYPES = {
    **{"actor_key": "int8", "generation": "int2", "batch": "int4", "address": "int8", "memory_id": "uuid"},
    **{"occurred_at": "timestamptz", "speaker": "int4", "length": "int2", "question_share": "float4", "terms": "bytea"},
    **{"span": "int4range", "excerpt": "json", "traits": "int2", "lasting": "float4", "subject": "text"},
    **{"frame": "int4", "embedding": "bytea", "signs": "bytea", "wording": "int4"},
}
_COPY_PASSAGES = f"COPY backstory.passages ({', '.join(_PASSAGE_TYPES)}) FROM STDIN (FORMAT binary)"
_COUNT_SPEAKER = """
INSERT INTO backstory.speakers AS s (actor_key, speaker, name, name_words, passages)
VALUES (%s, %s, %s, %s::integer[], %s)
ON CONFLICT (actor_key, speaker) DO UPDATE SET passages = s.passages + excluded.passages
"""
_ADVANCE = """
UPDATE backstory.indexes
SET passages = passages + %(passages)s, fact_passages = fact_passages + %(facts)s, length = length + %(length)s,
    next_number = %(number)s, next_offset = %(offset)s, batches = batches + 1
WHERE actor_key = %(actor)s AND generation = %(generation)s
RETURNING batches
"""
_REDATE = f"""
UPDATE backstory.passages p SET occurred_at = (SELECT occurred_at + make_interval(mins => coalesce(utc_offset, 0))
                                               FROM {lookup("memories", "id = p.memory_id")} AS m)
WHERE {has_id("passages", "memory_id")}
"""


@dataclass(frozen=True)
class Slice:
    """The next passages of an index, which are yet to be written."""

    index: Index
    memories: list[Row]
    passages: list[Passage]
    resume_at: tuple[int, int]


def unindexed(conn: Connection, index: Index) -> list[Row]:
    return conn.execute(_UNINDEXED, index.parameters | {"number": index.next_number}, binary=True).fetchall()


def cut_slice(index: Index, memories: list[Row]) -> Slice:
    """`memories` are from `unindexed`, and there must be some. This needs no lock."""
    offset = index.next_offset if memories[0]["number"] == index.next_number else 0
    new, cost = [], 0
    for passage in cut(memories, offset, index.language):
        new.append(passage)
        cost += len(passage.terms) + _POSTINGS_PER_PASSAGE
        # A fact is never left half indexed, since it can be reworded.
        if cost >= SLICE_POSTINGS and not (passage.is_fact and passage.resume_at[1]):
            return Slice(index, memories, new, passage.resume_at)
    return Slice(index, memories, new, (memories[-1]["number"] + 1, 0))


def catch_up(conn: Connection, index: Index, prepared: Slice | None = None) -> tuple[list[UUID], bool]:
    """Index a slice of the memories that the index lacks. Returns their ids, and whether it now has them all.

    A slice that was `prepared` without the lock is used only if neither the index nor the memories have changed.
    """
    memories = unindexed(conn, index)
    if not memories:
        return [], True
    if prepared is None or (prepared.index, prepared.memories) != (index, memories):
        prepared = cut_slice(index, memories)
    _write(conn, index, prepared.passages, prepared.resume_at)
    return list({passage.memory["id"] for passage in prepared.passages}), memories[0]["newest"] < prepared.resume_at[0]


def catch_up_serving(conn: Connection, actor: Actor) -> bool:
    return catch_up(conn, catalog.serving(conn, actor))[1]


def rewrite(conn: Connection, actor: Actor, memory_ids: Sequence[UUID]) -> None:
    """Index memories' new wordings wherever the old ones were. Their passages then have no vectors."""
    values = {"actor": actor.key, "ids": list(memory_ids)}
    held = {(row["generation"], row["memory_id"]): row for row in conn.execute(_PLACES_HELD, values)}
    while removal.unindex(conn, actor.key, memory_ids):
        pass
    memories = conn.execute(_BY_ID, values).fetchall()
    for index in filter(None, catalog.live(conn, actor)):
        bits, kept, moved = passage_bits(index.version), [], []
        addresses: list[int] = []
        for memory in (memory for memory in memories if memory["number"] < index.next_number):
            new, old = list(cut([memory], 0, index.language)), held.get((index.generation, memory["id"]))
            # A turn keeps its place among its neighbours, unless it has outgrown it.
            if old and memory["kind"] == "turn" and old["first"] + len(new) - 1 >> bits <= old["last"] >> bits:
                kept += new
                addresses += range(old["first"], old["first"] + len(new))
            else:
                moved += new
        was_half_done = any(memory["number"] == index.next_number for memory in memories)
        resume_at = (index.next_number, 0 if was_half_done else index.next_offset)
        _write(conn, index, kept, resume_at, addresses)
        _write(conn, index, moved, resume_at)


def redate(conn: Connection, actor: Actor, memory_id: UUID) -> None:
    conn.execute(_REDATE, {"actor": actor.key, "ids": [memory_id]})


def _write(
    conn: Connection, index: Index, new: list[Passage], resume_at: tuple[int, int], addresses: Sequence[int] = ()
) -> None:
    placed = list(zip(addresses or _addresses(conn, index, new), new, strict=True))
    facts, length = sum(p.is_fact for p in new), sum(p.terms.total() for p in new if not p.is_fact)
    totals = {"passages": len(new), "facts": facts, "length": length, "number": resume_at[0], "offset": resume_at[1]}
    batch = one(conn.execute(_ADVANCE, index.parameters | totals))["batches"]
    rows = ([index.actor_key, index.generation, batch, address, *_row(passage)] for address, passage in placed)
    copy_rows(conn, _COPY_PASSAGES, rows, list(_PASSAGE_TYPES.values()))
    entries: defaultdict[int, bytearray] = defaultdict(bytearray)
    for address, passage in placed:
        speaker, length = passage.posted_speaker, passage.terms.total()
        once = pack_entry(address, speaker, 1, length)
        for term, frequency in passage.terms.items():
            entry = once if frequency == 1 else pack_entry(address, speaker, min(frequency, MAX_FREQUENCY), length)
            entries[term] += entry
    postings.add(conn, index, batch, entries)
    if speakers := list(_speaker_rows(index, new)):
        conn.cursor().executemany(_COUNT_SPEAKER, speakers)


def _addresses(conn: Connection, index: Index, new: list[Passage]) -> list[int]:
    """An address for each passage at the end of its thread, which does not depend on how the work was sliced."""
    starts = [_thread_start(passage.memory) for passage in new]
    rows = conn.execute(_LAST_OF_THREADS, index.parameters | {"starts": list(set(starts))})
    last = {row["start"]: (row["address"], (row["speaker"], row["from_assistant"])) for row in rows}
    addresses, bits = [], passage_bits(index.version)
    for start, passage in zip(starts, new, strict=True):
        voice = (passage.speaker, passage.memory["role"] == "assistant")
        address, last_voice = last.get(start, (start - 1, None))
        # Outside a session, turns that came together are an exchange, unless they are one speaker's list of notes.
        is_another_note = passage.memory["session_id"] is None and voice == last_voice
        if form_of(passage.memory).passages_are_turns:
            addresses.append((address >> bits) + 1 << bits)
        elif passage.opens_memory:
            turn = (address >> bits) + (_OUT_OF_REACH if is_another_note else 1)
            addresses.append(turn << bits)
        else:
            addresses.append(address + 1)
        last[start] = (addresses[-1], voice)
    return addresses


def _thread_start(memory: Row) -> int:
    thread = form_of(memory).thread(memory)
    # Two threads that share a hash only become each other's neighbours.
    return zlib.crc32(thread.encode(errors="replace")) % (1 << THREAD_BITS) << PLACE_BITS


def _row(passage: Passage) -> list[object]:
    """The columns of `_PASSAGE_TYPES`, from `memory_id` on."""
    memory, text, verdict = passage.memory, passage.text, passage.verdict
    return [
        memory["id"],
        # The time is by the speaker's own clock, which is what a date in a query means.
        local_time(memory["occurred_at"], memory["utc_offset"]),
        *(passage.speaker, passage.terms.total(), traits.question_share(text), packed_integers(passage.terms)),
        *passage_text.stored(text, memory["content"]),
        passage.traits | (verdict.traits if verdict else 0),
        *(verdict[:3] if verdict else (None, None, None)),
        *(_packed_vector(passage.vector) if passage.vector is not None else (None, None)),
        zlib.crc32(f"{passage.speaker} {text.casefold()}".encode(errors="replace")) - 2**31,
    ]


def _packed_vector(vector: "Vector") -> tuple[bytes, bytes]:
    """Postgres's binary forms of a halfvec, and of what `binary_quantize` makes of it."""
    import numpy as np

    halves = vector.astype(">f2")
    signs = np.packbits(halves.view(">i2") > 0)
    return struct.pack(">HH", len(vector), 0) + halves.tobytes(), len(vector).to_bytes(4) + signs.tobytes()


def _speaker_rows(index: Index, new: list[Passage]) -> Iterator[tuple[object, ...]]:
    names = {passage.speaker: passage.memory["name"] for passage in reversed(new)}
    for speaker, count in Counter(passage.speaker for passage in new if passage.speaker).items():
        name_words = [terms.number(word) for word in terms.words(names[speaker])]
        yield index.actor_key, speaker, Json(names[speaker]), name_words, count
