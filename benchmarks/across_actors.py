"""The time of `search_actors` in a large namespace, and how much of an exhaustive search's top ten it finds.

Each memory joins two real sentences, and its vector blends theirs, so the model runs only once for each sentence.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import numpy as np
import psutil
from pgvector import HalfVector

from backstory.actor_search import candidates, search
from backstory.db.batches import copy_rows
from backstory.db.connection import connection, one
from backstory.index.catalog import VERSION
from backstory.index.layout import PASSAGE_BITS, pack_entry
from backstory.index.vectors import UNRELATED_TEXTS
from backstory.providers import embedding
from backstory.search.query import understand
from backstory.text import sentences, terms
from benchmarks.workbench import vacuum, workbench

SENTENCES = 8000

_ACTORS = """
WITH actors AS (
    INSERT INTO backstory.actors (key, namespace_key, actor_id, actor_hash) OVERRIDING SYSTEM VALUE
    SELECT key, (SELECT key FROM backstory.namespaces), key, int8send(key) FROM generate_series(1, %(actors)s::bigint)
    AS key
    RETURNING *
), events AS (
    INSERT INTO backstory.events (actor_key, id, namespace_key, status, stage, metadata)
    SELECT key, lpad(to_hex(key), 32, '0')::uuid, namespace_key, 'READY', NULL,
           json_build_object('percentile', key %% 100) FROM actors
)
INSERT INTO backstory.indexes (actor_key, generation, state, version, language, model, dimensions, unrelated_similarity,
                               passages, next_number)
SELECT key, 1, 'serving', %(version)s, 'english', 'builtin', %(dimensions)s, %(unrelated)s, size, 1e12
FROM unnest(%(sizes)s::integer[]) WITH ORDINALITY AS sizes (size, key)
"""
_PASSAGES = """
COPY backstory.passages (actor_key, generation, address, memory_id, occurred_at, speaker, traits, length,
                         question_share, terms, embedding, signs)
FROM STDIN (FORMAT BINARY)
"""
# A binary COPY takes a vector's bytes as they are.
_PASSAGE_TYPES = "int8 int2 int8 uuid timestamptz int4 int2 int2 float4 int4[] bytea bytea"
_COPY_MEMORIES = "COPY backstory.memories (actor_key, id, event_id, kind, role, content, occurred_at) FROM STDIN"
_POSTINGS = "COPY backstory.posting_blocks (actor_key, term, generation, first_batch, entries) FROM STDIN"


def embed(texts):
    return np.array([embedding.embed("builtin", [text], 0, None)[0] for text in texts], np.float32)


class Crowd:
    """Memory `n` belongs to `actors[n]`, and is made of the sentences `pairs[n]`."""

    def __init__(self, texts, actors, memories, chance):
        self.texts, self.vectors = texts, embed(texts)
        self.terms = [set(terms.terms(terms.words(text), "english")) for text in texts]
        self.unrelated = embedding.typical_similarity(list(embed(UNRELATED_TEXTS)))
        sizes = chance.lognormal(size=actors)
        self.actors = (
            np.sort(np.append(np.arange(actors), chance.choice(actors, memories - actors, p=sizes / sizes.sum()))) + 1
        )
        self.pairs = chance.integers(len(texts), size=(memories, 2))
        weights = np.sqrt(np.array(list(map(len, texts)), np.float32))[self.pairs]
        lengths = [np.linalg.norm(self._blend(part, weights), axis=1) for part in self.parts()]
        self.weights = weights / np.concatenate(lengths)[:, None]

    def parts(self):
        return np.array_split(np.arange(len(self.pairs)), 50)

    def text(self, number):
        return " ".join(self.texts[each] for each in self.pairs[number])

    def blended(self, numbers):
        return self._blend(numbers, self.weights)

    def _blend(self, numbers, weights):
        return (self.vectors[self.pairs[numbers]] * weights[numbers, :, None]).sum(axis=1)

    def store(self):
        conn, now, dimensions = connection(), datetime.now(UTC), self.vectors.shape[1]
        sizes = np.bincount(self.actors)[1:].tolist()
        values = {"actors": len(sizes), "sizes": sizes, "dimensions": dimensions, "unrelated": self.unrelated}
        conn.execute(_ACTORS, values | {"version": VERSION})
        for batch, part in enumerate(self.parts()):
            memories, passages, blocks = [], [], defaultdict(bytes)
            for number, vector in zip(part.tolist(), self.blended(part), strict=True):
                actor, address, memory_id = int(self.actors[number]), number << PASSAGE_BITS, UUID(int=number)
                own = list(set.union(*(self.terms[each] for each in self.pairs[number])))
                signs = dimensions.to_bytes(4) + np.packbits(vector > 0).tobytes()
                memories.append((actor, memory_id, UUID(int=actor), "turn", "user", json.dumps(self.text(number)), now))
                passages.append(
                    (actor, 1, address, memory_id, now, 0, 0, len(own), 0, own, HalfVector(vector).to_binary(), signs)
                )
                for term in own:
                    blocks[actor, term] += pack_entry(address, 0, 1, len(own))
            copy_rows(conn, _COPY_MEMORIES, memories)
            copy_rows(conn, _PASSAGES, passages, _PASSAGE_TYPES.split())
            copy_rows(conn, _POSTINGS, ((*key, 1, batch, blocks[key]) for key in sorted(blocks)))
        vacuum()

    def exhaustive(self, text, percent):
        """The top ten when every memory is scored, here in numpy."""
        query = understand(text, "english", {}, datetime.now(UTC))
        passages = np.zeros(len(self.pairs), candidates.PASSAGE)
        passages["similarity"] = ((self.vectors @ embed([query.text_to_embed])[0])[self.pairs] * self.weights).sum(1)
        holds = np.array([np.array([term in own for own in self.terms])[self.pairs].any(1) for term in query.terms])
        weights = candidates.rarity(holds.sum(1), len(self.pairs))
        of_codes = weights * [term in query.identifiers for term in query.terms]
        shares = (each @ holds / (each.sum() or 1) for each in (weights, of_codes))
        scores = search.scores(passages, *shares, self.unrelated) * (self.actors % 100 < percent)
        taken, best = Counter(), set()
        for number in np.argsort(-scores)[:1000].tolist():
            taken[self.actors[number]] += 1
            if len(best) < 10 and scores[number] and taken[self.actors[number]] <= 3:
                best.add(str(UUID(int=number)))
        return best


def measure(api, crowd, questions, percent):
    """The processor's time leaves out waiting for a core, on a machine that is doing other things."""
    backend = psutil.Process(one(connection().execute("SELECT pg_backend_pid() AS pid"))["pid"])
    clocks = (time.perf_counter, lambda: time.process_time() + sum(backend.cpu_times()[:2]))
    narrowing = {"filter": {"percentile": {"lt": percent}}} if percent < 100 else {}
    api.search_actors(query=questions[0], **narrowing)
    times, recalls = [], []
    for question in questions:
        started = [clock() for clock in clocks]
        results = api.search_actors(query=question, **narrowing)["results"]
        times.append([1000 * (clock() - start) for clock, start in zip(clocks, started, strict=True)])
        best = crowd.exhaustive(question, percent)
        recalls.append(len(best & {result["id"] for result in results}) / len(best))
    (wall, cpu), (slow_wall, slow_cpu) = np.percentile(times, [50, 95], axis=0)
    return f"| {percent}% | {wall:.0f} | {slow_wall:.0f} | {cpu:.0f} | {slow_cpu:.0f} | {np.mean(recalls):.3f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path, help="the path of locomo10.json")
    parser.add_argument("--actors", type=int, default=10_000)
    parser.add_argument("--memories", type=int, default=500_000)
    parser.add_argument("--questions", type=int, default=30)
    arguments, chance, out = parser.parse_args(), np.random.default_rng(0), sys.stdout
    data = json.loads(arguments.locomo.read_bytes())
    turns = (turn for item in data for part in item["conversation"].values() if type(part) is list for turn in part)
    texts = sorted({text.strip() for turn in turns for text in sentences.split(turn["text"]) if len(text) > 30})
    texts = chance.permutation(texts)[: min(SENTENCES, arguments.memories)].tolist()
    questions = chance.permutation([each["question"] for item in data for each in item["qa"]]).tolist()
    with tempfile.TemporaryDirectory() as folder, workbench(Path(folder)) as admin:
        api, crowd = admin.new_namespace(), Crowd(texts, arguments.actors, arguments.memories, chance)
        sample = chance.integers(arguments.memories, size=200)
        likeness = (crowd.blended(sample) * embed(map(crowd.text, sample))).sum(axis=1).mean()
        print(f"Mean cosine between a blended vector and the model's own for that text: {likeness:.2f}", file=out)
        crowd.store()
        print("| Filter passes | p50 ms | p95 ms | CPU p50 | CPU p95 | Of the top ten |", file=out)
        for percent in (100, 50, 1):
            print(measure(api, crowd, questions[: arguments.questions], percent), file=out, flush=True)


if __name__ == "__main__":
    main()
