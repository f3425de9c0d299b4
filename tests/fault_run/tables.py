"""Reads every table that the catalogue lists, so that a new table or column is searched too."""

import re

from psycopg import sql

from tests.fault_run.ledger import WORD

_TABLES = """
SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
"""
_BYTES = re.compile(r"\\x((?:[0-9a-f]{2})+)")
# A whole column, or an item of an array or of JSON. Not a part of a UUID, a date or a fraction.
_NEGATIVE_NUMBER = re.compile(r"(?<![\w.])-\d+(?![\w.-])")
_ROWS_AT_ONCE = 5000


def contents(conn):
    """For each table, the run's words that it holds as text, JSON or bytes, and the numbers that could be terms."""
    for schema, name in conn.execute(_TABLES).fetchall():
        spellings, numbers = set(), set()
        with conn.transaction(), conn.cursor("rows") as cursor:
            cursor.execute(sql.SQL("SELECT lower(t::text) FROM {} t").format(sql.Identifier(schema, name)))
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                text = "\n".join(row for (row,) in rows)
                decoded = bytes.fromhex("00".join(_BYTES.findall(text))).decode("latin-1")
                spellings.update(WORD.findall(text), WORD.findall(decoded))
                numbers.update(map(int, _NEGATIVE_NUMBER.findall(text)))
        yield f"{schema}.{name}", (spellings, numbers)
