"""Search and ingest speed beside mem0, with the embedding left out on both sides."""

import time
from collections import Counter
from dataclasses import dataclass
from statistics import mean

import numpy as np

from benchmarks.loading import progress_bar
from benchmarks.quality import recall
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import bare_handler, vacuum
from tests.support.api import process


@dataclass(frozen=True)
class Point:
    """One system's LoCoMo recall@10, and its milliseconds for each search."""

    recall: float
    times: np.ndarray


def ingest_rates(admin, mem0, conversations, turns_per_add):
    """Turns a second from the first `add` until all are searchable, one conversation after another."""
    seconds, turns = Counter(), 0
    with progress_bar() as progress:
        for conversation in progress.track(conversations, description="Conversations added"):
            api, batches = admin.new_namespace(), list(_batches(conversation, turns_per_add))
            started = time.perf_counter()
            for session, batch in batches:
                added = api.add(actor_id="u", session_id=session.id, turns=list(batch.values()))
            process()
            seconds["Backstory"] += time.perf_counter() - started
            assert api.event(added)["status"] == "READY"
            seconds["mem0"] += sum(mem0.add(conversation.id, batch) for _, batch in batches) / 1000
            turns += len(conversation.turns)
    return {name: turns / taken for name, taken in seconds.items()}


def search_points(admin, mem0, loaded, rounds=1):
    """mem0 must hold the same conversations, each once."""
    vacuum()
    asked = [(one, question) for one in loaded for question in one.conversation.questions]
    with progress_bar() as progress:
        # This pass also warms both sides, and embeds every query.
        recalls = [
            (recall(q, one.labels(one.search(q.text))), recall(q, mem0.search(one.conversation.id, q.text)[1]))
            for one, q in progress.track(asked, description="Asked")
        ]
    search = timed(bare_handler(admin, "search"))
    times = interleaved(
        [(one, question.text) for one, question in asked] * rounds,
        Backstory=lambda pair: search(pair[0], query=pair[1]),
        mem0=lambda pair: mem0.search(pair[0].conversation.id, pair[1])[0],
    )
    return {name: Point(mean(row[side] for row in recalls), times[name]) for side, name in enumerate(times)}


def _batches(conversation, size):
    for session in conversation.sessions:
        turns = list(session.turns.items())
        for start in range(0, len(turns), size):
            yield session, dict(turns[start : start + size])
