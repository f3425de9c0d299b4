"""Everything that a deployment does to the database. Each step can be repeated, so a fault starts them all again."""

import time

import psycopg
from botocore.exceptions import ConnectionError as AwsConnectionError
from botocore.exceptions import HTTPClientError
from psycopg.conninfo import make_conninfo

from backstory.base import settings
from backstory.base.errors import UnavailableError
from backstory.base.observability import log_failure
from backstory.db import express, logins, provision, reminders
from backstory.db.connection import is_lost_connection
from backstory.db.migrate import migrate

# New roles, addresses and routes take a while to work, and a database may be waking or failing over.
_PATIENCE_SECONDS = 600
_PAUSE_SECONDS = 5
_PASSING_FAULTS = (UnavailableError, express.NotReadyError, AwsConnectionError, HTTPClientError)
_FUNCTIONS_REPLACED_SECONDS = 900


def deploy() -> list[str]:
    """Returns the names of the migrations that the last attempt applied."""
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return _attempt()
        except (psycopg.OperationalError, *_PASSING_FAULTS) as error:
            may_pass = isinstance(error, _PASSING_FAULTS) or is_lost_connection(error)
            if not may_pass or time.monotonic() >= give_up_at:
                raise
            log_failure("Migration put off", error)
            time.sleep(_PAUSE_SECONDS)


def _attempt() -> list[str]:
    url = make_conninfo(settings.database_url(), connect_timeout=30, **logins.owner())
    if cluster := settings.express_cluster():
        express.quieten_logs(url, cluster, settings.express_parameter_groups())
    provision.create_database(url)
    applied = migrate(url)
    if user := settings.database_iam_user():
        provision.grant_application_role(url, user, password=None)
    elif login := settings.database_login(fresh=True):
        provision.grant_application_role(url, login["user"], login["password"])
    if settings.database_may_pause():
        # For work that waits already, and for work that only the new release's sweeper will see.
        reminders.send()
        reminders.send(_FUNCTIONS_REPLACED_SECONDS)
    return applied
