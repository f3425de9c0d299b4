"""mem0, with `infer=False` and its telemetry off, on the same Postgres and with the same vectors."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import database_ms
from tests.support.stack import clean_environment

MEM0 = "mem0ai==2.2.1"


class Mem0:
    def __init__(self, process):
        self._process = process
        self._label_of = {}

    def send(self, value):
        print(json.dumps(value), file=self._process.stdin, flush=True)

    def add(self, user_id, turns):
        """`turns` are messages by their labels. Returns the milliseconds taken."""
        messages = [turn | {"content": spoken(turn)} for turn in turns.values()]
        milliseconds, ids = self._call("add", messages=messages, user_id=user_id, infer=False)
        self._label_of.update(zip(ids, turns, strict=True))
        return milliseconds

    def search(self, user_id, query, limit=10):
        """The milliseconds taken, and the labels found."""
        milliseconds, ids = self._call("search", query=query, filters={"user_id": user_id}, top_k=limit)
        return milliseconds, [self._label_of[memory_id] for memory_id in ids]

    def _call(self, method, **arguments):
        database = database_ms()
        before = database()
        self.send([method, arguments])
        milliseconds, ids = json.loads(self._process.stdout.readline())
        return milliseconds + database() - before, ids


def spoken(turn):
    """mem0 searches only the text, so the speaker's name goes into it."""
    return f"{turn['name']}: {turn['content']}" if "name" in turn else turn["content"]


@contextmanager
def running_mem0(folder, conversations, embed):
    python = _install(folder / "mem0-environment")
    texts = [spoken(turn) for conversation in conversations for turn in conversation.turns.values()]
    texts += [question.text.strip() for conversation in conversations for question in conversation.questions]
    vectors = {text: vector.tolist() for text, vector in zip(texts, embed(texts), strict=True)}
    environment = clean_environment() | {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder / "mem0")}
    command = [python, "-P", Path(__file__).with_name("mem0_worker.py")]
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        mem0 = Mem0(process)
        mem0.send({"database_url": os.environ["BACKSTORY_DATABASE_URL"], "vectors": vectors})
        yield mem0


def _install(environment):
    # `make setup` puts uv beside this Python.
    uv = shutil.which("uv", path=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    python = environment / "bin" / "python"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", python, MEM0, "psycopg[binary,pool]"], check=True)
    return python
