"""The keyword index, stored as blocks of one term's entries. Whoever writes holds the actor's lock."""

from collections.abc import Mapping

from backstory.db.batches import array_text
from backstory.db.connection import Connection
from backstory.db.lookups import ACTOR, lookup
from backstory.index.catalog import Index
from backstory.index.layout import ENTRY_BYTES, FACT_SPEAKER, SPEAKER_MASK

# Adding or erasing an entry rewrites its block, so a block this large takes no further batch.
_FULL_BYTES = 64 * ENTRY_BYTES

# In `postings`, the speaker has four bytes and is -1 for a fact, and the frequency has two.
_SPEAKER = (
    f"CASE substr(entry, 9, 4) WHEN int4send(-1) THEN {FACT_SPEAKER} ELSE get_byte(entry, 11) & {SPEAKER_MASK} END"
)
_AS_IN_A_BLOCK = f"set_byte(substr(entry, 1, 9), 8, {_SPEAKER}) || substr(entry, 14)"

BLOCKS = f"""(
SELECT actor_key, term, generation, entries FROM backstory.posting_blocks
UNION ALL SELECT actor_key, term, generation, {_AS_IN_A_BLOCK} FROM backstory.postings
)"""
"""A FROM item for readers. An index from before blocks has a row of `postings` for each entry."""

_ADD = f"""
INSERT INTO backstory.posting_blocks AS block (actor_key, generation, term, first_batch, entries)
SELECT %(actor)s, %(generation)s, new.term, coalesce((
    SELECT CASE WHEN octet_length(entries) < {_FULL_BYTES} THEN first_batch END FROM backstory.posting_blocks
    WHERE actor_key = {ACTOR} AND term = new.term AND generation = %(generation)s
    ORDER BY first_batch DESC LIMIT 1), %(batch)s), entries
FROM unnest(%(terms)s::integer[], %(entries)b::bytea[]) AS new (term, entries)
ON CONFLICT (actor_key, term, generation, first_batch) DO UPDATE SET entries = block.entries || excluded.entries
"""

_ITS_ROW = """
term = lost.term AND generation = lost.generation
AND entry > int8send(lost.address) AND entry < int8send(lost.address + 1)
"""

# Concatenating makes Postgres decompress a large block once, and not again for each entry.
REMOVING = f"""
lost AS (SELECT generation, batch, address, unnest(terms) AS term FROM gone ORDER BY term),
shortened AS (
    SELECT place, (SELECT string_agg(substr(entries, at, {ENTRY_BYTES}), '' ORDER BY at)
                   FROM generate_series(1, length(entries), {ENTRY_BYTES}) AS at
                   WHERE substr(entries, at, 8) <> ALL(addresses)) AS entries
    FROM (SELECT place, array_agg(int8send(address)) AS addresses
          FROM lost, LATERAL (SELECT ctid AS place FROM backstory.posting_blocks
                              WHERE actor_key = {ACTOR} AND term = lost.term AND generation = lost.generation
                                AND first_batch <= lost.batch
                              ORDER BY first_batch DESC LIMIT 1) AS block
          GROUP BY place) AS touched,
         LATERAL (SELECT entries || '' AS entries FROM backstory.posting_blocks WHERE ctid = place OFFSET 0) AS old
), rewritten AS (
    UPDATE backstory.posting_blocks block SET entries = shortened.entries FROM shortened
    WHERE block.ctid = place AND shortened.entries IS NOT NULL
), emptied AS (
    DELETE FROM backstory.posting_blocks WHERE ctid = ANY(ARRAY(SELECT place FROM shortened WHERE entries IS NULL))
), single_rows AS (
    DELETE FROM backstory.postings WHERE ctid = ANY(ARRAY(
        SELECT found.ctid FROM lost, {lookup("postings", _ITS_ROW, "ctid")} AS found WHERE lost.batch IS NULL))
)
"""
"""WITH queries that follow `gone`, which has the generation, batch, address and terms of deleted passages."""


def add(conn: Connection, index: Index, batch: int, entries: Mapping[int, bytes | bytearray]) -> None:
    """Add a batch of passages to the blocks. `entries` has the batch's packed entries for each term."""
    # Terms are written in the primary key's order, which is quicker.
    terms = sorted(entries)
    values = {"batch": batch, "terms": array_text(terms), "entries": [bytes(entries[term]) for term in terms]}
    conn.execute(_ADD, index.parameters | values)
