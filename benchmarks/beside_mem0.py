"""Search and add beside mem0, with the embedding left out on both sides."""

from collections import Counter
from itertools import islice
from statistics import median

from benchmarks.loading import load
from benchmarks.peer import running_mem0
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import bare_handler, remembered_vectors, vacuum
from tests.support.api import process

_CALLS = {"two turns": 2, "a session": 1000}
_SEARCHES = 150


def measure(admin, inputs):
    conversations = {"an assistant chat": inputs.chat, "LoCoMo": inputs.locomo}
    with remembered_vectors() as embed, running_mem0(inputs.folder, conversations.values(), embed) as mem0:
        for (name, conversation), (call, size) in zip(conversations.items(), _CALLS.items(), strict=True):
            # Loading it once first embeds every passage.
            (loaded,) = load(admin, [conversation])
            yield _ratio(f"Add until searchable, {name}, {call} a call", _add_times(admin, mem0, conversation, size))
            yield _ratio(f"Search, {name}", _search_times(admin, mem0, loaded))


def _ratio(measure, times):
    ours, theirs = times["Backstory"], times["mem0"]
    return f"{measure}: Backstory {ours:.1f} ms, mem0 {theirs:.1f} ms, {theirs / ours:.1f} times as fast"


def _add_times(admin, mem0, conversation, turns_per_add):
    """The mean for a call, from the first `add` until all are searchable."""
    vacuum()
    api, spent, batches = admin.new_namespace(), Counter(), list(_batches(conversation, turns_per_add))
    for session, turns in batches:
        spent["Backstory"] += timed(api.add)(actor_id="u", session_id=session.id, turns=list(turns.values()))
    spent["Backstory"] += timed(process)()
    spent["mem0"] = sum(mem0.add(conversation.id, turns) for _, turns in batches)
    assert {event["status"] for event in api.status(limit=1000)["events"]} == {"READY"}
    return {name: total / len(batches) for name, total in spent.items()}


def _search_times(admin, mem0, loaded):
    vacuum()
    search = timed(bare_handler(admin, "search"))
    sides = {
        "Backstory": lambda text: search(loaded, query=text),
        "mem0": lambda text: mem0.search(loaded.conversation.id, text)[0],
    }
    questions = [question.text for question in loaded.conversation.questions][:_SEARCHES]
    # The first pass warms both sides, and embeds every query.
    interleaved(questions, **sides)
    times = interleaved((questions * _SEARCHES)[:_SEARCHES], **sides)
    return {name: median(taken) for name, taken in times.items()}


def _batches(conversation, size):
    for session in conversation.sessions:
        turns = iter(session.turns.items())
        while batch := dict(islice(turns, size)):
            yield session, batch
