import psycopg
import pytest
from psycopg.conninfo import make_conninfo
from psycopg.errors import InsufficientPrivilege

from backstory.db.migrate import migrate
from backstory_local.postgres import embedded_postgres
from tests.support.api import user

READABLE = {"namespaces", "events", "messages", "session_compactions"}

PRIVILEGES = """
SELECT relname, privilege
FROM pg_class, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege
WHERE relnamespace::regnamespace::text IN ('backstory', 'agent_memory') AND relkind IN ('r', 'p', 'v')
  AND has_table_privilege('agent_memory_reader', oid, privilege)
"""


def test_the_reader_reads_four_views_and_nothing_else(api, postgres):
    api.add(actor_id="u", session_id="s", turns=[user("tea\0pot \ud83c")])
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        assert set(conn.execute(PRIVILEGES)) == {(view, "SELECT") for view in READABLE}
        conn.execute("SET ROLE agent_memory_reader")
        query = "SELECT actor_id, session_id, seq, message FROM agent_memory.messages WHERE namespace = %s"
        assert conn.execute(query, [api.namespace]).fetchall() == [("u", "s", 1, user("tea\0pot \ud83c"))]
        for name in ("agent_memory.sessions", "backstory.messages"):
            with pytest.raises(InsufficientPrivilege):
                conn.execute(f"SELECT * FROM {name}")


def test_the_views_hide_an_actor_whose_erasure_is_under_way(api, sql):
    event_id = api.add(actor_id="u", session_id="s", turns=[user("secret")])["event_id"]
    mark = "UPDATE backstory.actors SET erasing = %s WHERE key = (SELECT actor_key FROM backstory.events WHERE id = %s)"
    for erasing, rows in [(True, 0), (False, 1)]:
        sql(mark, erasing, event_id)
        for view in ("events", "messages", "sessions"):
            assert len(sql(f"SELECT * FROM agent_memory.{view} WHERE namespace = %s", api.namespace)) == rows


def test_owners_who_are_no_superusers_migrate_whether_or_not_they_can_make_the_role(tmp_path):
    with embedded_postgres(tmp_path, settings={"fsync": "off"}) as server:
        for owner, rights, granted in [("plain", "", False), ("first", "CREATEROLE", True), ("second", "", True)]:
            with psycopg.connect(server.url, autocommit=True) as conn:
                conn.execute(f"CREATE ROLE {owner} LOGIN {rights} PASSWORD 'test'")
                conn.execute(f"CREATE DATABASE {owner}s OWNER {owner}")
            with psycopg.connect(server.url, dbname=f"{owner}s", autocommit=True) as conn:
                conn.execute("CREATE EXTENSION vector")
                migrate(make_conninfo(server.url, dbname=f"{owner}s", user=owner, password="test"))
                has_role = conn.execute("SELECT FROM pg_roles WHERE rolname = 'agent_memory_reader'").rowcount
                assert ({name for name, _ in conn.execute(PRIVILEGES)} if has_role else None) == (
                    READABLE if granted else None
                )
