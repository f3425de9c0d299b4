"""Actors of a chosen size."""

import random
import re
from dataclasses import replace

from benchmarks.conversations import Conversation, Session

SENTENCES_PER_TURN = 3
TURNS_PER_SESSION = 22


def padded(conversations, size, filler_from):
    """One actor who had all these conversations, and enough more to make `size` turns.

    The added turns are random sentences of `filler_from`, with the real speakers' names and the real sessions' dates.
    """
    chance = random.Random(size)
    texts = (turn["content"] for other in filler_from for turn in other.turns.values())
    sentences = [sentence for text in texts for sentence in re.split(r"(?<=[.!?]) +", text) if sentence.strip()]
    real, questions = [], []
    for one in conversations:
        for session in one.sessions:
            turns = {f"{one.id} {label}": turn for label, turn in session.turns.items()}
            real.append(Session(f"{one.id} {session.id}", session.occurred_at, turns))
        questions += [
            replace(q, evidence=frozenset(f"{one.id} {label}" for label in q.evidence)) for q in one.questions
        ]
    sessions = list(real)
    for first in range(sum(len(session.turns) for session in real), size, TURNS_PER_SESSION):
        model = chance.choice(real)
        speakers = list(model.turns.values())[:2]
        turns = {
            f"filler {n}": speakers[n % 2] | {"content": " ".join(chance.sample(sentences, SENTENCES_PER_TURN))}
            for n in range(first, min(first + TURNS_PER_SESSION, size))
        }
        sessions.append(Session(f"filler {first}", model.occurred_at, turns))
    chance.shuffle(sessions)
    return Conversation(f"{size} turns", list(map(_with_metadata, enumerate(sessions))), questions)


def _with_metadata(numbered):
    number, session = numbered
    return replace(session, metadata={"percentile": number % 100})


def joined(chats, copies):
    """One actor who had all these chats, each this many times, and is asked the first one's questions."""
    sessions = [
        replace(session, id=f"{copy} {chat.id} {session.id}")
        for copy in range(copies)
        for chat in chats
        for session in chat.sessions
    ]
    return Conversation(f"{len(chats) * copies} chats", sessions, chats[0].questions)
