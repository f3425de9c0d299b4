"""The emulated account: starting it, running the SAM CLI against it, and reading what it found."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress

import boto3
import httpx2
import psutil

from backstory_local.queues import NO_AWS_ACCOUNT
from backstory_local.template import ROOT
from tests.deploy_check.ports import reserved_port
from tests.deploy_check.programs import TOOLS

# MiniStack takes this key for the account's root.
_CREDENTIALS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
_PATIENCE_SECONDS = 1800


class CheckError(Exception):
    pass


class Account:
    def __init__(self, folder):
        self.folder, self.port = folder, reserved_port()
        self.url = f"http://127.0.0.1:{self.port}"
        (folder / "journal").touch()
        # With a recent time here, SAM does not ask the internet for a newer version of itself.
        (folder / "metadata.json").write_text(json.dumps({"lastVersionCheck": time.time()}))
        own = {
            "AWS_ENDPOINT_URL": self.url,
            "no_proxy": "127.0.0.1",
            "SAM_CLI_TELEMETRY": "0",
            "__SAM_CLI_APP_DIR": str(folder),
            # MiniStack would otherwise remove the containers of any other MiniStack on this machine.
            "DOCKER_HOST": f"unix://{folder}/no-docker",
            "TMPDIR": str(folder),
        }
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "BACKSTORY_"))}
        self.environment = inherited | NO_AWS_ACCOUNT | _CREDENTIALS | own

    def client(self, service, key="test", secret="test"):
        return boto3.Session(key, secret, region_name="us-east-1").client(service, endpoint_url=self.url)

    def journal(self, field):
        """The entries that have this field. A last line may be half written."""
        entries = map(json.loads, (self.folder / "journal").read_text().split("\n")[:-1])
        return [entry for entry in entries if field in entry]

    def problems(self):
        return list(dict.fromkeys(entry["problem"] for entry in self.journal("problem")))

    def require_no_problems(self):
        if self.problems():
            raise CheckError("A function has crashed or overstepped the template")

    def wait_until(self, condition, what, seconds=300):
        """It gives up at once if a function has crashed or overstepped, which a retry would only hide."""
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            self.require_no_problems()
            if time.monotonic() > deadline:
                raise CheckError(f"Gave up waiting for {what}")
            time.sleep(0.2)
        return result

    def sam(self, *arguments, succeeds=True, environment=None):
        """Returns what the command printed."""
        log_path = self.folder / "sam.log"
        with (
            log_path.open("wb") as log,
            _running([TOOLS / "bin/sam", *arguments], self.environment | (environment or {}), log) as sam,
        ):
            self.wait_until(lambda: sam.poll() is not None, f"sam {arguments[0]}", _PATIENCE_SECONDS)
        if (sam.returncode == 0) != succeeds:
            raise CheckError(f"sam {arguments[0]} exited with {sam.returncode}:\n{log_path.read_text()[-6000:]}")
        return log_path.read_text()

    @contextmanager
    def emulated(self, **setup):
        settings = {
            "DEPLOY_CHECK_SETUP": json.dumps(setup | {"folder": self.folder}, default=str),
            "GATEWAY_PORT": str(self.port),
            "MINISTACK_HOST": "127.0.0.1",
            # Each call is held against the caller's policies.
            "AUTH": "true",
            # Without these three, it would listen on every address.
            "BIND_HOST": "127.0.0.1",
            "IOT_MTLS_ENABLED": "0",
            "SFTP_ENABLED": "0",
        }
        command, log_path = [TOOLS / "bin/python", "-m", "tests.deploy_check.emulator"], self.folder / "emulator.log"
        with log_path.open("wb") as log, _running(command, self.environment | settings, log) as emulator:
            self.wait_until(lambda: emulator.poll() is not None or self._answers(), "the emulator")
            if emulator.poll() is not None:
                raise CheckError(f"The emulator did not start:\n{log_path.read_text()[-3000:]}")
            yield

    def _answers(self):
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/_ministack/health", trust_env=False).is_success


@contextmanager
def _running(command, environment, log):
    """Ends the process with all that it has started, which includes functions in process groups of their own."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
    with subprocess.Popen(command, cwd=ROOT, env=environment, **streams) as child:
        try:
            yield child
        finally:
            if child.poll() is None:
                for process in psutil.Process(child.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
                child.kill()
