"""Runs `backstory serve` as a user would."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import boto3

from tests.support.api import LiveApi, post_over_http, wait_until


@dataclass
class Stack:
    process: subprocess.Popen
    data_dir: Path
    settings: dict
    """What stack.json holds."""

    @property
    def url(self):
        return self.settings["url"]

    @property
    def admin_key(self):
        return self.settings["admin_key"]

    def api(self):
        return LiveApi(post_over_http(self.url), self.admin_key)

    def sqs(self):
        session = boto3.Session(aws_access_key_id="test", aws_secret_access_key="test", region_name="us-east-1")
        return session.client("sqs", endpoint_url=self.settings["sqs_endpoint"])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment():
    """This process's environment, without the developer's own settings or the in-process stack's."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("BACKSTORY_", "OPENAI_", "AWS_"))}
    return kept | {"AWS_EC2_METADATA_DISABLED": "true"}


@contextmanager
def running_stack(data_dir, *arguments, environment=None):
    data_dir = Path(data_dir)
    output = data_dir.with_name(f"{data_dir.name}.out")
    command = [sys.executable, "-m", "backstory_local", "--port", "0", "--data-dir", str(data_dir)]
    with output.open("wb") as log:
        env = clean_environment() | (environment or {})
        process = subprocess.Popen([*command, *arguments], env=env, stdout=log, stderr=subprocess.STDOUT)
    try:
        wait_until(lambda: (data_dir / "stack.json").exists() or process.poll() is not None, seconds=300)
        assert process.poll() is None, output.read_text()
        yield Stack(process, data_dir, json.loads((data_dir / "stack.json").read_text()))
    finally:
        process.terminate()
        process.wait(60)
