import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import psycopg
import pytest

from backstory.db import deployment as database_deployment
from backstory.db import migrate as migrations
from tests.support.api import user, wait_until


@pytest.fixture
def cloudformation(deployment):
    """Sends the custom resource a request, and returns the answer that it uploads."""
    answers, failures = [], []

    class Bucket(BaseHTTPRequestHandler):
        def do_PUT(self):
            assert not self.headers["content-type"]
            answer = json.loads(self.rfile.read(int(self.headers["content-length"])))
            if not failures:
                answers.append(answer)
            self.send_response(failures.pop() if failures else 200)
            self.end_headers()

    def send(request_type, **fields):
        with HTTPServer(("127.0.0.1", 0), Bucket) as bucket:
            threading.Thread(target=bucket.serve_forever, args=(0.01,), daemon=True).start()
            ids = {"StackId": "stack", "RequestId": "request", "LogicalResourceId": "Migration"}
            url = f"http://127.0.0.1:{bucket.server_port}/signed"
            deployment.run("migrate", {"RequestType": request_type, "ResponseURL": url, **ids, **fields})
            bucket.shutdown()
        assert answers[-1].items() >= ids.items()
        return answers.pop()

    send.failures = failures
    return send


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    folder = shutil.copytree(migrations._MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(migrations, "_MIGRATIONS", folder)
    return folder


def test_cloudformation_is_answered_under_one_id(cloudformation, deployed):
    created = cloudformation("Create")
    assert created["Status"] == "SUCCESS"
    for request_type in ("Update", "Delete"):
        answer = cloudformation(request_type, PhysicalResourceId=created["PhysicalResourceId"])
        assert (answer["Status"], answer["PhysicalResourceId"]) == ("SUCCESS", created["PhysicalResourceId"])
    assert deployed.list_namespaces()["namespaces"]


def test_a_failed_migration_is_reported_and_undone_and_the_rollback_succeeds(cloudformation, next_release, account):
    broken = next_release / "9001_broken.sql"
    broken.write_text("CREATE TABLE backstory.half_done (); SELECT no_such_function()")
    answer = cloudformation("Update")
    assert answer["Status"] == "FAILED"
    assert "no_such_function" in answer["Reason"]
    assert cloudformation("Delete")["Status"] == "SUCCESS"
    with psycopg.connect(account.url_as("OwnerSecret")) as conn:
        assert conn.execute("SELECT to_regclass('backstory.half_done')").fetchone() == (None,)
    broken.unlink()
    assert cloudformation("Update")["Status"] == "SUCCESS"


def test_a_migration_that_waits_for_a_table_lets_the_running_version_work(deployed, next_release, account):
    added = next_release / "9002_column.sql"
    added.write_text("ALTER TABLE backstory.events ADD COLUMN next_release text; CREATE TABLE backstory.later ()")
    owner = account.url_as("OwnerSecret")
    with ThreadPoolExecutor(1) as pool, psycopg.connect(owner) as slow_reader:
        slow_reader.execute("SELECT FROM backstory.events")
        migrating = pool.submit(migrations.migrate, owner)
        wait_until(lambda: slow_reader.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        deployed.add(actor_id="u", turns=[user("during the upgrade")])
        assert not migrating.done()
    assert migrating.result() == ["9002_column"]
    with psycopg.connect(account.url_as("ApplicationSecret")) as conn:
        conn.execute("INSERT INTO backstory.later DEFAULT VALUES")

    # Rolling the code back meets a schema that is ahead of it.
    added.unlink()
    assert migrations.migrate(owner) == []
    with psycopg.connect(owner) as conn:
        conn.execute("DROP TABLE backstory.later; ALTER TABLE backstory.events DROP COLUMN next_release")


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TABLE backstory.mine ()",
        "CREATE TABLE public.mine ()",
        "CREATE SCHEMA mine",
        "ALTER TABLE backstory.messages ADD COLUMN mine text",
        "DROP TABLE backstory.messages CASCADE",
        "TRUNCATE backstory.messages CASCADE",
        "DELETE FROM backstory.migrations",
        "UPDATE backstory.installation SET hash_key = ''",
        "CREATE ROLE mine",
    ],
)
def test_the_functions_role_cannot_change_the_schema(statement, deployment):
    with (
        psycopg.connect(deployment.account.url_as("ApplicationSecret")) as conn,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        conn.execute(statement)


def test_the_functions_role_leaves_connections_for_others(deployment):
    with psycopg.connect(deployment.account.url_as("ApplicationSecret")) as conn:
        query = "SELECT rolconnlimit, current_setting('max_connections')::integer FROM pg_roles WHERE rolname = user"
        limit, max_connections = conn.execute(query).fetchone()
    assert 0 < limit <= max_connections * 0.9


def test_a_deployment_to_another_cluster_fails_and_its_rollback_succeeds(cloudformation, front):
    kept, empty = ({"Cluster": f"postgresql://{host}:5432/backstory"} for host in ("kept.test", "empty.test"))
    resource_id = cloudformation("Create", ResourceProperties=kept)["PhysicalResourceId"]

    def update(resource_id, old, new):
        return cloudformation(
            "Update", PhysicalResourceId=resource_id, OldResourceProperties=old, ResourceProperties=new
        )

    attempts = front.attempts
    # The second id is that of a stack of release 0.1.0.
    for known_as in (resource_id, "backstory-schema"):
        refused = update(known_as, kept, empty)
        assert (refused["Status"], refused["PhysicalResourceId"]) == ("FAILED", known_as)
        assert "DatabaseSnapshot" in refused["Reason"]
    assert front.attempts == attempts
    assert update(resource_id, empty, kept)["Status"] == "SUCCESS"
    upgraded = update("backstory-schema", kept, {"Cluster": kept["Cluster"] + "?sslmode=verify-full"})
    assert (upgraded["Status"], upgraded["PhysicalResourceId"]) == ("SUCCESS", resource_id)


def test_the_migration_outlasts_a_database_and_a_bucket_that_are_away(cloudformation, front, monkeypatch):
    monkeypatch.setattr(database_deployment, "_PAUSE_SECONDS", 0)
    front.sleep(attempts_to_wake=3)
    cloudformation.failures.append(500)
    assert cloudformation("Update")["Status"] == "SUCCESS"
    monkeypatch.setattr(database_deployment, "_RETRY_FOR_SECONDS", 0)
    front.sleep(attempts_to_wake=3)
    assert cloudformation("Update")["Status"] == "FAILED"


def test_layers_that_do_not_load_fail_the_deployment_with_the_cure(cloudformation, monkeypatch):
    monkeypatch.setitem(sys.modules, "backstory.db.deployment", None)
    assert "ARCHITECTURE=" in cloudformation("Update")["Reason"]
