import json
import re
import sys

import httpx2
import psycopg
import pytest

from backstory_local.template import ROOT, load_template
from infra import invoke
from infra.relay import reachable_from_containers
from tests.support.api import wait_until


def test_a_container_is_given_the_local_stack_and_can_reach_it(stack):
    wait_until(lambda: stack.api().list_namespaces())
    ports = {int(port) for port in re.findall(r"127\.0\.0\.1:(\d+)", json.dumps(stack.settings))}
    with reachable_from_containers("127.0.0.2", ports) as host:
        variables = invoke.environment(stack.settings, host)
        # Where 127.0.0.2 is no address of this machine, as on macOS, Docker Desktop's name is used instead.
        assert host == ("127.0.0.2" if sys.platform == "linux" else "host.docker.internal")
        assert "127.0.0.1" not in json.dumps(variables)
        if sys.platform == "linux":
            psycopg.connect(variables["BACKSTORY_DATABASE_URL"]).close()
            assert httpx2.get(f"{variables['BACKSTORY_URL']}/health", trust_env=False).status_code == 200

    for function in load_template().functions.values():
        document = json.loads(invoke.with_environment(ROOT / "template.yaml", function, variables))
        given = document["Globals"]["Function"]["Environment"]["Variables"]
        given |= document["Resources"][function.logical_id]["Properties"]["Environment"]["Variables"]
        # SAM can fill in a parameter, but nothing that only a deployment would create.
        for reference in (value for value in given.values() if isinstance(value, dict)):
            assert reference.get("Ref") in {"AWS::StackName", *document["Parameters"]}, function.name


def test_without_docker_it_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["invoke", "search"])
    with pytest.raises(SystemExit, match="Not on PATH: sam, docker"):
        invoke.main()
