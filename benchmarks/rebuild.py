"""Changes a namespace's embedder while its actors add, search and delete. Exits with 1 on any fault."""

import argparse
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from backstory.db.connection import connection
from benchmarks import texts
from benchmarks.loading import is_busy, scratch_stack
from tests.support.api import user, wait_until
from tests.support.provider import scripted_provider

TURNS_PER_ADD = 100
SECONDS_BEFORE, SECONDS_AFTER = 10, 2
OLD_TURNS_SEARCHED = 50

# Search finds a turn by keyword alone, so only the tables can show a vector that is missing or stale.
_INDEX_FAULTS = """
SELECT count(*) FILTER (WHERE p.memory_id IS NULL) AS "memories are not in the index",
       count(*) FILTER (WHERE m.id IS NULL) AS "passages are of erased memories",
       count(*) FILTER (WHERE p.model <> %(model)s OR vector_dims(p.embedding) IS DISTINCT FROM %(size)s)
           AS "passages have no vector of the new model"
FROM backstory.memories m
FULL JOIN (SELECT * FROM backstory.passages JOIN backstory.indexes USING (actor_key, generation)
           WHERE state = 'serving') AS p ON p.memory_id = m.id
"""


class Actor:
    """One actor's traffic, and what it should find. Each turn ends in a word of its own."""

    def __init__(self, api, number):
        self.api, self.id, self.chance = api, str(number), random.Random(number)
        self.kept, self.erased, self.searchable, self.waiting = {}, [], [], []
        self.searches, self.faults, self.calls = [], [], 0

    def call(self, operation, **body):
        self.calls += 1
        return getattr(self.api, operation)(actor_id=self.id, **body)

    def add(self, count):
        new = [f"{texts.prose(self.chance, 150)} {texts.random_words(self.chance, 16)}" for _ in range(count)]
        added = self.call("add", session_id=str(self.chance.randrange(20)), turns=list(map(user, new)))
        self.kept.update(zip(new, added["message_ids"], strict=True))
        self.waiting.append((added, new))

    def note_ready(self):
        while self.waiting and self.api.event(self.waiting[0][0])["status"] in ("READY", "SKIPPED"):
            self.searchable += [text for text in self.waiting.pop(0)[1] if text in self.kept]

    def delete(self):
        # Half are of the newest turns, which may be on their way into either index.
        held = list(self.kept)
        text = self.chance.choice(self.chance.choice([held, held[-4:]]))
        selector = self.chance.choice([{"message_ids": [self.kept.pop(text)]}, {"contains": text[-15:]}])
        self.erased.append(text)
        if text in self.searchable:
            self.searchable.remove(text)
        self.call("delete", selector=selector, reason="The user asked")

    def search(self, text):
        started = time.monotonic()
        # Its sentences are in many turns, but its last words are its own.
        answer = self.call("search", query=text[-15:])
        self.searches.append((started, (time.monotonic() - started) * 1000))
        found = {result["content"] for result in answer["results"]}
        self.faults += [f"a search warned: {warning['message']}" for warning in answer["warnings"]]
        self.faults += [f"a search returned erased text: {gone[-15:]}" for gone in found - self.kept.keys()]
        if text in self.kept and text not in found:
            self.faults.append(f"a search missed a turn: {text[-15:]}")

    def run(self, stop):
        while not stop.wait(0.1):
            try:
                self.add(2)
                self.note_ready()
                self.search(self.chance.choice(self.searchable))
                self.delete()
                self.search(self.chance.choice(self.erased))
                self.search(self.searchable[-1])
            except AssertionError as failure:
                self.faults.append(f"a call failed: {failure}")

    def audit(self, old_turns):
        self.note_ready()
        self.faults += [f"an event is {self.api.event(added)['status']}" for added, _ in self.waiting[:1]]
        listed, page = set(), {"next_cursor": None}
        while True:
            page = self.call("list_memories", limit=1000, cursor=page["next_cursor"])
            listed.update(memory["content"] for memory in page["memories"])
            if not page["next_cursor"]:
                break
        self.faults += [f"a turn is lost: {text[-15:]}" for text in self.kept.keys() - listed]
        self.faults += [f"a turn is back: {text[-15:]}" for text in listed - self.kept.keys()]
        new_turns = self.kept.keys() - set(old_turns)
        for text in [*new_turns, *self.erased, *self.chance.choices(old_turns, k=OLD_TURNS_SEARCHED)]:
            self.search(text)


def change_under_traffic(api, actors, model_name):
    """When the change was asked for, and when the new index was whole."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(actors)) as pool:
        running = [pool.submit(actor.run, stop) for actor in actors]
        try:
            time.sleep(SECONDS_BEFORE)
            started = time.monotonic()
            api.update_namespace(name=api.namespace, config={"model_spec": {"embedding": model_name}})
            wait_until(lambda: time.sleep(0.2) or not _rebuilding(api), seconds=1800)
            finished = time.monotonic()
            time.sleep(SECONDS_AFTER)
        finally:
            stop.set()
    for traffic in running:
        traffic.result()
    return started, finished


def _rebuilding(api):
    return next(one for one in api.list_namespaces()["namespaces"] if one["name"] == api.namespace)["rebuilding"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actors", type=int, default=3)
    parser.add_argument("--turns", type=int, default=2000, help="of each actor, before the change")
    options = parser.parse_args()
    with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
        old, new = provider.new_model(), provider.new_model()
        old.dimensions, new.dimensions = 256, 384
        api = stack.api().new_namespace(model_spec={"embedding": old.name})
        actors = [Actor(api, number) for number in range(options.actors)]
        for actor in actors:
            for start in range(0, options.turns, TURNS_PER_ADD):
                actor.add(min(TURNS_PER_ADD, options.turns - start))
        wait_until(lambda: time.sleep(0.3) or not is_busy(api), seconds=1800)
        old_turns = [list(actor.kept) for actor in actors]
        started, finished = change_under_traffic(api, actors, new.name)
        calls, load = sum(actor.calls for actor in actors), os.getloadavg()[0]
        wait_until(lambda: not is_busy(api))
        for actor, turns in zip(actors, old_turns, strict=True):
            actor.audit(turns)
        counts = connection().execute(_INDEX_FAULTS, {"model": new.name, "size": new.dimensions}).fetchone()
    print(f"Rebuilt {options.actors * options.turns:,} turns in {finished - started:.1f} s, at a load of {load:.1f}.")
    print(f"The traffic made {calls:,} calls, and erased {sum(len(actor.erased) for actor in actors):,} turns.")
    # The first seconds load the handlers.
    for name, start, stop in (("before", started - SECONDS_BEFORE + 3, started), ("during", started, finished)):
        if times := [taken for actor in actors for at, taken in actor.searches if start <= at < stop]:
            p50, p95, worst = np.percentile(times, [50, 95, 100])
            print(f"{len(times)} searches {name}: p50 {p50:.0f} ms, p95 {p95:.0f} ms, worst {worst:.0f} ms")
    faults = [f"Actor {actor.id}: {fault}" for actor in actors for fault in actor.faults]
    faults += [f"{count} {what}" for what, count in counts.items() if count]
    print(f"{len(faults)} faults", *faults, sep="\n")
    raise SystemExit(1 if faults else 0)


if __name__ == "__main__":
    main()
