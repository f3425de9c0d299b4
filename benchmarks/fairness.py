"""How long a quiet tenant waits while another imports a lot, or has a model that hangs."""

import argparse
import os
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median

from benchmarks import texts
from benchmarks.loading import is_busy, scratch_stack, wait_for
from tests.support.api import unique, user, wait_until
from tests.support.facts import facts_of, restate
from tests.support.provider import Http, scripted_provider

IMPORTING_ACTORS, LONG_TURN_CHARS, TURNS_PER_ADD = 6, 2000, 100
HANGING_ACTORS = 40


def until_ready(api):
    started = time.monotonic()
    wait_for(api, api.add(actor_id="u", turns=[user(f"I keep bees in {unique('hive')}")]), pause=0.01)
    return time.monotonic() - started


def until_facts(api):
    actor, started = unique("actor"), time.monotonic()
    api.add(actor_id=actor, turns=[user("I keep bees on the roof")])
    wait_until(lambda: facts_of(api, actor), seconds=600)
    return time.monotonic() - started


def report(name, quiet, busy):
    figures = (f"{median(seconds):.2f} s, worst {max(seconds):.2f} s" for seconds in (quiet, busy))
    print(f"| {name} | {' | '.join(figures)} | {os.getloadavg()[0]:.1f} |", flush=True)


def compare(probes, disturbance, options):
    """Run each probe on the quiet stack, and then in turns during the disturbance."""
    # The first call loads the handlers and the model.
    quiet = {name: [probe() for _ in range(options.probes + 1)][1:] for name, probe in probes.items()}
    busy = {name: [] for name in probes}
    with disturbance as noisy:
        for _ in range(options.probes):
            for name, probe in probes.items():
                busy[name].append(probe())
            if not is_busy(noisy):
                raise SystemExit("The other tenant ran out of work before the last probe")
            time.sleep(options.pause)
    for name in probes:
        report(name, quiet[name], busy[name])


@contextmanager
def importing(admin, turns):
    api = admin.new_namespace()

    def send(actor):
        chance = random.Random(actor)
        for start in range(0, turns, TURNS_PER_ADD):
            batch = [user(texts.prose(chance, LONG_TURN_CHARS)) for _ in range(min(TURNS_PER_ADD, turns - start))]
            api.add(actor_id=str(actor), session_id="s", turns=batch)

    with ThreadPoolExecutor(IMPORTING_ACTORS) as pool:
        sent = pool.map(send, range(IMPORTING_ACTORS))
        wait_until(lambda: is_busy(api))
        yield api
        list(sent)


@contextmanager
def hanging(model):
    released = threading.Event()
    model.default = lambda _: released.wait() and Http(503)
    try:
        yield
    finally:
        released.set()


@contextmanager
def stuck_tenant(admin, model, part):
    api = admin.new_namespace(model_spec={part: model.name})
    with hanging(model):
        for actor in range(HANGING_ACTORS):
            api.add(actor_id=str(actor), turns=[user("I like tea")])
        wait_until(lambda: model.requests)
        yield api


def beside_an_import(admin, provider, options):
    probes = {"A turn, beside an import": partial(until_ready, admin.new_namespace())}
    compare(probes, importing(admin, options.turns), options)


def beside_a_hanging_embedder(admin, provider, options):
    embedders = {"built-in": "builtin", "hosted": provider.new_model().name}
    probes = {
        f"A turn with a {kind} embedder, beside one that hangs": partial(
            until_ready, admin.new_namespace(model_spec={"embedding": name})
        )
        for kind, name in embedders.items()
    }
    compare(probes, stuck_tenant(admin, provider.new_model(), "embedding"), options)


def beside_a_hanging_chat_model(admin, provider, options):
    model = provider.new_model()
    model.default = restate
    api = admin.new_namespace(model_spec={"llm": model.name})
    probes = {"Facts, beside a chat model that hangs": partial(until_facts, api)}
    compare(probes, stuck_tenant(admin, provider.new_model(), "llm"), options)


def reading_with_a_hanging_chat_model(admin, provider, options):
    api = admin.new_namespace(model_spec={"embedding": provider.new_model().name})
    model, chance = provider.new_model(), random.Random(0)
    model.default = "The user read a manual."
    # A stored summary would be reused, so each read has a session of its own.
    sessions = [str(number) for number in range(2 * options.probes + 2)]
    for session in sessions:
        added = api.add(actor_id="u", session_id=session, turns=[user(texts.prose(chance, 200)) for _ in range(30)])
    wait_for(api, added)
    api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})

    def read(pause=0):
        time.sleep(pause)
        started = time.monotonic()
        answer = api.session_get(actor_id="u", session_id=sessions.pop(), limit_chars=2000)
        seconds = time.monotonic() - started
        assert len(answer["items"]) < 30, "the session needed no summary"
        return seconds

    quiet = [read() for _ in range(options.probes + 1)][1:]
    with hanging(model):
        report("The first read that needs a summary from a model that hangs", quiet, [read()])
        report("Later reads", quiet, [read(options.pause) for _ in range(options.probes)])


SCENARIOS = {
    "import": beside_an_import,
    "embedder": beside_a_hanging_embedder,
    "facts": beside_a_hanging_chat_model,
    "summary": reading_with_a_hanging_chat_model,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SCENARIOS, nargs="+", default=list(SCENARIOS))
    parser.add_argument("--probes", type=int, default=20)
    parser.add_argument("--pause", type=float, default=2, help="seconds between probes")
    parser.add_argument("--turns", type=int, default=1000, help="of each importing actor")
    options = parser.parse_args()
    print(f"| Wait for | Quiet | Disturbed | Load |\n|{' --- |' * 4}")
    for name in options.only:
        with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
            SCENARIOS[name](stack.api(), provider, options)


if __name__ == "__main__":
    main()
