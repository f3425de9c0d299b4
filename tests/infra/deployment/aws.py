"""The template's environments and roles, worked out for a stand-in account: moto's services and a local Postgres."""

import json
import secrets
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import boto3
import psycopg
from moto.moto_server.werkzeug_app import create_backend_app
from psycopg.conninfo import make_conninfo
from werkzeug.serving import WSGIRequestHandler, make_server

from backstory.db.provision import create_database
from backstory_local import poller
from backstory_local.model import fetch_model
from backstory_local.template import ROOT, load_template, read_document
from tests.infra.deployment.intrinsics import Stack
from tests.support.api import unique

TEMPLATE = read_document(ROOT / "template.yaml")
_ROLES_DOCUMENT = read_document(ROOT / "infra/roles.yaml")
ROLES = _ROLES_DOCUMENT["Resources"]


def properties(name):
    return TEMPLATE["Resources"][load_template().functions[name].logical_id]["Properties"]


def layers_of(name):
    layers = TEMPLATE["Globals"]["Function"]["Layers"] + properties(name).get("Layers", [])
    return [layer["Ref"].removesuffix("Layer").lower() for layer in layers]


def listed(value):
    return value if isinstance(value, list) else [value]


def send_turns(account, body, group="u"):
    url = account.values["IngestQueue"]
    poller.sqs_client().send_message(
        QueueUrl=url, MessageBody=body, MessageGroupId=group, MessageDeduplicationId=unique("message")
    )


def _arn(action, resource):
    here = "us-east-1:123456789012"
    match action.split(":"):
        case _ if resource.startswith("arn:"):
            return resource
        case ["bedrock", _] if resource.startswith("us."):
            return f"arn:aws:bedrock:{here}:inference-profile/{resource}"
        case ["bedrock", _]:
            return f"arn:aws:bedrock:us-east-1::foundation-model/{resource}"
        case ["events", _]:
            return f"arn:aws:events:{here}:event-bus/{resource}"
        case ["lambda", _]:
            return f"arn:aws:lambda:{here}:function:{resource}"
        case ["rds", operation]:
            return f"arn:aws:rds:{here}:{'db' if 'Instance' in operation else 'cluster'}:{resource}"
    return resource


@dataclass
class Account:
    values: dict
    """What each reference in the template stands for here. A queue is known by its URL."""
    secrets_manager: object
    parameters: dict = field(default_factory=dict)

    @property
    def stack(self):
        return Stack(TEMPLATE, self.parameters, self.values)

    def environment(self, name):
        shared = TEMPLATE["Globals"]["Function"]["Environment"]["Variables"]
        own = properties(name).get("Environment", {}).get("Variables", {})
        variables = self.stack.resolve(shared | own)
        return {name: str(fetch_model()) if value == "/opt/model" else value for name, value in variables.items()}

    def allows(self, name, action, resource):
        """Bedrock's and RDS's resources are given by id. A condition is taken as met, except that on a profile."""
        roles = self.stack.nested("Roles", _ROLES_DOCUMENT)
        role = roles.properties(properties(name)["Role"]["Fn::GetAtt"].removeprefix("Roles.Outputs.") + "Role")
        effects = {
            statement["Effect"]
            for policy in role["ManagedPolicyArns"]
            for statement in roles.properties(policy)["PolicyDocument"]["Statement"]
            if any(fnmatchcase(action, pattern) for pattern in listed(statement["Action"]))
            if "bedrock:InferenceProfileArn" not in statement.get("Condition", {}).get("ArnLike", {})
            for allowed in listed(statement["Resource"])
            if fnmatchcase(_arn(action, resource), allowed)
        }
        return effects == {"Allow"}

    def secret(self, reference):
        return self.secrets_manager.get_secret_value(SecretId=self.values[reference])["SecretString"]

    def put_secret(self, reference, text):
        self.secrets_manager.put_secret_value(SecretId=self.values[reference], SecretString=text)

    def url_as(self, secret_output):
        login = json.loads(self.secret(f"Database.Outputs.{secret_output}"))
        return make_conninfo(self.values["Database.Outputs.Url"], user=login["username"], password=login["password"])


class _Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


@contextmanager
def stand_in_account(postgres, queues):
    """An account in which the migration has not yet run. As on Aurora, the database's owner is no superuser."""
    owner = {"username": "backstory_owner", "password": secrets.token_hex(16)}
    with psycopg.connect(postgres.url, autocommit=True) as conn:
        conn.execute(f"CREATE ROLE backstory_owner LOGIN CREATEDB CREATEROLE PASSWORD '{owner['password']}'")
        port = conn.info.port
    url = f"postgresql://127.0.0.1:{port}/backstory"
    create_database(make_conninfo(url, user=owner["username"], password=owner["password"]))
    # Aurora lets the owner do this one thing that here takes a superuser.
    with psycopg.connect(postgres.url, dbname="backstory") as conn:
        conn.execute("CREATE EXTENSION vector")
    texts = {
        "Database.Outputs.OwnerSecret": json.dumps(owner),
        "Database.Outputs.ApplicationSecret": json.dumps(
            {"username": "backstory_app", "password": secrets.token_hex(16)}
        ),
        "AdminKeySecret": secrets.token_hex(24),
        "ProvidersSecret": TEMPLATE["Resources"]["ProvidersSecret"]["Properties"]["SecretString"],
    }
    values = queues.urls | {
        "Database.Outputs.Url": url,
        "Database.Outputs.DirectUrl": url,
        "Database.Outputs.ReaderUrl": make_conninfo(url, options="-c default_transaction_read_only=on"),
    }
    server = make_server("127.0.0.1", 0, create_backend_app("secretsmanager"), threaded=True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name="us-east-1")
    with closing(session.client("secretsmanager", endpoint_url=f"http://127.0.0.1:{server.server_port}")) as client:
        for reference, text in texts.items():
            values[reference] = client.create_secret(Name=secrets.token_hex(8), SecretString=text)["ARN"]
        try:
            yield Account(values, client)
        finally:
            server.shutdown()
