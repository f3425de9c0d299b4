from types import SimpleNamespace

import psycopg
import pytest
from botocore.client import BaseClient
from psycopg.conninfo import conninfo_to_dict

from backstory.base import aws, aws_secrets, settings
from backstory.db import connection, reminders, sign_in
from backstory_local import gateway, poller, runtime
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import local_queues
from backstory_local.template import load_template
from tests.infra.deployment.aws import stand_in_account
from tests.infra.deployment.front import front_of
from tests.infra.deployment.scripted_aws import scripted_aws
from tests.support.api import Api, post_in_process

# IAM has no separate actions for these.
ACTIONS = {
    "SendMessageBatch": "SendMessage",
    "DeleteMessageBatch": "DeleteMessage",
    "Converse": "InvokeModel",
    "Invoke": "InvokeFunction",
}
DEFAULT_PROJECT = "arn:aws:bedrock:us-east-1:123456789012:project/default"
RESOURCES = (
    "QueueUrl",
    "SecretId",
    "modelId",
    "FunctionName",
    "StackName",
    "EventBusName",
    "DBClusterIdentifier",
    "DBInstanceIdentifier",
)


class WatchedEnvironment(dict):
    """Holds what the template gives a function, and notes what else the function asks for."""

    def __init__(self, variables, note):
        super().__init__(variables)
        self.note = note

    def __missing__(self, variable):
        self.note(f"reads {variable}, which the template does not give it")
        raise KeyError(variable)

    def get(self, variable):
        try:
            return self[variable]
        except KeyError:
            return None


class Deployment:
    """Runs each handler with only its own variables, and holds every AWS call against its role."""

    def __init__(self, account):
        self.account = account
        self.cold = True
        self.from_lambda = {}
        self.calls = set()
        self.violations = set()

    def invoke(self, function, event):
        name = function.name
        make_api_call = BaseClient._make_api_call

        def note(violation):
            self.violations.add(f"{name} {violation}")

        def watched_call(client, operation, parameters):
            action = f"{client.meta.service_model.signing_name}:{ACTIONS.get(operation, operation)}"
            named = parameters["Entries"][0] if operation == "PutEvents" else parameters
            resource = next(named[name] for name in RESOURCES if name in named)
            self.calls.add((name, action))
            for needed in [resource, DEFAULT_PROJECT] if action.startswith("bedrock:") else [resource]:
                if not self.account.allows(name, action, needed):
                    note(f"calls {action} on {needed}, which its role does not allow")
            return make_api_call(client, operation, parameters)

        if self.cold:
            forget_instance()
        with pytest.MonkeyPatch.context() as patch:
            environment = WatchedEnvironment(self.account.environment(name) | {"_HANDLER": ""} | self.from_lambda, note)
            patch.setattr(settings, "os", SimpleNamespace(environ=environment))
            patch.setattr(BaseClient, "_make_api_call", watched_call)
            return runtime.invoke(function, event)

    def run(self, name, event):
        return self.invoke(load_template().functions[name], event)

    def skip_waits(self):
        with psycopg.connect(self.account.url_as("OwnerSecret")) as conn:
            conn.execute("UPDATE backstory.jobs SET due_at = now(); DELETE FROM backstory.breakers")
        self.run("sweeper", {})


def forget_instance():
    reminders._covered_until = sign_in._gave_up_at = 0
    connection.close()
    aws_secrets._last_read.clear()
    aws_secrets._provider().clear_cache()


@pytest.fixture(scope="session")
def account(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aurora")
    with (
        embedded_postgres(folder, {"fsync": "off"}) as postgres,
        local_queues() as queues,
        stand_in_account(postgres, queues) as account,
        scripted_aws() as account.services,
    ):
        account.postgres, account.queues = postgres, queues
        yield account


@pytest.fixture(scope="module")
def migrated(account):
    """Points this process's AWS clients at the account, and runs its migration."""
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in (account.queues.environment | account.services.environment).items():
            patch.setenv(variable, value)
        patch.setenv("AWS_ENDPOINT_URL_SECRETS_MANAGER", account.secrets_manager.meta.endpoint_url)
        aws.client.cache_clear()
        deployment = Deployment(account)
        assert deployment.run("migrate", {})["Status"] == "SUCCESS"
        assert deployment.violations == set()
        yield account
        aws.client.cache_clear()


@pytest.fixture
def services(migrated):
    """Bedrock, CloudFormation, Lambda and RDS."""
    migrated.services.reset()
    yield migrated.services
    migrated.services.reset()


@pytest.fixture
def front(migrated, monkeypatch):
    """Stands between the functions and the database."""
    with front_of(int(conninfo_to_dict(migrated.values["Database.Outputs.Url"])["port"])) as front:
        for output in ("Url", "ReaderUrl", "DirectUrl"):
            # One attempt to connect is then one connection.
            url = f"postgresql://127.0.0.1:{front.port}/backstory?sslmode=disable&gssencmode=disable"
            monkeypatch.setitem(migrated.values, f"Database.Outputs.{output}", url)
        yield front


@pytest.fixture
def deployment(migrated, monkeypatch):
    """Fails the test that uses it if a handler oversteps the template."""
    deployment = Deployment(migrated)
    monkeypatch.setattr(gateway, "invoke", deployment.invoke)
    monkeypatch.setattr(poller, "invoke", deployment.invoke)
    yield deployment
    forget_instance()
    gateway.forget_authorizations()
    assert deployment.violations == set()


@pytest.fixture
def deployed(deployment):
    """The admin key, through the gateway, in a new namespace of the deployment."""
    return Api(post_in_process, deployment.account.secret("AdminKeySecret")).new_namespace()
