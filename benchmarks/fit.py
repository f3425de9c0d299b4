"""Fits the ranker's weights on LoCoMo's first five conversations, and writes them into the product."""

import argparse
import json

import numpy as np

from backstory.search import scoring
from backstory.search.candidates import Wanted
from backstory.search.search import shortlist
from benchmarks.conversations import FITTED_ON, read_locomo
from benchmarks.loading import load, progress_bar, scratch_stack

# LoCoMo has no assistant, and next to no identifiers or changes of mind, so it cannot teach these.
SET_BY_JUDGEMENT = {"identifier": 6.0, "role": 1.5, "recency": 2.0}
SHRINKAGE = 0.3
STEPS = 25


def examples(loaded):
    """For each question: its candidates' features, and each candidate's share of the evidence."""
    asked = [(one, question) for one in loaded for question in one.conversation.questions]
    with progress_bar() as progress:
        for one, question in progress.track(asked, description="Asked"):
            found, _ = shortlist(one.scope, question.text, Wanted(limit=10))
            labels = one.labels(found.candidates.rows)
            yield found.features, np.isin(labels, list(question.evidence)) / len(question.evidence)


def fit(examples):
    """Newton's method on a softmax over each question's candidates, which asks that the evidence come first."""
    names = [name for name in examples[0][0] if name not in SET_BY_JUDGEMENT]
    tables = [(np.array([features[name] for name in names]).T, wanted) for features, wanted in examples]
    weights = np.zeros(len(names))
    for _ in range(STEPS):
        slope, curvature = -SHRINKAGE * weights, SHRINKAGE * np.eye(len(names))
        for table, wanted in tables:
            odds = np.exp(table @ weights)
            chance = odds / odds.sum()
            centred = table - chance @ table
            slope += wanted @ centred
            curvature += wanted.sum() * (centred.T * chance) @ centred
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max())
    return dict(zip(names, weights.round(2).tolist(), strict=True)) | SET_BY_JUDGEMENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", help="the path of locomo10.json")
    conversations = read_locomo(parser.parse_args().locomo)[:FITTED_ON]
    with scratch_stack() as stack:
        weights = fit(list(examples(load(stack.api(), conversations))))
    if unfit := [name for name, weight in weights.items() if weight < 0]:
        raise SystemExit(f"A negative weight cannot be a share of a score. Rethink these features: {unfit}")
    scoring.WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")
    print(scoring.WEIGHTS_FILE.read_text())


if __name__ == "__main__":
    main()
