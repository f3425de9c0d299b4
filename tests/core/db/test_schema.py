import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from backstory.db import migrate

SCHEMA = Path(migrate.__file__).with_name("schema.sql")

# A line for each thing that a schema defines. The order of columns makes no difference.
DEFINITIONS = """
WITH relations AS (
    SELECT * FROM pg_class WHERE relnamespace::regnamespace::text IN ('backstory', 'agent_memory')
)
SELECT concat_ws(' ', 'table', oid::regclass, ARRAY(SELECT unnest(reloptions) ORDER BY 1))
FROM relations WHERE relkind = 'r'
UNION ALL
SELECT concat_ws(' ', 'column', attrelid::regclass || '.' || attname, format_type(atttypid, atttypmod),
                 'COLLATE ' || nullif(attcollation, typcollation)::regcollation,
                 CASE WHEN attnotnull THEN 'NOT NULL' END,
                 CASE WHEN attidentity <> '' THEN 'IDENTITY' END,
                 CASE attgenerated WHEN '' THEN 'DEFAULT ' ELSE 'GENERATED ' END || pg_get_expr(adbin, adrelid),
                 'STORAGE ' || nullif(attstorage, typstorage)::text, 'COMPRESSION ' || nullif(attcompression, '')::text,
                 'STATISTICS ' || nullif(attstattarget, -1), attoptions)
FROM relations
JOIN pg_attribute ON attrelid = relations.oid AND attnum > 0 AND NOT attisdropped
JOIN pg_type ON pg_type.oid = atttypid
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
WHERE relkind = 'r'
UNION ALL
SELECT concat_ws(' ', 'constraint', conname, 'on', conrelid::regclass, pg_get_constraintdef(pg_constraint.oid))
FROM relations JOIN pg_constraint ON conrelid = relations.oid AND contype <> 'n'
UNION ALL
SELECT pg_get_indexdef(oid) FROM relations WHERE relkind = 'i'
UNION ALL
SELECT concat_ws(' ', 'view', oid::regclass, reloptions, pg_get_viewdef(oid)) FROM relations WHERE relkind = 'v'
UNION ALL
SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'backstory'::regnamespace
UNION ALL
SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
"""


@contextmanager
def empty_database(postgres):
    name = f"schema_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield make_conninfo(postgres.url, dbname=name)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def definitions(conn):
    return {line for (line,) in conn.execute(DEFINITIONS)}


def test_schema_sql_defines_what_the_migrations_make(postgres):
    with empty_database(postgres) as url, psycopg.connect(url) as conn:
        conn.execute(SCHEMA.read_bytes())
        written = definitions(conn)
        conn.rollback()
        migrate.migrate(url)
        migrated = definitions(conn)

    differences = [f"schema.sql lacks:   {line}" for line in sorted(migrated - written)]
    differences += [f"no migration makes: {line}" for line in sorted(written - migrated)]
    advice = f"A change to the schema goes into a new migration and also into {SCHEMA}."
    assert not differences, "\n".join([advice, *differences])
