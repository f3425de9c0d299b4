"""Compares this tree with a release, over HTTP and with the sides interleaved: an agent's turns, bytes and indexing.

Each file's first chat gives an actor a history, and then the turns of three sessions at 16,000 tokens. A turn's times
are medians, and leave out the indexing that follows it. It needs Linux and Node.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from functools import partial
from itertools import cycle, islice, pairwise
from pathlib import Path

import numpy as np

from benchmarks.conversations import read_assistant_chats
from benchmarks.release import NODE_MODULES, ROOT, running_release, unpack
from tests.support.turns import calls, result

PARTS = ("turns", "LangGraph", "the AI SDK")
_EXCHANGES_PER_ROUND = 10
# A session needs this many turns to fill its prompt, and a connection to prepare and plan its statements.
_WARM_UP = 12


def exchanges_of(chat):
    """Each question of the chat with its reply and its session's id, over and over."""
    turns = [(session.id, turn) for session in chat.sessions for turn in session.turns.values()]
    found = [(at, a, b) for (at, a), (_, b) in pairwise(turns) if a["role"] == "user" != b["role"]]
    return cycle([(at, question["content"], reply["content"]) for at, question, reply in found])


def as_turns(question, reply):
    return [{"role": "user", "content": question}, {"role": "assistant", "content": reply}]


def measure_history(sides, actor_id, exchanges, kilobytes):
    empty, spent, text = [side.bytes_stored() for side in sides], np.zeros(2), 0
    while text < kilobytes * 1000:
        some = list(islice(exchanges, _EXCHANGES_PER_ROUND))
        text += sum(len(f"{question}{reply}".encode()) for _, question, reply in some)
        spent -= [side.total_ms() for side in sides]
        for session_id, *texts in some:
            for side in sides:
                side.api.add(actor_id=actor_id, session_id=session_id, turns=as_turns(*texts))
        for side in sides:
            side.settle()
        spent += [side.total_ms() for side in sides]
    old, new = spent / text * 1000
    yield f"Processor time for each kB of {text / 1000:.0f}: {old:.0f} to {new:.0f} ms, {new / old:.2f} times as much"
    old, new = (np.array([side.bytes_stored() for side in sides]) - empty) / text
    yield f"Bytes stored: {old:.1f} to {new:.1f} times the text, {new / old:.2f} times as many"


def plain_turn(side, actor_id, number, question, reply):
    """An agent without a framework, whose model calls one tool."""
    session = {"actor_id": actor_id, "session_id": "plain"}
    asked, answered = as_turns(question, reply)
    steps = {"A user's turn": [asked], "A tool's result": [calls(f"call{number}"), result(f"call{number}")]}
    for name, turns in steps.items():
        yield name, side.timed(partial(side.api.context, **session, turns=turns, max_tokens=16_000))
        side.settle()
    side.api.add(**session, turns=[answered])


def framework_turn(framework, side, actor_id, number, question, reply):
    yield f"A whole turn through {framework}", side.timed(partial(side.converse, framework, actor_id, question, reply))


def measure_turns(sides, actor_id, exchanges, take_turn):
    times = defaultdict(lambda: {side: [] for side in sides})
    for number, (_, question, reply) in enumerate(exchanges):
        for side in sides if number % 2 else sides[::-1]:
            for name, taken in take_turn(side, actor_id, number, question, reply):
                times[name][side].append(taken)
            side.settle()
    for name, by_side in times.items():
        old, new = (np.median(taken[_WARM_UP:], axis=0) for taken in by_side.values())
        processor, clock = (f"{a:.1f} to {b:.1f} ms, {a / b:.2f} times as fast" for a, b in zip(old, new, strict=True))
        yield f"{name}: processor {processor}; clock {clock}"


def measure(sides, path, options):
    actor_id, exchanges = path.stem, exchanges_of(read_assistant_chats(path)[0])
    yield f"{path.name}, from {options.ref} to this tree"
    yield from measure_history(sides, actor_id, exchanges, options.kilobytes)
    for part in options.only:
        take_turn = plain_turn if part == "turns" else partial(framework_turn, part)
        yield from measure_turns(sides, actor_id, islice(exchanges, _WARM_UP + options.turns), take_turn)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ref", help="the release, as a git ref")
    parser.add_argument("chats", nargs="+", type=Path, help="files such as assistant-chats.json and long-chats.json")
    parser.add_argument("--kilobytes", type=int, default=120, help="how much of each chat is the actor's history")
    parser.add_argument("--turns", type=int, default=12, help="how many turns of each session are timed")
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="which sessions to time")
    options = parser.parse_args()
    subprocess.run(["make", "--silent", NODE_MODULES.relative_to(ROOT) / ".installed"], cwd=ROOT, check=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_release(unpack(options.ref, Path(folder, "source")), Path(folder, "old")) as old,
        running_release(ROOT, Path(folder, "new")) as new,
    ):
        for side in (old, new):
            side.api.remember("warm-up", *as_turns("I live in Oslo.", "That is good to know."))
        for path in options.chats:
            for line in measure([old, new], path, options):
                print(line, flush=True)


if __name__ == "__main__":
    main()
