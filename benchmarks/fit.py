"""Fits the ranker's weights on half the users of each data set, and writes them into the product."""

import argparse
import json
from uuid import UUID

import numpy as np

from backstory.db.trips import run
from backstory.index import passage_text
from backstory.memories.models import turn_memory_id
from backstory.search import scoring
from backstory.search.candidate_sql import CHOSEN_PASSAGES
from backstory.search.candidates import Wanted
from backstory.search.query_vectors import QueryVectors
from backstory.search.shortlist import find
from benchmarks.conversations import add_data_arguments, letters, read_data
from benchmarks.loading import load, progress_bar, scratch_stack

# The data has next to no identifiers, and too few changes of mind, to teach these.
SET_BY_JUDGEMENT = {"identifier": 6.0, "recency": 2.0}
# LoCoMo has five times as many questions.
CHAT_WEIGHT = 3
SHRINKAGE = 0.3
# Draws a feature's two weights together, for features that one kind of request seldom shows.
TIE = 0.2
STEPS = 20
DEPTH = 40
QUOTE_OPENING = 60

TEXTS = f"SELECT p.address, m.id, {passage_text.TEXT} AS text FROM {CHOSEN_PASSAGES}"


def examples(loaded):
    """For each question: its shortlist, a row for each piece of evidence that marks its passages, and its weight."""
    asked = [(one, question) for one in loaded for question in one.conversation.questions]
    label_of = {turn_memory_id(UUID(id_)): label for one in loaded for id_, label in one.label_of.items()}
    with progress_bar() as progress:
        for one, question in progress.track(asked, description="Asked"):
            found = run(find(one.scope, question.text, Wanted(DEPTH), QueryVectors())).said
            rows = run(found.candidates.load(TEXTS, range(len(found.totals)))).values()
            passages = [(label_of[row["id"]], letters(row["text"])) for row in rows]
            marks = [
                [label == cited and (text in quote or quote[:QUOTE_OPENING] in text) for label, text in passages]
                for cited, quote in one.conversation.quotes_for(question)
            ]
            if wanted := list(filter(any, marks)):
                yield found, np.array(wanted), (CHAT_WEIGHT if question.quotes else 1) / len(marks)


def fit(examples):
    """Newton's method on a softmax over each question's candidates, which asks that the evidence come first.

    No weight may be negative, since each is a share of a score.
    """
    names = [name for name in examples[0][0].features if name not in SET_BY_JUDGEMENT]
    tables = [(*_table(found, names), wanted, weight) for found, wanted, weight in examples]
    difference = np.hstack([np.eye(len(names)), -np.eye(len(names))])
    prior = SHRINKAGE * np.eye(2 * len(names)) + TIE * difference.T @ difference
    weights = np.zeros(2 * len(names))
    for _ in range(STEPS):
        slope, curvature = -prior @ weights, prior.copy()
        for table, fixed, wanted, weight in tables:
            odds = np.exp(table @ weights + fixed)
            chance = odds / odds.sum()
            centred = table - chance @ table
            slope += weight * (wanted * chance / (wanted @ chance)[:, None]).sum(axis=0) @ centred
            curvature += weight * len(wanted) * (centred.T * chance) @ centred
        free, step = (weights > 0) | (slope > 0), np.zeros(len(weights))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        weights = np.maximum(weights + step / max(1, np.abs(step).max() / 2), 0)
    pairs = weights.reshape(2, -1).T.round(2).tolist()
    return dict(zip(names, pairs, strict=True)) | {name: [value, value] for name, value in SET_BY_JUDGEMENT.items()}


def _table(found, names):
    values, wants_help = np.array([found.features[name] for name in names]).T, found.intent.wants_help
    fixed = sum(found.features[name] * value for name, value in SET_BY_JUDGEMENT.items())
    return np.hstack([values * (1 - wants_help), values * wants_help]), fixed


def write_weights(loaded):
    weights = fit(list(examples([one for one in loaded if one.conversation.is_fitted])))
    lines = ",\n".join(f'  "{name}": {json.dumps(pair)}' for name, pair in weights.items())
    scoring.WEIGHTS_FILE.write_text(f"{{\n{lines}\n}}\n")
    print(scoring.WEIGHTS_FILE.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    fitted = [one for data in read_data(parser.parse_args()).values() for one in data if one.is_fitted]
    with scratch_stack() as stack:
        write_weights(load(stack.api(), fitted))


if __name__ == "__main__":
    main()
