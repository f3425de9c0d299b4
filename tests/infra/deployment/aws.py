"""The template's environments and roles, worked out for a stand-in account: moto's services and a local Postgres."""

import json
import secrets
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase

import boto3
import psycopg
from moto.moto_server.werkzeug_app import create_backend_app
from psycopg.conninfo import make_conninfo
from werkzeug.serving import WSGIRequestHandler, make_server

from backstory.db.provision import create_database
from backstory_local.model import fetch_model
from backstory_local.template import ROOT, load_template, read_document

TEMPLATE = read_document(ROOT / "template.yaml")
ROLES = read_document(ROOT / "infra/roles.yaml")["Resources"]


def properties(name):
    return TEMPLATE["Resources"][load_template().functions[name].logical_id]["Properties"]


def layers_of(name):
    layers = TEMPLATE["Globals"]["Function"]["Layers"] + properties(name).get("Layers", [])
    return [layer["Ref"].removesuffix("Layer").lower() for layer in layers]


def listed(value):
    return value if isinstance(value, list) else [value]


@dataclass
class Account:
    values: dict
    """What each reference in the template stands for here. A queue is known by its URL."""
    secrets_manager: object

    def resolve(self, value):
        if not isinstance(value, dict):
            return str(fetch_model()) if value == "/opt/model" else value
        (target,) = value.values()
        if target in TEMPLATE["Parameters"]:
            return str(TEMPLATE["Parameters"][target]["Default"])
        return self.values[target.removesuffix(".Arn")]

    def environment(self, name):
        shared = TEMPLATE["Globals"]["Function"]["Environment"]["Variables"]
        own = properties(name).get("Environment", {}).get("Variables", {})
        return {variable: self.resolve(value) for variable, value in (shared | own).items()}

    def allows(self, name, action, resource):
        role = ROLES[properties(name)["Role"]["Fn::GetAtt"].removeprefix("Roles.Outputs.") + "Role"]
        arguments = TEMPLATE["Resources"]["Roles"]["Properties"]["Parameters"]
        effects = {
            statement["Effect"]
            for policy in role["Properties"]["ManagedPolicyArns"]
            for statement in ROLES[policy["Ref"]]["Properties"]["PolicyDocument"]["Statement"]
            if any(fnmatchcase(action, pattern) for pattern in listed(statement["Action"]))
            for allowed in listed(statement["Resource"])
            if allowed == "*" or self.resolve(arguments[allowed["Ref"]]) == resource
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
        "AWS::StackName": "backstory",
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
