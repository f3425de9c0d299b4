import json
import re
import subprocess
import sys

from backstory.base.pings import PING
from backstory_local.model import fetch_model
from backstory_local.template import load_template
from tests.infra.deployment.aws import TEMPLATE, properties

SNAPSHOTTED = [name for name in load_template().functions if "SnapStart" in properties(name)]

INITIALISE = """
import os, random, runpy, sys, threading
import psutil, snapshot_restore_py

def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(print(f"{event} before the snapshot", flush=True) or 1)

sys.addaudithook(forbid)
for path in sys.argv[1:]:
    runpy.run_path(path, run_name="handler")

from backstory.base import aws
from backstory.providers import builtin

assert {"boto3", "jwt", "onnxruntime"} <= sys.modules.keys() and builtin._session.cache_info().currsize == 2
assert aws._session()._session._credentials is None
assert (psutil.Process().net_connections(), threading.active_count()) == ([], 1)

snapshot, draws = random.getstate(), set()
for instance in range(2):
    random.setstate(snapshot)
    for hook, arguments, options in snapshot_restore_py.get_after_restore():
        hook(*arguments, **options)
    draws.add(random.random())
assert len(draws) == 2
"""


def test_a_snapshot_holds_the_model_and_no_connection_credentials_or_random_state(account):
    assert SNAPSHOTTED == ["authorizer", "search", "context"]
    from_lambda = {
        "_HANDLER": "handler.handler",
        "AWS_LAMBDA_INITIALIZATION_TYPE": "snap-start",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": account.services.url,
        "AWS_CONTAINER_CREDENTIALS_FULL_URI": account.services.url,
    }
    environment = account.environment("authorizer") | account.environment("context") | from_lambda
    environment |= {"BACKSTORY_ISSUERS": '{"a": {}}', "BACKSTORY_MODEL_DIR": str(fetch_model())}
    sources = [load_template().functions[name].source for name in SNAPSHOTTED]
    result = subprocess.run([sys.executable, "-c", INITIALISE, *sources], env=environment, capture_output=True)
    assert result.returncode == 0, (result.stdout + result.stderr).decode()


def names_in(value):
    """What a part of the template mentions, also through conditions."""
    names = set(re.findall(r'(?:"Ref": "|"Condition": "|"Fn::If": \["|\$\{)(\w+)', json.dumps(value)))
    return names.union(*(names_in(TEMPLATE["Conditions"][name]) for name in names & TEMPLATE["Conditions"].keys()))


def test_whatever_changes_an_aliased_function_publishes_a_new_version():
    layers = {name for name in TEMPLATE["Resources"] if name.endswith("Layer")}
    # These reach a function through the database's outputs.
    changing = {"Reader", "SubnetIds"} | names_in(TEMPLATE["Globals"])
    for name in SNAPSHOTTED:
        changing |= names_in(properties(name))
        for field in ("Description", "VersionDescription"):
            assert properties(name)[field] == {"Fn::GetAtt": "Migration.Digest"}
    assert changing & (layers | TEMPLATE["Parameters"].keys()) <= names_in(TEMPLATE["Resources"]["Migration"])


def test_each_alias_is_kept_active():
    for name in SNAPSHOTTED:
        assert json.loads(properties(name)["Events"]["Ping"]["Properties"]["Input"]) == PING
