"""One version of Backstory, running as `backstory serve` with its own clients, and what it spends. It needs Linux."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
from packaging.requirements import Requirement

from layers.uv import ROOT, uv
from tests.support.stack import clean_environment, running_stack

AGENTS = Path(__file__).with_name("agents")
NODE_MODULES = ROOT / "client/typescript/node_modules"

_UNSETTLED = "SELECT FROM backstory.events WHERE status IN ('ACCEPTED', 'PROCESSING') LIMIT 1"
_FAILED = "SELECT FROM backstory.events WHERE status = 'FAILED'"
_BYTES_STORED = """
SELECT sum(pg_total_relation_size(oid))::bigint FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'backstory'::regnamespace
"""


def unpack(ref, folder):
    """Unpack a git ref. It gets the libraries that this environment lacks, and shares the rest, as is fair."""
    archive = folder.with_suffix(".tar")
    subprocess.run(["git", "archive", "--output", archive, ref], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder, filter="data")
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    needed = [*project["dependencies"], *project["optional-dependencies"]["local"]]
    if lacking := [line for line in needed if not _is_installed(Requirement(line))]:
        target = ["--python", sys.executable, "--target", folder / "libraries"]
        uv("pip", "install", "--quiet", "--no-deps", *target, *lacking)
    return folder


def _is_installed(requirement):
    found = importlib.metadata.distributions(name=requirement.name)
    return any(one.version in requirement.specifier for one in found)


@contextmanager
def running_release(source, folder):
    folder.mkdir()
    path = os.pathsep.join(str(source / part) for part in ("layers/core", "client", "infra/local", "libraries"))
    with ExitStack() as cleanup:
        stack = cleanup.enter_context(running_stack(folder / "data", environment={"PYTHONPATH": path}))
        database = cleanup.enter_context(psycopg.connect(stack.settings["database_url"], autocommit=True))
        settings = {"BACKSTORY_URL": stack.url, "BACKSTORY_API_KEY": stack.admin_key, "BACKSTORY_NAMESPACE": "default"}
        environment = clean_environment() | settings | {"PYTHONPATH": path, "LANGSMITH_TRACING": "false"}
        commands = {
            "LangGraph": [sys.executable, "-P", AGENTS / "langgraph_agent.py"],
            "the AI SDK": ["node", _built_for_node(source, folder / "typescript")],
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment}
        agents = {name: cleanup.enter_context(subprocess.Popen(command, **pipes)) for name, command in commands.items()}
        yield Release(stack, database, agents)


def _built_for_node(source, folder):
    """Compile the TypeScript client, and return the path of an agent that imports it."""
    shutil.copytree(source / "client/typescript", folder, ignore=shutil.ignore_patterns("node_modules", "build"))
    (folder / "node_modules").symlink_to(NODE_MODULES)
    subprocess.run([NODE_MODULES / ".bin/tsc", "--noCheck", "--declaration", "false", "-p", folder], check=True)
    return shutil.copy(AGENTS / "ai_sdk_agent.mjs", folder)


class Release:
    def __init__(self, stack, database, agents):
        self.api, self._database, self._agents = stack.api(), database, agents
        self.api.namespace = "default"
        self.api.whoami()
        self._root = psutil.Process(stack.process.pid)
        (self._gateway,) = [one for one in self._root.children() if "backstory_local.api" in one.cmdline()]

    def timed(self, call):
        """The milliseconds of a call: the processor time of the API, its connections and any agent, and the clock's."""
        ports = {connection.laddr.port for connection in self._gateway.net_connections()}
        backends = self._database.execute("SELECT pid, client_port FROM pg_stat_activity")
        pids = [self._gateway.pid, *(pid for pid, port in backends if port in ports)]
        spent, started = sum(map(_processor_ms, pids)), time.perf_counter()
        result = call()
        elapsed = (time.perf_counter() - started) * 1000
        return sum(map(_processor_ms, pids)) - spent + (result if isinstance(result, float) else 0), elapsed

    def converse(self, framework, actor_id, question, reply):
        """Give an agent a line with the texts of a turn. It takes the turn, and answers with its processor time."""
        agent = self._agents[framework]
        print(json.dumps([actor_id, question, reply]), file=agent.stdin, flush=True)
        return float(agent.stdout.readline())

    def settle(self):
        """Wait until all that was added is searchable."""
        while self._database.execute(_UNSETTLED).rowcount:
            time.sleep(0.05)
        assert not self._database.execute(_FAILED).rowcount

    def total_ms(self):
        """The processor time of the whole stack so far, its workers and Postgres included."""
        seconds = 0
        for process in (self._root, *self._root.children(recursive=True)):
            # The time of a process that has ended is counted as its parent's.
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
        return seconds * 1000

    def bytes_stored(self):
        self._database.execute("VACUUM ANALYZE")
        return self._database.execute(_BYTES_STORED).fetchone()[0]


def _processor_ms(pid):
    """Read a process's own clock, as clock_getcpuclockid names it. psutil counts only hundredths of a second."""
    return time.clock_gettime(~pid << 3 | 2) * 1000
