"""Deletes 100,000 indexed messages by each selector, while another actor writes and searches."""

import argparse
import random
import statistics
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

import numpy as np
import psycopg

from backstory.index import labels
from backstory.providers import builtin
from backstory_local.postgres import embedded_postgres
from benchmarks.workbench import vacuum, workbench
from tests.support.api import user, wait_until
from tests.support.stack import running_stack

NAMESPACE = "benchmark"
DELETIONS = {
    "all": {"selector": {"all": True}},
    "session": {"selector": {"all": True}, "session_id": "s"},
    "before": {"selector": {"before": "2099-01-01"}},
    "contains": {"selector": {"contains": "PARCEL"}},
}
SURVIVOR = "I keep bees"
REASON = "The customer asked us to forget them"


def load(folder, messages, per_call):
    """Index the messages in this process, with random vectors and no labels, since the model would take far longer."""
    chance, vectors = random.Random(0), np.random.default_rng(0)
    words = ["".join(chance.choices("bcdfgklmnprt" + "aeiou" * 2, k=6)) for _ in range(20_000)]
    with (
        workbench(folder) as api,
        mock.patch.object(builtin, "embed", lambda texts: list(vectors.standard_normal((len(texts), builtin.WIDTH)))),
        mock.patch.object(labels, "of_sentences", lambda text: []),
    ):
        api.namespace = api.init(name=NAMESPACE)["name"]
        for start in range(0, messages, per_call):
            turns = [user(f"Parcel {start + n}: {' '.join(chance.choices(words, k=12))}") for n in range(per_call)]
            api.remember("large", *turns, session_id="s")
            if start.bit_length() < (start + per_call).bit_length():
                vacuum()
        api.remember("large", SURVIVOR, session_id="other", occurred_at="2100-01-01")


def bystander_seconds(api, until):
    """The time of each `add` and `search` of another actor."""
    seconds = []
    while not until(seconds):
        started = time.monotonic()
        api.add(actor_id="bystander", turns=[user("I like tea")])
        api.search(actor_id="bystander", query="tea")
        seconds.append(time.monotonic() - started)
        time.sleep(0.1)
    return seconds


def measure(api, request):
    # The first calls load the handlers.
    api.delete(actor_id="nobody", selector={"all": True}, reason=REASON)
    quiet = bystander_seconds(api, lambda seconds: len(seconds) == 20)[3:]
    done, busy = threading.Event(), []
    bystander = threading.Thread(target=lambda: busy.extend(bystander_seconds(api, lambda _: done.is_set())))
    bystander.start()
    started = time.monotonic()
    try:
        answer = api.delete(actor_id="large", reason=REASON, **request)
        answered = time.monotonic() - started
        read = api.call("list_memories", actor_id="large")
        survivors = [] if request == DELETIONS["all"] else [SURVIVOR]
        assert read.status == 503 or [memory["content"] for memory in read.json()["memories"]] == survivors
        wait_until(lambda: time.sleep(0.3) or api.list_deletions()["deletions"][0]["state"] == "DONE", seconds=3600)
    finally:
        done.set()
        bystander.join()
    return {
        "answered s": round(answered, 1),
        "state": answer["state"],
        "next read": read.status,
        "finished s": round(time.monotonic() - started, 1),
        "messages": api.list_deletions()["deletions"][0]["deleted"]["messages"],
        "bystander median, against quiet": round(statistics.median(busy) / statistics.median(quiet), 2),
        "bystander longest s": round(max(busy), 2),
    }


def measure_each(folder, names):
    """Each deletion gets a copy of the loaded database, and a stack of its own."""
    with (
        embedded_postgres(folder / "postgres") as postgres,
        psycopg.connect(postgres.url, dbname="template1", autocommit=True) as conn,
    ):
        for name in names:
            conn.execute(f"CREATE DATABASE by_{name} TEMPLATE postgres STRATEGY file_copy")
            with running_stack(
                folder / name, "--database-url", f"{postgres.url.rpartition('/')[0]}/by_{name}"
            ) as stack:
                api = stack.api()
                api.namespace = NAMESPACE
                print(name, measure(api, DELETIONS[name]), flush=True)
            conn.execute(f"DROP DATABASE by_{name} WITH (FORCE)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--per-call", type=int, default=500, help="turns in each add")
    parser.add_argument("--only", choices=DELETIONS, nargs="+", default=list(DELETIONS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        load(Path(scratch), options.messages, options.per_call)
        measure_each(Path(scratch), options.only)


if __name__ == "__main__":
    main()
