"""The real handlers in this process, so that they can be timed with the embedding left out."""

import json
import os
from contextlib import contextmanager, redirect_stdout
from functools import cache
from unittest import mock

import numpy as np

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

_embed_and_guess = cache(builtin.embed_and_guess)
_label, _tokenize = cache(builtin.label), cache(lambda text, tokenize=builtin.tokenize: list(tokenize(text)))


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
def remembered_vectors(*, jitter=0):
    """Inside, the model and its tokenizer run once for each text, so a second pass is free of embedding.

    With `jitter`, a text's vector is that much astray each time, as if it were said again in other words.
    """
    chance = np.random.default_rng(0)

    def astray(text):
        vector, guess = _embed_and_guess(text)
        return vector + jitter * vector.std() * chance.standard_normal(len(vector), np.float32), guess

    remembered = {"label": lambda tokens: _label(tuple(tokens)), "tokenize": _tokenize}
    with mock.patch.multiple(builtin, embed_and_guess=astray if jitter else _embed_and_guess, **remembered):
        yield builtin.embed


def event_for(admin, operation):
    """The event that the gateway sends to a function, once the authorizer has passed the admin key."""
    with mock.patch("backstory_local.gateway.invoke", wraps=runtime.invoke) as invoke:
        admin.call(operation)
    return invoke.call_args.args[1]


def body_for(loaded, **fields):
    return json.dumps({"namespace": loaded.api.namespace, "actor_id": loaded.conversation.id, **fields})


def bare_handler(admin, operation):
    """A function that runs one handler alone, from its event to its JSON response."""
    event, handler = event_for(admin, operation), runtime.load_handler(load_template().functions[operation])

    def call(loaded, **fields):
        response = handler(event | {"body": body_for(loaded, **fields)}, None)
        assert response["statusCode"] in (200, 202), response
        return json.loads(response["body"])

    return call


def vacuum():
    """What autovacuum does within a minute or so."""
    connection.connection().execute("VACUUM ANALYZE")
