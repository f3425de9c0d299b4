"""Reads a large actor's postings for a query: as the index's packed entries, and from plain columns."""

import argparse
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import psycopg

from backstory.db.migrate import migrate
from backstory.index.layout import ENTRY_FIELDS, pack_entry
from backstory.text import terms
from backstory_local.postgres import embedded_postgres
from benchmarks.conversations import FITTED_ON, read_locomo
from benchmarks.large_actors import padded
from benchmarks.timing import interleaved, timed

ENTRY = np.dtype([(name, f">{code}") for name, code in ENTRY_FIELDS.items()])

# Its key covers every column, so that it too is read from the index alone.
_PLAIN_TABLE = """
CREATE TABLE plain (
    actor_key bigint, generation smallint, term integer, address bigint, speaker integer, frequency smallint,
    length smallint, PRIMARY KEY (actor_key, term, generation, address) INCLUDE (speaker, frequency, length))
"""
_FOR_EACH_TERM = """
SELECT found.* FROM unnest(%s::integer[]) AS wanted (term),
     LATERAL (SELECT {} WHERE actor_key = 1 AND term = wanted.term AND generation = 1 OFFSET 0) AS found
"""
_SENT = "int8send(address) || int4send(speaker) || int2send(frequency) || int2send(length)"


def from_strings(rows):
    return np.frombuffer(b"".join(entries or b"" for (entries,) in rows), ENTRY)


def from_arrays(rows):
    columns = [[value for row in rows for value in row[place] or ()] for place in range(len(ENTRY))]
    return np.rec.fromarrays(columns, ENTRY)


WAYS = {
    "Packed entries": ("string_agg(entry, '') FROM backstory.postings", from_strings),
    "Columns, packed by the query": (f"string_agg({_SENT}, '') FROM plain", from_strings),
    "Columns, as arrays": (f"{', '.join(f'array_agg({name})' for name in ENTRY_FIELDS)} FROM plain", from_arrays),
    "Columns, as rows": (f"{', '.join(ENTRY_FIELDS)} FROM plain", partial(np.array, dtype=ENTRY)),
}


def terms_of(text):
    return terms.terms(terms.words(text), "english")


def fill(conn, turns):
    counted = [Counter(terms_of(turn["content"])) for turn in turns]
    postings = sorted(
        (term, address, address % 2, frequency, length)
        for address, counts in enumerate(counted)
        if (length := counts.total())
        for term, frequency in counts.items()
    )
    conn.execute(_PLAIN_TABLE)
    with conn.cursor().copy("COPY plain FROM STDIN") as copy:
        for posting in postings:
            copy.write_row((1, 1, *posting))
    with conn.cursor().copy("COPY backstory.postings (actor_key, generation, term, entry) FROM STDIN") as copy:
        for term, *entry in postings:
            copy.write_row((1, 1, term, pack_entry(*entry)))
    conn.execute("VACUUM ANALYZE")


def read(conn, selection, decode, wanted):
    return decode(conn.execute(_FOR_EACH_TERM.format(selection), [wanted], binary=True, prepare=True).fetchall())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the path of locomo10.json")
    parser.add_argument("--turns", type=int, default=60_000)
    options = parser.parse_args()
    conversations = read_locomo(options.locomo)
    actor = padded(conversations[FITTED_ON:], options.turns, conversations[:FITTED_ON])
    queries = [sorted(set(terms_of(question.text))) for question in actor.questions[::4]]
    with (
        tempfile.TemporaryDirectory() as folder,
        embedded_postgres(Path(folder, "postgres")) as postgres,
        psycopg.connect(postgres.url, autocommit=True) as conn,
    ):
        migrate(postgres.url)
        fill(conn, actor.turns.values())
        readers = {name: partial(read, conn, *way) for name, way in WAYS.items()}
        sizes = []
        for query in queries:
            first, *others = (np.sort(np.asarray(reader(query), ENTRY)) for reader in readers.values())
            assert all(np.array_equal(first, other) for other in others), "the ways disagree"
            sizes.append(len(first))
        times = interleaved(queries, **{name: timed(reader) for name, reader in readers.items()})
    print(f"{len(queries)} queries read a median of {np.median(sizes):,.0f} postings, and at most {max(sizes):,}.")
    print(f"| Read | p50 | p95 |\n|{' --- |' * 3}")
    for name, taken in times.items():
        print("| {} | {:.1f} ms | {:.1f} ms |".format(name, *np.percentile(taken, [50, 95])))


if __name__ == "__main__":
    main()
