"""What an agent's turns cost, in processor time, round trips and bytes, and how that grows with the history."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import pairwise
from statistics import median

from backstory.db.connection import connection, one
from benchmarks.loading import Loaded, load
from benchmarks.timing import interleaved, round_trips, timed
from benchmarks.workbench import bare_handler, remembered_vectors, vacuum
from tests.support.api import process
from tests.support.turns import calls, result

# Copies of a text then have a cosine of about 0.9, as rewordings do.
_JITTER = 0.3
_WARM_UP, _TIMED, _COUNTED = 12, 30, 7
_BYTES_STORED = """
SELECT sum(pg_total_relation_size(oid)) AS bytes FROM pg_class
WHERE relkind = 'r' AND relnamespace = 'backstory'::regnamespace
"""


def measure(admin, inputs):
    """The chat is stored two turns at a time, but for its last exchanges, which an agent then has in one session."""
    chat, loaded = inputs.chat, Loaded(inputs.chat, admin.new_namespace(), {})
    turns = [(session.id, turn) for session in chat.sessions for turn in session.turns.values()]
    exchanges = [(at, a, b) for (at, a), (_, b) in pairwise(turns) if a["role"] == "user" != b["role"]]
    live = _WARM_UP + _TIMED + _COUNTED
    text = sum(len(turn["content"].encode()) for _, *pair in exchanges[:-live] for turn in pair)
    empty, remember = _bytes_stored(), timed(loaded.api.remember)
    spent = sum(remember(chat.id, *pair, session_id=session_id) for session_id, *pair in exchanges[:-live])
    yield f"Adding and indexing, with embedding: {spent / text * 1000:.0f} ms for each kB of {text:,} bytes"
    yield f"Stored, with indexes: {(_bytes_stored() - empty) / text:.1f} times the text"

    context = partial(bare_handler(admin, "context"), max_tokens=16_000, changes=True)
    add, options, times, trips = bare_handler(admin, "add"), {}, defaultdict(list), defaultdict(list)

    def send(handler, history):
        options["cursor"] = handler(loaded, session_id="s", history=history, history_options=options)["history_cursor"]

    for number, (_, question, reply) in enumerate(exchanges[-live:]):
        steps = {
            "A user's turn": partial(send, context, [question]),
            "A tool's result": partial(send, context, [calls(f"c{number}"), result(f"c{number}")]),
            "The reply": partial(send, add, [reply]),
        }
        for name, step in steps.items():
            if number < _WARM_UP + _TIMED:
                times[name].append(timed(step)())
            else:
                trips[name].append(round_trips(step))
        process()
    for name in times:
        yield f"{name}: {median(times[name][_WARM_UP:]):.1f} ms, {median(trips[name])} round trips"


def measure_growth(admin, inputs):
    """The large actor has had the same chat many times, with its vectors a little astray each time."""
    chat, copies = inputs.chat, range(inputs.copies)
    sessions = [replace(session, id=f"{copy} {session.id}") for copy in copies for session in chat.sessions]
    with remembered_vectors(jitter=_JITTER):
        small, large = load(admin, [chat, replace(chat, sessions=sessions)])
    vacuum()
    context = timed(partial(bare_handler(admin, "context"), session_id="new", max_tokens=16_000))
    sides = {"small": lambda text: context(small, query=text), "large": lambda text: context(large, query=text)}
    questions = [question.text for question in chat.questions]
    interleaved(questions, **sides)
    few, many = map(median, interleaved(questions * 2, **sides).values())
    yield f"context with {inputs.copies} chats against one: {many:.1f} / {few:.1f} ms = {many / few:.1f}"


def _bytes_stored():
    vacuum()
    return one(connection().execute(_BYTES_STORED))["bytes"]
