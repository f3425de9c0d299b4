"""Actors of a chosen size, and what scoring every one of their passages would find."""

import random
import re
from dataclasses import replace
from datetime import UTC, datetime
from uuid import UUID

import numpy as np

from backstory.db.connection import connection
from backstory.memories.models import turn_memory_id
from backstory.providers import embedding
from backstory.search import candidates, features, index_totals, scoring
from backstory.search.keywords import Matches
from backstory.search.query import understand, words_of
from benchmarks.conversations import Conversation, Session

SENTENCES_PER_TURN = 3
TURNS_PER_SESSION = 22

_EVERY_PASSAGE = """
SELECT address, speaker, traits, length, question_share, 0::float8 AS similarity,
       date_part('epoch', occurred_at) AS occurred_at, uuid_send(memory_id) AS memory_id, false AS outdated,
       0 AS text_hash, halfvec_send(embedding) AS embedding
FROM backstory.passages WHERE actor_key = %s AND generation = %s
"""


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
    return Conversation(f"{size} turns", sessions, questions)


class Exhaustive:
    """The product's features and weights, applied to every passage of an actor instead of to its candidates."""

    def __init__(self, loaded):
        self._scope = loaded.scope
        self._label_of = {turn_memory_id(UUID(id)).bytes: label for id, label in loaded.label_of.items()}
        index = index_totals.read(connection(), self._scope, [])
        rows = connection().execute(_EVERY_PASSAGE, [index.actor.key, index.generation], binary=True).fetchall()
        layout = candidates.PASSAGE
        self._passages = np.array([tuple(row[name] for name in layout.names) for row in rows], layout)
        self._vectors = np.array([np.frombuffer(row["embedding"], ">f2", offset=4) for row in rows], np.float32)

    def labels(self, text):
        known = index_totals.read(connection(), self._scope, words_of(text))
        query = understand(text, "english", known.speaker_names, datetime.now(UTC))
        matches = Matches(query.terms, known.postings, known.passages, known.total_length)
        (vector,) = embedding.embed(embedding.BUILTIN, [query.text_to_embed], 0, None)
        self._passages["similarity"] = np.einsum("pd,d->p", self._vectors, vector)
        totals = scoring.contributions(features.measure(self._passages, query, matches, known.unrelated_similarity))
        best = self._passages["memory_id"][np.argsort(-totals.sum(axis=0))[:50]].tolist()
        return list(dict.fromkeys(self._label_of[memory_id] for memory_id in best))
