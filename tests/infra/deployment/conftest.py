from types import SimpleNamespace

import pytest
from botocore.client import BaseClient

from backstory.base import aws_secrets, settings, sqs
from backstory.db import connection
from backstory_local import gateway, poller, runtime
from backstory_local.postgres import embedded_postgres
from backstory_local.queues import local_queues
from backstory_local.template import load_template
from tests.infra.deployment.aws import stand_in_account
from tests.support.api import Api, post_in_process

# IAM has no separate actions for batches.
ACTIONS = {"SendMessageBatch": "SendMessage", "DeleteMessageBatch": "DeleteMessage"}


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
        self.calls = set()
        self.violations = set()

    def invoke(self, function, event):
        name = function.name
        make_api_call = BaseClient._make_api_call

        def note(violation):
            self.violations.add(f"{name} {violation}")

        def watched_call(client, operation, parameters):
            action = f"{client.meta.service_model.signing_name}:{ACTIONS.get(operation, operation)}"
            resource = parameters.get("QueueUrl") or parameters.get("SecretId")
            self.calls.add((name, action))
            if not self.account.allows(name, action, resource):
                note(f"calls {action} on {resource}, which its role does not allow")
            return make_api_call(client, operation, parameters)

        if self.cold:
            forget_instance()
        with pytest.MonkeyPatch.context() as patch:
            environment = WatchedEnvironment(self.account.environment(name), note)
            patch.setattr(settings, "os", SimpleNamespace(environ=environment))
            patch.setattr(BaseClient, "_make_api_call", watched_call)
            return runtime.invoke(function, event)

    def run(self, name, event):
        return self.invoke(load_template().functions[name], event)


def forget_instance():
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
    ):
        account.postgres, account.queues = postgres, queues
        yield account


@pytest.fixture(scope="module")
def migrated(account):
    """Points this process's AWS clients at the account, and runs its migration."""
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in account.queues.environment.items():
            patch.setenv(variable, value)
        patch.setenv("AWS_ENDPOINT_URL_SECRETS_MANAGER", account.secrets_manager.meta.endpoint_url)
        sqs._create.cache_clear()
        deployment = Deployment(account)
        assert deployment.run("migrate", {})["Status"] == "SUCCESS"
        assert deployment.violations == set()
        yield account
        sqs._create.cache_clear()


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
