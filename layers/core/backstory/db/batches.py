"""Reading and writing many rows at once."""

import struct
from collections.abc import Collection, Iterable, Sequence

from psycopg import postgres

from backstory.db.connection import Connection, Row

# Messages are streamed, since each may be a mebibyte. One at a time would take longer than the work on them.
STREAMED_ROWS = 20


def up_to_size(query: str, order: str, max_size: int, size: str = "size_bytes") -> str:
    """A query's rows in order, through the first that passes `max_size`. Large values of the rest are never read."""
    return f"""
    SELECT * FROM (
        SELECT *, sum({size}) OVER (ORDER BY {order} ROWS UNBOUNDED PRECEDING) - {size} AS size_before
        FROM ({query}) AS listed
    ) AS sized
    WHERE size_before <= {max_size}
    ORDER BY {order}
    """


def leading(sizes: Iterable[int], max_size: int) -> int:
    """How many of the first items fit in `max_size`. The first item always counts, whatever its size."""
    count = total = 0
    for size in sizes:
        total += size
        if count and total > max_size:
            break
        count += 1
    return count


def copy_rows(conn: Connection, statement: str, rows: Iterable[Sequence[object]], types: Sequence[str] = ()) -> None:
    """`types` are the columns' types, which a binary COPY needs."""
    with conn.cursor().copy(statement) as copy:
        if types:
            copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def execute_for_each(conn: Connection, statement: str, rows: Iterable[Row]) -> int:
    """Run the statement once for each row of parameters. Returns how many rows were changed."""
    cursor = conn.cursor()
    cursor.executemany(statement, list(rows))
    return max(cursor.rowcount, 0)


def array_text(items: Iterable[object]) -> str:
    """An array of numbers and nulls as text, which psycopg sends several times as fast as a list."""
    return f"{{{','.join(map(str, items)).replace('None', 'NULL')}}}"


def packed_integers(items: Collection[int]) -> bytes:
    """An integer[] in Postgres's binary form: a header, and then each item after its size."""
    sized = [4] * (2 * len(items))
    sized[1::2] = items
    return struct.pack(f">{5 + len(sized)}i", 1, 0, postgres.types["int4"].oid, len(items), 1, *sized)
