"""Fits the two sentence classifiers, and writes them into the product.

They learn their labels and their words from the model-written sentences beside this file. Written sentences are
tidier than real talk, so the fitting users of both data sets supply a background of ordinary sentences and questions.
"""

import argparse
import hashlib
import json
import os
from collections import Counter
from pathlib import Path

import numpy as np

from backstory.index import lasting
from backstory.providers.embedding import BUILTIN, embed
from backstory.search import intent
from backstory.search.query import understand
from backstory.text import statements
from backstory.text.classifier import cue_weight, cues, of_stored
from backstory_local.model import fetch_model
from benchmarks.conversations import add_data_arguments, read_data

SENTENCES = Path(__file__).with_name("sentences")
LEAST_USES = 3
# How far each kind of input is trusted. A unit vector's parts are small, so they are scaled up.
VECTOR_SCALE, CUE_SCALE = 1.5, 3.0
# The background is large and repeats itself.
BACKGROUND_WEIGHT = 0.6
SHRINKAGE = 0.5
STEPS = 200


def read(folder):
    """Triples of a sentence, its label and its weight."""
    paths = [*sorted((SENTENCES / folder).glob("*.txt")), SENTENCES / "foreign.txt"]
    return [(line, path.stem, 1) for path in paths for line in path.read_text(encoding="utf-8").splitlines() if line]


def background_statements(conversations):
    texts = [turn["content"] for one in conversations for turn in one.turns.values() if turn["role"] == "user"]
    pieces = {text[start:stop].strip() for text in texts for start, stop in statements.spans(text)}
    # Model-labelled, and named by digest so that the data's text stays out of the project.
    labels = dict(map(str.split, (SENTENCES / "background_labels.txt").read_text().splitlines()))
    return [
        (piece, labels.get(hashlib.sha256(piece.encode()).hexdigest()[:12], "none"), BACKGROUND_WEIGHT)
        for piece in sorted(pieces)
        if len(piece) <= lasting.MAX_CHARS
    ]


def background_queries(conversations):
    """Questions about named speakers. All of them ask about the past."""
    found = []
    for one in conversations:
        if names := dict(enumerate(sorted({turn["name"] for turn in one.turns.values() if "name" in turn}), 1)):
            asked = (understand(q.text, one.language, names, one.sessions[-1].occurred_at) for q in one.questions)
            found += [(query.text_to_embed, "recall", BACKGROUND_WEIGHT) for query in asked]
    return found


def fit(examples, vectors):
    """Logistic regression, by Adam. Returns what the product stores."""
    labels = sorted({label for _, label, _ in examples})
    uses = Counter(cue for text, _, weight in examples if weight == 1 for cue in cues(text))
    column_of = {cue: n for n, cue in enumerate(["", *sorted(cue for cue in uses if uses[cue] >= LEAST_USES)])}
    present = np.zeros((len(examples), len(column_of)), np.float32)
    for row, (text, _, _) in enumerate(examples):
        own = cues(text)
        present[row, [column_of[cue] for cue in own if cue in column_of]] = cue_weight(own)
    present[:, 0] = 1
    inputs = np.hstack([vectors * VECTOR_SCALE, present * CUE_SCALE])
    wanted = np.eye(len(labels), dtype=np.float32)[[labels.index(label) for _, label, _ in examples]]
    counts = np.array([[weight] for _, _, weight in examples], np.float32)
    weights = speed = spread = np.zeros((inputs.shape[1], len(labels)), np.float32)
    for step in range(STEPS):
        log_odds = inputs @ weights
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        slope = inputs.T @ (counts * (wanted - odds / odds.sum(axis=1, keepdims=True))) - SHRINKAGE * weights
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        weights = weights + 0.1 * (1 - step / STEPS) * speed / (np.sqrt(spread) + 1e-6)
    by_dimension, by_cue = np.split(weights.astype(float), [vectors.shape[1]])
    return {
        "labels": labels,
        "by_dimension": (by_dimension * VECTOR_SCALE).round(2).tolist(),
        "by_cue": dict(zip(column_of, (by_cue * CUE_SCALE).round(2).tolist(), strict=True)),
    }


def report(examples, vectors):
    """How the labelled sentences fare when one in five is held out."""
    held_out = np.array([row % 5 == 0 and weight == 1 for row, (_, _, weight) in enumerate(examples)])
    stored = fit([example for example, held in zip(examples, held_out, strict=True) if not held], vectors[~held_out])
    model = of_stored(stored)
    outcomes = Counter()
    for row in np.nonzero(held_out)[0]:
        chances = model.chances(examples[row][0], vectors[row])
        outcomes[examples[row][1], max(chances, key=chances.get)] += 1
    for label in model.labels:
        right = outcomes[label, label]
        had, given = (sum(count for pair, count in outcomes.items() if pair[side] == label) for side in (0, 1))
        print(f"  {label}: recall {right / had:.2f}, precision {right / max(given, 1):.2f}, of {had}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    fitted = [one for data in read_data(parser.parse_args()).values() for one in data if one.is_fitted]
    os.environ["BACKSTORY_MODEL_DIR"] = str(fetch_model())
    for folder, background, target in (
        ("statements", background_statements, lasting.MODEL_FILE),
        ("queries", background_queries, intent.MODEL_FILE),
    ):
        examples = read(folder) + background(fitted)
        vectors = np.array(embed(BUILTIN, [text for text, _, _ in examples], 0, None))
        print(f"{folder}, one in five held out:")
        report(examples, vectors)
        text = json.dumps(fit(examples, vectors), ensure_ascii=False, separators=(",", ":"))
        target.write_text(text.replace("],", "],\n") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
