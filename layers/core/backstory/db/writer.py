"""Lets a function that reads from a replica write to the primary."""

from contextlib import AbstractContextManager, nullcontext

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg.rows import dict_row

from backstory.base import settings
from backstory.db import logins
from backstory.db.connection import Connection, connection


def writer() -> AbstractContextManager[Connection]:
    """The kept connection or, if that goes to a replica, a temporary connection to the writer."""
    url = settings.database_writer_url()
    if url == settings.database_url():
        return nullcontext(connection())
    try:
        return _connect(url, logins.application())
    except psycopg.OperationalError:
        # The password may have been rotated since the kept connection was made.
        return _connect(url, logins.application(fresh=True))


def _connect(url: str, login: dict[str, str]) -> Connection:
    return Connection.connect(make_conninfo(url, connect_timeout=3, **login), autocommit=True, row_factory=dict_row)
