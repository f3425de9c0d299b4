"""Work follows the rows that a call needs, whatever the planner's statistics say."""

import pytest

from backstory.db.connection import RollbackError, connection, transaction
from backstory.db.lookups import by_ids, lookup
from tests.support import leftovers
from tests.support.api import process, user

TURNS = 1825
_ROWS_READ = """
SELECT sum(pg_stat_get_xact_tuples_returned(oid))::bigint AS rows FROM pg_class
WHERE relnamespace = 'backstory'::regnamespace
"""


@pytest.fixture(scope="module")
def grown(admin, provider):
    """An actor that is far larger than any that the planner has seen."""
    api, conn = admin.new_namespace(model_spec={"embedding": provider.new_model().name}), connection()
    tables = [f"backstory.{table['name']}" for table in leftovers.tables("actor_key")]
    for number in range(30):
        api.add(actor_id=f"small {number}", session_id="s", turns=[user("tea")], metadata={"topic": 1})
    process()
    conn.execute(f"ANALYZE {', '.join(tables)}")
    for table in tables:
        conn.execute(f"ALTER TABLE {table} SET (autovacuum_enabled = false)")
    for number in range(TURNS // 5):
        turns = [user(f"tea {number} cup {cup}") for cup in range(5)]
        api.add(actor_id="u", session_id=f"s{number % 7}", turns=turns, metadata={"topic": number % 3})
    process()
    yield api
    for table in tables:
        conn.execute(f"ALTER TABLE {table} RESET (autovacuum_enabled)")
    api.delete_namespace(name=api.namespace, reason="test")


def rows_read(call):
    with transaction() as conn:
        before = conn.execute(_ROWS_READ).fetchone()["rows"]
        call()
        return conn.execute(_ROWS_READ).fetchone()["rows"] - before


@pytest.mark.parametrize(
    "narrowing",
    [{}, {"filter": {"topic": 1}}, {"session_id": "s3"}, {"kinds": ["turn"]}, {"as_of": "2999-01-01"}],
    ids=str,
)
def test_a_search_reads_each_row_only_a_few_times(grown, narrowing):
    for _ in range(12):
        # Postgres changes to a plan that it keeps after ten calls.
        assert rows_read(lambda: grown.search(actor_id="u", query="tea cup", **narrowing)) < 15 * TURNS


def test_so_does_a_search_of_an_index_that_was_rebuilt_since_the_planner_last_looked(grown):
    conn, key = connection(), leftovers.actor_key(grown, "u")
    with transaction():
        for table in ("indexes", "passages", "posting_blocks"):
            conn.execute(f"UPDATE backstory.{table} SET generation = generation + 70 WHERE actor_key = %s", [key])
        conn.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        # A session of seven, among turns that are nearly the same, leaves so few that all vectors are compared.
        read = rows_read(lambda: grown.search(actor_id="u", query="tea cup", session_id="s3", limit=200))
        raise RollbackError
    assert read < 30 * TURNS


def test_so_does_a_deletion(grown):
    request = {"actor_id": "u", "selector": {"contains": "tea"}, "reason": "test", "dry_run": True}
    # It takes about 40, and other tests' rows add to that. Reading even one session for each turn would add 260.
    assert rows_read(lambda: grown.delete(**request)) < 100 * TURNS


def test_a_plain_join_reads_all_of_the_actors_rows_where_lookups_read_those_they_need(grown):
    conn, key = connection(), leftovers.actor_key(grown, "u")
    some = conn.execute("SELECT id FROM backstory.memories WHERE actor_key = %s LIMIT 200", [key])
    values = {"actor": key, "ids": [memory["id"] for memory in some]}
    with_lookups = (
        f"SELECT m.content, e.metadata FROM {by_ids('memories')} AS m, {lookup('events', 'id = m.event_id')} AS e"
    )
    plain = """SELECT m.content, e.metadata FROM unnest(%(ids)s::uuid[]) AS wanted (id)
               JOIN backstory.memories m USING (id)
               JOIN backstory.events e ON (e.actor_key, e.id) = (m.actor_key, m.event_id)
               WHERE m.actor_key = %(actor)s"""
    assert rows_read(lambda: conn.execute(with_lookups, values)) < TURNS / 3
    assert rows_read(lambda: conn.execute(plain, values)) >= TURNS
