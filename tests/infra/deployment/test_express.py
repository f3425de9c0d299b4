"""The small profile from its migration on."""

import json
import re

import psycopg
import pytest

from backstory.db import deployment as database_deployment
from backstory_local import postgres as embedded
from backstory_local.template import ROOT
from tests.infra.deployment.front import front_of
from tests.infra.deployment.scripted_aws import xml_result
from tests.support.api import Api, post_in_process, process, user
from tests.support.provider import Http

BUSY = Http(400, b"<ErrorResponse><Error><Code>InvalidDBInstanceState</Code></Error></ErrorResponse>")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """As RDS hands it over: with Postgres's own log settings, and trusting whoever has got past its front."""
    monkeypatch.setattr(embedded, "INITDB_OPTIONS", ["--username=postgres", "--auth=trust", "--encoding=UTF8", "-N"])
    monkeypatch.setattr(embedded, "SETTINGS", {"unix_socket_directories": "", "fsync": "off", "timezone": "UTC"})
    with embedded.embedded_postgres(tmp_path / "cluster") as server:
        with psycopg.connect(server.url) as conn:
            conn.execute("CREATE ROLE rds_iam")
            port = conn.info.port
        with front_of(port) as server.front:
            server.front.asks_for_tokens = True
            server.log = tmp_path / "cluster" / embedded.LOG_FILE
            yield server


class Rds:
    """A parameter group takes effect at the next reboot, and the first reboot comes too soon."""

    def __init__(self, cluster):
        self.cluster, self.group, self.status, self.changes = cluster, "default", "in-sync", []

    def __call__(self, request):
        action = request.body["Action"]
        if action != "DescribeDBClusters":
            self.changes.append(action)
        if action == "ModifyDBCluster":
            self.group, self.status = request.body["DBClusterParameterGroupName"], "pending-reboot"
        if action == "RebootDBInstance":
            if self.changes.count(action) == 1:
                return BUSY
            self.status = "in-sync"
            with psycopg.connect(self.cluster.url, autocommit=True) as conn:
                conn.execute("ALTER SYSTEM SET log_min_error_statement = panic")
                conn.execute("ALTER SYSTEM SET log_error_verbosity = terse")
                conn.execute("SELECT pg_reload_conf()")
        return xml_result(
            action,
            f"""<DBClusters><DBCluster><DBClusterParameterGroup>{self.group}</DBClusterParameterGroup>
            <DBClusterMembers><DBClusterMember><DBInstanceIdentifier>express-instance-1</DBInstanceIdentifier>
            <DBClusterParameterGroupStatus>{self.status}</DBClusterParameterGroupStatus>
            </DBClusterMember></DBClusterMembers></DBCluster></DBClusters>""",
        )


def test_no_statement_uses_what_is_new_in_postgres_18_since_aws_may_choose_17():
    new_in_18 = re.compile(r"RETURNING[^\"\n]*\b(old|new)\.|\b(uuidv[47]|array_sort|array_reverse)\(|\bVIRTUAL\b")
    sources = [path for suffix in ("py", "sql") for path in (ROOT / "layers/core/backstory").rglob(f"*.{suffix}")]
    assert [path.name for path in sources if new_in_18.search(path.read_text())] == []


def test_the_small_profile_signs_in_with_tokens_and_logs_no_text(deployment, account, cluster, services, monkeypatch):
    monkeypatch.setattr(database_deployment, "_PAUSE_SECONDS", 0)
    monkeypatch.setattr(account, "parameters", {"Profile": "small", "MinCapacity": 0})
    outputs = {
        "Url": f"postgresql://127.0.0.1:{cluster.front.port}/backstory",
        "Cluster": "express",
        "ParameterGroups": json.dumps({"17": "other", "18": "quiet"}),
    }
    monkeypatch.setattr(account, "values", account.values | {f"Express.Outputs.{k}": v for k, v in outputs.items()})
    rds = services.default = Rds(cluster)

    for _ in range(2):
        outcome = deployment.run("migrate", {})
        assert outcome["Status"] == "SUCCESS", outcome
        assert (rds.group, rds.changes) == ("quiet", ["ModifyDBCluster", "RebootDBInstance", "RebootDBInstance"])
    assert ("migrate", "sqs:SendMessage") in deployment.calls

    api = Api(post_in_process, account.secret("AdminKeySecret")).new_namespace()
    added = api.remember("u", user("I keep bees"), user("I drink tea"), session_id="s")
    assert api.event(added)["status"] == "READY"
    assert api.search(actor_id="u", query="bees")["results"][0]["content"] == "I keep bees"
    api.context(actor_id="u", session_id="s", query="tea", max_tokens=500)
    api.delete(actor_id="u", selector={"contains": "bees"}, reason="asked")
    api.session_pop(actor_id="u", session_id="s")
    api.new_namespace().restore(records=api.export()["records"])
    deployment.run("sweeper", {})
    process()
    assert cluster.front.signed_in == {"postgres", "backstory_app"}

    with psycopg.connect(cluster.url, user="backstory_app", dbname="backstory") as conn:
        assert conn.execute("SELECT pg_has_role('rds_iam', 'member')").fetchone() == (True,)
        with pytest.raises(psycopg.errors.NotNullViolation):
            conn.execute("INSERT INTO backstory.namespaces (name) VALUES ('confidential')")
    assert "not-null" in cluster.log.read_text() and "confidential" not in cluster.log.read_text()

    connecting = {
        name: account.allows(name, "rds-db:connect", "Express.Outputs.OwnerUser") for name in ("migrate", "add")
    }
    assert connecting == {"migrate": True, "add": False}
    assert account.allows("add", "rds-db:connect", "Express.Outputs.ApplicationUser")
