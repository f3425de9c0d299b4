"""The supervisor of the local stack: it starts the parts, keeps them running, and stops them in order."""

import http.client
import json
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from psycopg.conninfo import make_conninfo

from backstory.db.migrate import migrate
from backstory.db.provision import grant_application_role
from backstory_client import BackstoryError
from backstory_local.child import LOG_FILE, Child
from backstory_local.data_dir import claimed, default_data_dir, kept_secret, trim_log, write_private
from backstory_local.demo import load as load_demo
from backstory_local.environment import admin_key_for, check_settings, find_model, isolate_environment
from backstory_local.errors import StartupError
from backstory_local.network import HOST, listen, own_url
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import LocalQueues, local_queues
from backstory_local.welcome import welcome

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
START_SECONDS = 120
DRAIN_PATIENCE_SECONDS = 20


def serve(
    port: int = 8420,
    sqs_port: int | None = None,
    data_dir: Path | None = None,
    database_url: str | None = None,
    demo: bool = False,
    host: str = HOST,
) -> None:
    """Run the whole service on this machine until interrupted."""
    folder = (data_dir or default_data_dir()).expanduser().resolve()
    isolate_environment(host, embedded_database=database_url is None)
    check_settings()
    with _stopped_by_signals(), claimed(folder), ExitStack() as parts:
        listener = parts.enter_context(listen(port, "--port", host))
        host, port = listener.getsockname()[:2]
        url = own_url(host, port)
        admin_key = admin_key_for(folder)
        sqs_secret = kept_secret(folder / "sqs_secret")
        queues = parts.enter_context(local_queues(sqs_port or 0, sqs_secret, folder / "queues"))
        model_dir = str(find_model())
        postgres = None
        if database_url is None:
            postgres = parts.enter_context(embedded_postgres(folder / "postgres"))
            database_url = postgres.url
        functions_url = _migrate(database_url, kept_secret(folder / "database_password") if postgres else None)

        environment = os.environ | queues.environment
        environment |= {
            "BACKSTORY_URL": url,
            "BACKSTORY_ADMIN_KEY": admin_key,
            "BACKSTORY_DATABASE_URL": functions_url,
            "BACKSTORY_MODEL_DIR": model_dir,
        }
        description = {
            "url": url,
            "admin_key": admin_key,
            "database_url": database_url,
            "sqs_endpoint": queues.endpoint,
            "ingest_queue_url": queues.urls["IngestQueue"],
            "queue_urls": queues.urls,
        }
        write_private(folder / "stack.json", json.dumps(description, indent=2) + "\n")
        worker = Child("worker", folder, environment)
        parts.callback(worker.stop)

        def revive_processor() -> None:
            if postgres and not postgres.is_running():
                _say("Postgres stopped unexpectedly. Starting it again.")
                postgres.start()
            _revive(worker, before=queues.release_in_flight)

        parts.callback(_drain_ingest_queue, queues, revive_processor)
        api = Child("api", folder, environment, [listener.fileno()])
        parts.callback(listener.close)
        parts.callback(api.stop)
        _wait_until_healthy(url, api, folder)
        if demo:
            _load_demo(url, admin_key, functions_url)
        print(welcome(url, admin_key, folder, demo), flush=True)
        if not ip_address(host).is_loopback:
            _say(f"Other machines can reach the API on {host}, over plain HTTP. Put a TLS proxy in front of it.")
        while True:
            time.sleep(0.5)
            revive_processor()
            _revive(api)
            queues.drop_expired()
            trim_log(folder / LOG_FILE)


@contextmanager
def _stopped_by_signals() -> Iterator[None]:
    """The first signal starts an orderly stop. Later ones are ignored, since make and shells often pass one on."""

    def stop(*_: object) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    previous = {number: signal.signal(number, stop) for number in STOP_SIGNALS}
    if previous[signal.SIGHUP] == signal.SIG_IGN:  # under nohup
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        yield
    except KeyboardInterrupt:
        _say("Backstory has stopped.")
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def _migrate(url: str, password: str | None) -> str:
    """Returns the functions' connection string: given a password for it, that of a limited role, as on AWS."""
    try:
        migrate(make_conninfo(url, connect_timeout=10))
        if password is None:
            return url
        grant_application_role(url, "backstory_app", password)
        return make_conninfo(url, user="backstory_app", password=password)
    except psycopg.Error as error:
        raise StartupError(f"Could not prepare the database: {error}") from error


def _wait_until_healthy(url: str, api: Child, folder: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while api.is_running() and time.monotonic() < deadline:
        with suppress(OSError), closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=1)) as connection:
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.05)
    # Handlers log JSON. Anything else is a process's last words.
    lines = (folder / LOG_FILE).read_text(errors="replace").splitlines()
    cause = next((line for line in reversed(lines) if line and not line.startswith("{")), "It never became healthy.")
    raise StartupError(f"The API did not start. {cause}\nSee {folder / LOG_FILE}.")


def _load_demo(url: str, admin_key: str, database_url: str) -> None:
    try:
        load_demo(url, admin_key, database_url)
    except BackstoryError as error:
        raise StartupError(f"Could not load the demo: {error}") from error


def _revive(child: Child, before: Callable[[], None] = lambda: None) -> None:
    if not child.is_running():
        _say(f"The {child.name} process stopped unexpectedly. Starting it again; see {LOG_FILE}.")
        before()
        child.restart()


def _drain_ingest_queue(queues: LocalQueues, revive: Callable[[], None]) -> None:
    """See the queue out while it shrinks, so that a stopped stack's database holds all that producers sent."""
    queues.close_to_senders("IngestQueue")
    waiting, shrank_at = queues.depth("IngestQueue"), time.monotonic()
    if waiting:
        _say(f"Storing {waiting} messages from the ingest queue before stopping.")
    while waiting and time.monotonic() - shrank_at < DRAIN_PATIENCE_SECONDS:
        time.sleep(0.1)
        revive()
        if (depth := queues.depth("IngestQueue")) < waiting:
            waiting, shrank_at = depth, time.monotonic()
    if waiting:
        _say(f"{waiting} messages stay in the ingest queue until the next start.")


def _say(message: str) -> None:
    # After a hang-up there is no terminal, and the stop must still go on.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
