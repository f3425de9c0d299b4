"""Grows the tables with copies of existing actors, in SQL, since embedding a million turns would take half an hour."""

import math

from backstory.db.connection import connection, one
from benchmarks.loading import progress_bar

# Parents first.
TABLES = ("events", "messages", "memories", "memory_sources", "indexes", "passages", "postings", "speakers")

_NEW_ACTOR = """
INSERT INTO backstory.actors (namespace_key, actor_id, actor_hash)
SELECT namespace_key, gen_random_uuid(), uuid_send(gen_random_uuid()) FROM backstory.actors WHERE key = %s
RETURNING key
"""
_COLUMNS = """
SELECT column_name, data_type FROM information_schema.columns
WHERE table_schema = 'backstory' AND table_name = %s AND is_identity = 'NO' AND is_generated = 'NEVER'
  AND column_name NOT IN ('actor_key', 'session_key')
"""


def grow(actor_keys, memories):
    """Copy these actors in turn until other actors hold at least this many more memories."""
    conn = connection()
    statements = [_copying(conn, table) for table in TABLES]
    held = one(conn.execute("SELECT count(*) FROM backstory.memories WHERE actor_key = ANY(%s)", [actor_keys]))["count"]
    with progress_bar() as progress:
        for original in progress.track(actor_keys * math.ceil(memories / held), description="Actors copied"):
            with conn.transaction():
                copy = one(conn.execute(_NEW_ACTOR, [original]))["key"]
                for statement in statements:
                    conn.execute(statement, {"original": original, "copy": copy})


def _copying(conn, table):
    types = {row["column_name"]: row["data_type"] for row in conn.execute(_COLUMNS, [table])}
    # Each copy gets ids of its own, and references between its rows still hold.
    values = [f"md5({name}::text || %(copy)s)::uuid" if kind == "uuid" else name for name, kind in types.items()]
    return f"""
        INSERT INTO backstory.{table} (actor_key, {", ".join(types)})
        SELECT %(copy)s, {", ".join(values)} FROM backstory.{table} WHERE actor_key = %(original)s
    """
