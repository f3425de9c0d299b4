"""Whether a budgeted read costs more as its session grows: `python -m benchmarks.sessions`."""

import json
import os
import random
import statistics
import time
from functools import partial

import psycopg

from benchmarks.loading import scratch_stack, wait_for
from tests.support.api import assistant, user
from tests.support.provider import scripted_provider

SIZES = (1_000, 10_000)
ROUNDS = 150
THINGS = "garden invoice train recipe laptop concert dentist holiday roof tax bicycle novel printer visa".split()  # noqa: SIM905
READS = {
    "session_get": ("session_get", {"limit_chars": 8000}),
    "context, hierarchical": ("context", {"max_tokens": 3000, "strategy": "hierarchical"}),
    "context, retrieval": ("context", {"max_tokens": 3000}),
}


def conversation(size):
    """Built from its end, so that sessions of every size finish alike."""
    pick = partial(random.Random(1).choice, THINGS)
    turns = []
    for _ in range(size // 2):
        turns.append(assistant(f"Start with the {pick()}, then see to the {pick()}. The {pick()} can wait a week."))
        turns.append(user(f"I have a {pick()} and a {pick()} to sort out. What should I do about the {pick()}?"))
    return turns[::-1]


def load(api):
    """One actor for each size, so that retrieval also searches ten times as much."""
    for size in SIZES:
        turns = conversation(size)
        for start in range(0, size, 500):
            added = api.add(actor_id=str(size), session_id="s", turns=turns[start : start + 500])
        wait_for(api, added, pause=1)


def median_ms(calls):
    """Interleaved, so that a busy machine slows each alike."""
    times = [[] for _ in calls]
    for _ in range(ROUNDS):
        for call, taken in zip(calls, times, strict=True):
            started = time.perf_counter()
            call()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) * 1000 for taken in times]


def measure(api, summary, expected_warnings):
    for name, (operation, budget) in READS.items():
        calls = [partial(api.call, operation, actor_id=str(size), session_id="s", **budget) for size in SIZES]
        for call in calls:
            answers = (json.loads(call().body) for _ in range(20))
            assert any([warning["code"] for warning in answer["warnings"]] == expected_warnings for answer in answers)
        small, large = median_ms(calls)
        print(f"| {name} | {summary} | {small:.1f} | {large:.1f} | {large / small:.2f} |", flush=True)


def main():
    with scripted_provider() as provider, scratch_stack(provider.environment) as stack:
        api = stack.api().new_namespace()
        load(api)
        with psycopg.connect(os.environ["BACKSTORY_DATABASE_URL"], autocommit=True) as conn:
            conn.execute("ANALYZE")
        print(f"| Read | Summary | {SIZES[0]:,} messages (ms) | {SIZES[1]:,} messages (ms) | Ratio |\n|{' --- |' * 5}")
        measure(api, "extractive", ["compaction_model_unavailable"])
        model = provider.new_model()
        model.default = "The user has many chores, and was told in which order to do them. " * 15
        api.update_namespace(name=api.namespace, config={"model_spec": {"llm": model.name}})
        measure(api, "stored", [])


if __name__ == "__main__":
    main()
