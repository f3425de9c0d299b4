"""This code beside an earlier commit, each as a `backstory serve` of its own."""

import io
import os
import subprocess
import tarfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.loading import Loaded, wait_for
from benchmarks.over_http import Caller
from tests.support.stack import running_stack

TURNS_PER_ADD = 20


@contextmanager
def both_stacks(folder, commit):
    archive = subprocess.run(
        ["git", "archive", commit], cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "source", filter="data")
    path = os.pathsep.join(str(folder / "source" / part) for part in ("layers/core", "client", "infra/local"))
    with (
        running_stack(folder / "now") as now,
        running_stack(folder / "earlier", environment={"PYTHONPATH": path}) as earlier,
    ):
        yield {"now": now, "earlier": earlier}


def load_timed(stacks, chat, roles):
    """Load the turns of these roles into both. Returns the actors, and each stack's CPU milliseconds for a kilobyte."""
    loaded = {name: Loaded(chat, stack.api().new_namespace(), {}) for name, stack in stacks.items()}
    seconds, size = Counter(), 0
    for session in chat.sessions:
        turns = [turn for turn in session.turns.values() if turn["role"] in roles]
        size += sum(len(turn["content"].encode()) for turn in turns)
        for start in range(0, len(turns), TURNS_PER_ADD):
            for name, stack in stacks.items():
                api, before = loaded[name].api, _cpu_seconds(stack)
                added = api.add(actor_id=chat.id, session_id=session.id, turns=turns[start : start + TURNS_PER_ADD])
                wait_for(api, added, pause=0.1)
                seconds[name] += _cpu_seconds(stack) - before
    return loaded, {name: seconds[name] * 1e6 / size for name in stacks}


def turn_times(stacks, loaded, exchanges, session_of, **limits):
    """Milliseconds from a user's turn to its prompt. The reply is then added, and both are processed, untimed."""
    times = defaultdict(list)
    with ExitStack() as opened:
        callers = {name: opened.enter_context(closing(Caller(stack))) for name, stack in stacks.items()}
        for number, (asked, answered) in enumerate(exchanges):
            session = {"session_id": session_of(number)}
            for name, caller in callers.items():
                started = time.perf_counter()
                if name == "earlier":
                    caller.call("add", loaded[name], turns=[asked], **session)
                    caller.call("context", loaded[name], max_tokens=4000, **session)
                else:
                    caller.call("context", loaded[name], turns=[asked], max_tokens=4000, **session, **limits)
                times[name].append((time.perf_counter() - started) * 1000)
                wait_for(loaded[name].api, caller.call("add", loaded[name], turns=[answered], **session))
    return times


def exchanges_of(chat):
    turns = [{"role": turn["role"], "content": turn["content"]} for turn in chat.turns.values()]
    return [(asked, answered) for asked, answered in pairwise(turns) if asked["role"] == "user" != answered["role"]]


def _cpu_seconds(stack):
    """Of all its processes, Postgres's included."""
    root = psutil.Process(stack.process.pid)
    return sum(sum(process.cpu_times()[:4]) for process in (root, *root.children(recursive=True)))
