"""How the time of `context` grows with an actor's history."""

from dataclasses import replace
from functools import partial
from statistics import median

from backstory.context.tokens import estimate
from benchmarks.loading import load
from benchmarks.timing import interleaved, timed
from benchmarks.workbench import bare_handler, remembered_vectors, vacuum

# Copies of a text then have a cosine of about 0.9, as rewordings do.
_JITTER = 0.3
_SMALL_TOKENS = 100_000


def measure(admin, inputs):
    """The large actor has had the small one's chat many times, with its vectors a little astray each time."""
    chat, tokens = _opening(inputs.chat)
    copies = [replace(session, id=f"{copy} {session.id}") for copy in range(inputs.copies) for session in chat.sessions]
    with remembered_vectors(jitter=_JITTER):
        small, large = load(admin, [chat, replace(chat, sessions=copies)])
    vacuum()
    context = timed(partial(bare_handler(admin, "context"), session_id="new", max_tokens=16_000))
    sides = {"small": lambda text: context(small, query=text), "large": lambda text: context(large, query=text)}
    questions = [question.text for question in chat.questions]
    interleaved(questions, **sides)
    few, many = map(median, interleaved(questions * 2, **sides).values())
    sizes = f"{tokens * inputs.copies:,} tokens against {tokens:,}"
    yield f"context at {sizes}: {many:.1f} / {few:.1f} ms = {many / few:.1f}"


def _opening(chat):
    """The chat's first turns, up to the small actor's size, and their tokens."""
    sessions, tokens = [], 0
    for session in chat.sessions:
        turns = {}
        for label, turn in session.turns.items():
            if tokens < _SMALL_TOKENS:
                turns[label] = turn
                tokens += estimate(turn["content"])
        sessions += [replace(session, turns=turns)] if turns else []
    return replace(chat, sessions=sessions), tokens
