"""Everything that a deployment does to the database. Each step is idempotent, so a fault restarts them all."""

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
_RETRY_FOR_SECONDS = 600
_PAUSE_SECONDS = 5
_TRANSIENT_FAULTS = (UnavailableError, express.NotReadyError, AwsConnectionError, HTTPClientError)
_FUNCTIONS_REPLACED_SECONDS = 900


def deploy() -> list[str]:
    """Prepare the database, retrying transient faults. Returns the migrations that the last attempt applied."""
    give_up_at = time.monotonic() + _RETRY_FOR_SECONDS
    while True:
        try:
            return _attempt()
        except (psycopg.OperationalError, *_TRANSIENT_FAULTS) as error:
            is_transient = isinstance(error, _TRANSIENT_FAULTS) or is_lost_connection(error)
            if not is_transient or time.monotonic() >= give_up_at:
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
        # One reminder is for work that already waits, and one for work that only the new release's sweeper will see.
        reminders.send()
        reminders.send(_FUNCTIONS_REPLACED_SECONDS)
    return applied
