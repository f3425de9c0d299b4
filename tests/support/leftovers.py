"""Looks for erased text in every table that the catalogue lists, so that a new table is searched too."""

from psycopg import sql

from backstory.db.connection import connection
from backstory.text import terms

_TABLES = """
SELECT n.nspname AS schema, c.relname AS name,
       ARRAY(SELECT attname::text FROM pg_attribute
             WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'm') AND n.nspname NOT IN ('pg_catalog', 'information_schema')
"""


def tables(with_column=None):
    return [table for table in connection().execute(_TABLES) if with_column in (None, *table["columns"])]


def holders(*words):
    """The tables that hold any of the words: whole or stemmed, as text or bytes, or as a term of the keyword index."""
    stems = [word.lower().removesuffix("ing")[:-1] for word in words]
    patterns = [f"%{spelling}%" for stem in stems for spelling in (stem, stem.encode().hex())]
    found = {table["name"] for table in tables() if _any_row(table, "lower(t::text) LIKE ANY(%s)", patterns)}
    numbers = [*map(terms.number, words), *terms.terms(words, "english")]
    for column, condition in (("term", "term = ANY(%s)"), ("terms", "terms && %s"), ("name_words", "name_words && %s")):
        condition = condition.replace("%s", "%s::integer[]")
        found |= {table["name"] for table in tables(column) if _any_row(table, condition, numbers)}
    return found


def tables_with_rows_of(actor_key):
    return {table["name"] for table in tables("actor_key") if _any_row(table, "actor_key = %s", actor_key)}


def actor_key(api, actor_id):
    query = """SELECT a.key FROM backstory.actors a JOIN backstory.namespaces n ON n.key = a.namespace_key
               WHERE n.name = %s AND a.actor_id = %s"""
    return connection().execute(query, [api.namespace, actor_id]).fetchone()["key"]


def _any_row(table, condition, *values):
    name = sql.Identifier(table["schema"], table["name"])
    query = sql.SQL("SELECT FROM {} t WHERE {} LIMIT 1").format(name, sql.SQL(condition))
    return connection().execute(query, values).rowcount > 0
