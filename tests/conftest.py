import os
from functools import lru_cache
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from backstory.db import connection
from backstory.db.migrate import migrate
from backstory.providers import builtin
from backstory_local.model import fetch_model
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import local_queues
from tests.support.api import Api, post_in_process
from tests.support.clocks import hangs, long_waits, one_day, take_seconds  # noqa: F401
from tests.support.long_tests import pytest_addoption, pytest_collection_modifyitems  # noqa: F401
from tests.support.provider import scripted_provider
from tests.support.stack import clean_environment, running_stack

ADMIN_KEY = "test-admin-key"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Hypothesis also draws literals from the source that is imported by then, which depends on the tests that ran before.
# It has no setting for that. This fails if the name goes.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", Constants)


def pytest_configure():
    # The developer's own keys and accounts stay out of reach, and no framework reports home.
    environment = clean_environment()
    os.environ.clear()
    os.environ.update(environment, HF_HUB_DISABLE_TELEMETRY="1", OPENAI_AGENTS_DISABLE_TRACING="1")
    os.environ.update(LANGSMITH_TRACING="false", OTEL_SDK_DISABLED="true", ORT_DISABLE_TELEMETRY="1")
    # As in the template: numpy's idle threads would spin on the other worker's core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@pytest.fixture(scope="session")
def provider():
    with scripted_provider() as server:
        yield server


@pytest.fixture
def model(provider):
    """A scripted chat or embedding model. `model.name` goes into a namespace's `model_spec`."""
    return provider.new_model()


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with embedded_postgres(tmp_path_factory.mktemp("postgres"), settings={"fsync": "off"}) as server:
        migrate(server.url)
        yield server


@pytest.fixture(scope="session")
def queues():
    with local_queues() as served:
        yield served


@pytest.fixture(scope="session")
def admin(postgres, queues, provider):
    """The handlers in this process, behind the gateway. Nothing consumes the queues until a test says so."""
    os.environ.update(queues.environment | provider.environment)
    os.environ.update(
        BACKSTORY_DATABASE_URL=postgres.url, BACKSTORY_ADMIN_KEY=ADMIN_KEY, BACKSTORY_MODEL_DIR=str(fetch_model())
    )
    yield Api(post_in_process, ADMIN_KEY)
    connection.close()


@pytest.fixture(scope="session", autouse=True)
def _remember_what_the_model_gave():
    """Many tests say the same things, so the real model reads each text once."""
    remembered = lru_cache(maxsize=20_000)(builtin._run)
    with mock.patch.object(builtin, "_run", lambda graph, tokens: remembered(graph, tuple(tokens))):
        yield


@pytest.fixture(autouse=True)
def _drop_leftover_work(request):
    """The queues are shared, so a later test would otherwise wait for whatever this one added and never processed."""
    yield
    if "admin" in request.fixturenames:
        connection.connection().execute(
            """UPDATE backstory.events SET status = 'SKIPPED', stage = NULL WHERE status IN ('ACCEPTED', 'PROCESSING');
               DELETE FROM backstory.jobs WHERE task <> 'erase'"""
        )


@pytest.fixture
def api(admin):
    """`admin`, in a new namespace."""
    return admin.new_namespace()


@pytest.fixture
def sql(admin):
    """Runs a statement on the in-process database, and gives its rows."""

    def run(statement, *values):
        cursor = connection.connection().execute(statement, values or None)
        return cursor.fetchall() if cursor.description is not None else []

    return run


@pytest.fixture(scope="session")
def stack(tmp_path_factory, provider):
    """A real `backstory serve`, shared by the tests that leave it running."""
    with running_stack(tmp_path_factory.mktemp("stack") / "data", environment=provider.environment) as running:
        yield running


@pytest.fixture
def live(stack):
    """The admin key over HTTP, in a new namespace of `stack`."""
    return stack.api().new_namespace()
