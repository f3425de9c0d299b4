"""Deletes 100,000 indexed messages by each selector, while another actor writes and searches."""

import argparse
import random
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg

from backstory_local.postgres import embedded_postgres
from tests.support.api import user, wait_until
from tests.support.provider import scripted_provider
from tests.support.stack import running_stack

NAMESPACE = "benchmark"
DELETIONS = {
    "all": {"selector": {"all": True}},
    "session": {"selector": {"all": True}, "session_id": "s"},
    "before": {"selector": {"before": "2999-01-01"}},
    "contains": {"selector": {"contains": "PARCEL"}},
}
REASON = "The customer asked us to forget them"


@contextmanager
def api_on(folder, postgres, database, provider):
    url = f"{postgres.url.rpartition('/')[0]}/{database}"
    with running_stack(folder / database, "--database-url", url, environment=provider.environment) as stack:
        api = stack.api()
        api.namespace = NAMESPACE
        yield api


def load(api, embedder, messages, per_call):
    api.init(name=NAMESPACE, config={"model_spec": {"embedding": embedder.name}})
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfgklmnprt" + "aeiou" * 2, k=6)) for _ in range(20_000)]
    for start in range(0, messages, per_call):
        turns = [user(f"Parcel {start + n}: {' '.join(chance.choices(words, k=12))}") for n in range(per_call)]
        added = api.add(actor_id="large", session_id="s", turns=turns)
    wait_until(lambda: embedder.requests.clear() or api.event(added)["status"] == "READY", seconds=3600)
    api.remember("bystander", "I like tea")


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
        assert read.status == 503 or read.json()["memories"] == []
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--per-call", type=int, default=500, help="turns in each add")
    parser.add_argument("--only", choices=DELETIONS, nargs="+", default=list(DELETIONS))
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        scripted_provider() as provider,
        embedded_postgres(Path(scratch) / "postgres") as postgres,
        psycopg.connect(postgres.url, autocommit=True) as conn,
    ):
        embedder = provider.new_model()
        embedder.dimensions = 384
        conn.execute("CREATE DATABASE loaded")
        with api_on(Path(scratch), postgres, "loaded", provider) as api:
            load(api, embedder, options.messages, options.per_call)
        for name in options.only:
            conn.execute(f"CREATE DATABASE by_{name} TEMPLATE loaded STRATEGY file_copy")
            with api_on(Path(scratch), postgres, f"by_{name}", provider) as api:
                print(name, measure(api, DELETIONS[name]), flush=True)
            conn.execute(f"DROP DATABASE by_{name} WITH (FORCE)")


if __name__ == "__main__":
    main()
