"""The real handlers in this process, so that they can be timed with the embedding left out."""

import json
import os
from contextlib import contextmanager, redirect_stdout
from unittest import mock

from backstory.base.observability import logger
from backstory.db import connection
from backstory.db.migrate import migrate
from backstory.providers import builtin
from backstory_local import runtime
from backstory_local.model import fetch_model
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import local_queues
from backstory_local.template import load_template
from tests.support.api import Api, post_in_process

ADMIN_KEY = "benchmark-admin-key"


@contextmanager
def workbench(folder):
    """Yields the admin's API, on a Postgres with the settings of `backstory serve`."""
    with (
        embedded_postgres(folder / "postgres") as postgres,
        local_queues() as queues,
        (folder / "log").open("w") as log,
    ):
        migrate(postgres.url)
        os.environ.update(queues.environment, BACKSTORY_MODEL_DIR=str(fetch_model()))
        os.environ.update(BACKSTORY_DATABASE_URL=postgres.url, BACKSTORY_ADMIN_KEY=ADMIN_KEY)
        # Logs and metrics are still written, since that is part of a handler's time.
        logger.registered_handler.setStream(log)
        with redirect_stdout(log):
            yield Api(post_in_process, ADMIN_KEY)
        connection.close()


@contextmanager
def remembered_vectors():
    """Inside, the model runs once for each text. A second pass over the same texts is free of embedding."""
    known, embed = {}, builtin.embed

    def look_up(texts):
        new = [text for text in texts if text not in known]
        known.update(zip(new, embed(new), strict=True))
        return [known[text] for text in texts]

    with mock.patch.object(builtin, "embed", look_up):
        yield look_up


def search_event(admin):
    """The event that the gateway sends to the search function, once the authorizer has passed the admin key."""
    with mock.patch("backstory_local.gateway.invoke", wraps=runtime.invoke) as invoke:
        admin.call("search")
    return invoke.call_args.args[1]


def search_body(loaded, query):
    return json.dumps({"namespace": loaded.api.namespace, "actor_id": loaded.conversation.id, "query": query})


def search_handler(admin):
    """A function that runs the search handler alone, from its event to its JSON response."""
    event, handler = search_event(admin), runtime.load_handler(load_template().functions["search"])

    def search(loaded, query):
        response = handler(event | {"body": search_body(loaded, query)}, None)
        assert response["statusCode"] == 200, response

    return search


def vacuum():
    """What autovacuum does within a minute or so."""
    connection.connection().execute("VACUUM ANALYZE")
