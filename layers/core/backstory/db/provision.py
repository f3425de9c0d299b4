"""What a database needs besides its tables: to exist, and a role for the functions."""

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict

# The functions' share of connections. The rest are left for the owner, the rotation function and Aurora itself.
CONNECTION_SHARE = 0.9

# Every Postgres has the collation C, which sorts by code point. Case is folded by the cluster's own locale, which is
# en_US.UTF-8 on Aurora.
_CREATE_DATABASE = "CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C'"

_GRANT = """
ALTER ROLE {role} LOGIN CONNECTION LIMIT {connections};

-- Nothing tells the server that a function has timed out, or is frozen and will never be called again.
ALTER ROLE {role} SET statement_timeout = '3min';
ALTER ROLE {role} SET idle_in_transaction_session_timeout = '1min';
ALTER ROLE {role} SET idle_session_timeout = '5min';

-- Behind a proxy a function cannot set this itself, because a SET would pin it to one server connection.
ALTER ROLE {role} SET enable_seqscan = off;

GRANT USAGE ON SCHEMA backstory TO {role};
GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA backstory TO {role};
GRANT USAGE ON ALL SEQUENCES IN SCHEMA backstory TO {role};
REVOKE INSERT, UPDATE, DELETE ON backstory.migrations, backstory.installation FROM {role};

-- A later migration's tables are then usable from the moment it commits.
ALTER DEFAULT PRIVILEGES IN SCHEMA backstory GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {role};
ALTER DEFAULT PRIVILEGES IN SCHEMA backstory GRANT USAGE ON SEQUENCES TO {role};
"""


def create_database(url: str) -> None:
    """Create the database that the URL names, unless it exists."""
    name = str(conninfo_to_dict(url)["dbname"])
    with psycopg.connect(url, dbname="postgres", autocommit=True) as conn:
        if not conn.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            conn.execute(sql.SQL(_CREATE_DATABASE).format(sql.Identifier(name)))


def grant_application_role(url: str, user: str, password: str | None) -> None:
    """Make or update a role that can use the tables, but neither change the schema nor take every connection.

    Without a password, it signs in with IAM.
    """
    role = sql.Identifier(user)
    with psycopg.connect(url) as conn:
        if not conn.execute("SELECT FROM pg_roles WHERE rolname = %s", [user]).rowcount:
            conn.execute(sql.SQL("CREATE ROLE {}").format(role))
        ((max_connections,),) = conn.execute("SELECT current_setting('max_connections')::integer")
        if password is None:
            conn.execute(sql.SQL("GRANT rds_iam TO {}").format(role))
        else:
            # The password is hashed here, so that no statement holds it.
            verifier = conn.pgconn.encrypt_password(password.encode(), user.encode(), b"scram-sha-256").decode()
            conn.execute(sql.SQL("ALTER ROLE {} PASSWORD {}").format(role, verifier))
        connections = int(max_connections * CONNECTION_SHARE)
        conn.execute(sql.SQL(_GRANT).format(role=role, connections=connections))
