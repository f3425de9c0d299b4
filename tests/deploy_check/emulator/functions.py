"""Runs each function under Lambda's runtime interface emulator, as `sam local invoke` does, but in no container."""

import io
import json
import os
import platform
import re
import socket
import subprocess
import tempfile
import threading
import time
import zipfile
from collections import defaultdict
from http.client import HTTPConnection
from importlib.metadata import distribution
from pathlib import Path

from ministack.services import lambda_svc

from tests.deploy_check.emulator import resources, roles
from tests.deploy_check.emulator.shared import FOLDER, SETUP, record
from tests.deploy_check.ports import reserved_port

_ARCHITECTURE = platform.machine().replace("aarch64", "arm64")
_EMULATOR = distribution("aws-sam-cli").locate_file(f"samcli/local/rapid/aws-lambda-rie-{_ARCHITECTURE}")
_BOOTSTRAP = Path(__file__).with_name("bootstrap.py")
# The template's timeouts are for a core of a function's own, and this machine may be busy.
_SECONDS = 600

_instances, _unpacked = {}, {}
_locks = defaultdict(threading.Lock)


def install():
    lambda_svc._execute_function_warm = _invoke
    # No snapshot is taken. The version starts like any other.
    lambda_svc._snapstart_provision_version_async = lambda name, version: version["config"].update(State="Active")


def _invoke(function, event, request_id):
    """Each version of a function has one instance, which is replaced when the function changes."""
    config = function["config"]
    name, revision = (config["FunctionName"], config["Version"]), config["RevisionId"]
    with _locks[name]:
        if name not in _instances or _instances[name].revision != revision:
            if name in _instances:
                _instances.pop(name).stop()
            _instances[name] = _Instance(config, function["code_zip"], revision)
        return _instances[name].invoke(event)


class _Instance:
    def __init__(self, config, code_zip, revision):
        self.revision, self.port = revision, reserved_port()
        self.name = re.search(r"([A-Za-z]+)Function", config["FunctionName"])[0]
        code = _unpack(config["CodeSha256"], code_zip)
        environment = _environment(config, code) | roles.credentials_for(self.name, config)
        # By default the emulator would listen on every address.
        command = [_EMULATOR, "--runtime-interface-emulator-address", f"127.0.0.1:{self.port}"]
        command += ["--runtime-api-address", f"127.0.0.1:{reserved_port()}", "--log-level", "error"]
        command += [*SETUP.python, _BOOTSTRAP, FOLDER / "journal", self.name, config["Handler"]]
        with (FOLDER / "functions.log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=code, env=environment, stdout=log, stderr=log)
        while self.process.poll() is None and not _is_listening(self.port):
            time.sleep(0.02)

    def invoke(self, event):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_SECONDS)
        connection.request("POST", "/2015-03-31/functions/function/invocations", json.dumps(event))
        response = connection.getresponse()
        body = response.read()
        connection.close()
        if response.status != 200 or b'"errorType"' in body:
            record(problem=f"{self.name} crashed: {body[:300].decode(errors='replace')}")
            return {"body": {"errorMessage": "crashed"}, "error": True}
        record(ran=self.name)
        return {"body": json.loads(body)}

    def stop(self):
        self.process.terminate()
        self.process.wait()


def _environment(config, code):
    variables, endpoint = config["Environment"]["Variables"], f"http://127.0.0.1:{os.environ['GATEWAY_PORT']}"
    layers = [_unpack(layer["Arn"], lambda_svc._resolve_layer_zip(layer)) for layer in config["Layers"]]
    api = resources.api_of_stack.get(variables["POWERTOOLS_SERVICE_NAME"])
    return {
        **{name: _for_this_machine(str(value), layers) for name, value in variables.items()},
        "PYTHONPATH": os.pathsep.join([str(code), *(str(layer / "python") for layer in layers), SETUP.runtime_client]),
        "LAMBDA_TASK_ROOT": str(code),
        "_HANDLER": config["Handler"],
        "AWS_LAMBDA_FUNCTION_TIMEOUT": str(_SECONDS),
        "AWS_REGION": roles.REGION,
        "AWS_DEFAULT_REGION": roles.REGION,
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_EC2_METADATA_DISABLED": "true",
        # The MCP server would otherwise call the API at its address on AWS.
        "BACKSTORY_URL": f"{endpoint}/_aws/execute-api/{api}/$default",
    }


def _for_this_machine(value, layers):
    """A path under /opt becomes one in the function's layers, and a cluster's address that of a local Postgres."""

    def in_layers(path):
        found = [layer / path[1] for layer in layers if (layer / path[1]).exists()]
        if not found:
            record(problem=f"No layer of the function holds {path[0]}")
        return str(found[0]) if found else path[0]

    def on_loopback(url):
        port = roles.iam_sign_in.server_address[1] if url[1] == "small" else SETUP.postgres_ports["private"]
        return f"postgresql://127.0.0.1:{port}/{url[2]}?sslmode=disable&gssencmode=disable"

    value = re.sub(r"/opt/([\w.-]+)", in_layers, value)
    return re.sub(r"postgresql://([^.]+)[^/]*/(\w+).*", on_loopback, value)


def _unpack(key, content):
    with _locks[key]:
        if key not in _unpacked:
            _unpacked[key] = Path(tempfile.mkdtemp(dir=FOLDER))
            zipfile.ZipFile(io.BytesIO(content)).extractall(_unpacked[key])
            # An unbuilt layer names what it borrows from this machine.
            if (borrowed := _unpacked[key] / "borrowed.json").exists():
                for name, target in json.loads(borrowed.read_text()).items():
                    (_unpacked[key] / name).symlink_to(target)
        return _unpacked[key]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
