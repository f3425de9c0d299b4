import psycopg
import pytest

from backstory.db.connection import connection, transaction
from backstory.db.trips import ask, both, run

QUERY = "SELECT * FROM changing"


def alone():
    return connection().execute(QUERY).fetchall()


def in_a_transaction():
    with transaction():
        return alone()


def in_a_shared_trip():
    return run(both(ask(QUERY, {}), ask(QUERY, {})))[0]


@pytest.mark.parametrize("read", [alone, in_a_transaction, in_a_shared_trip])
def test_a_migration_that_changes_a_prepared_statements_columns_costs_one_retry(admin, postgres, read):
    with psycopg.connect(postgres.url, autocommit=True) as migration:
        migration.execute("CREATE TABLE changing AS SELECT 1 AS old")
        try:
            for _ in range(connection().prepare_threshold + 1):
                read()
            migration.execute("ALTER TABLE changing ADD COLUMN new integer")
            with pytest.raises(psycopg.OperationalError):
                read()
            assert read() == [{"old": 1, "new": None}]
        finally:
            migration.execute("DROP TABLE changing")
