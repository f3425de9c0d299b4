"""Fits the ranker to examples, with numpy alone."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from backstory.search.features import Features
from backstory.search.ranker import Ranker, softmax, table

# Several small networks vary less than one large one, and their mean is a network too.
NETWORKS, HIDDEN_UNITS = 4, 16
PASSES, BATCH, LEARNING_RATE, WEIGHT_DECAY = 30, 16, 0.01, 0.0015
MATCH_SHRINKAGE = 0.1


class Example(NamedTuple):
    features: Features
    marks: np.ndarray
    """A row for each piece of evidence, true at its passages. A query that needs nothing has no rows."""
    weight: float


def fit(examples, seed=0):
    answered, chance = [example for example in examples if len(example.marks)], np.random.default_rng(seed)
    hidden, bias, output, direct = zip(*(_fit_network(answered, chance) for _ in range(NETWORKS)), strict=True)
    mean = Ranker(np.hstack(hidden), np.hstack(bias), np.hstack(output) / NETWORKS, np.mean(direct, axis=0), None)
    return replace(mean, match=_fit_match(examples, mean))


def _fit_network(examples, chance):
    """Adam on a softmax over each query's candidates, which asks that each piece of evidence come first."""
    tables = [table(example.features.evidence | example.features.setting).astype(np.float32) for example in examples]
    sample = np.vstack(tables[::5])
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    tables, signs = [(values - centre) / spread for values in tables], slice(len(examples[0].features.evidence))
    shapes = [(len(centre), HIDDEN_UNITS), HIDDEN_UNITS, HIDDEN_UNITS, len(centre)]
    weights = hidden, bias, output, direct = [chance.normal(0, 0.08, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
    order = np.concatenate([chance.permutation(len(examples)) for _ in range(PASSES)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        values = np.vstack([tables[n] for n in batch])
        units = np.tanh(values @ hidden + bias)
        log_odds = np.split(units @ output + values @ direct, np.cumsum([len(tables[n]) for n in batch])[:-1])
        errors = np.concatenate([_errors(examples[n], own) for n, own in zip(batch, log_odds, strict=True)]) / BATCH
        inner = errors[:, None] * output * (1 - units**2)
        slopes = [values.T @ inner, inner.sum(axis=0), units.T @ errors, values.T @ errors]
        rate = LEARNING_RATE * min(step / 20, 1.02 - step / len(batches))
        for weight, slope, mean, square, decay in zip(weights, slopes, means, squares, (1, 0, 1, 0.2), strict=True):
            slope += decay * WEIGHT_DECAY * weight
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        # More evidence must never lower a score, also on inputs that are unlike any example.
        hidden[signs], output[:], direct[signs] = hidden[signs].clip(0), output.clip(0), direct[signs].clip(0.01)
    return hidden / spread[:, None], bias - (centre / spread) @ hidden, output, direct / spread


def _errors(example, log_odds):
    chances = softmax(log_odds) + 1e-20
    among_marked = example.marks * chances / (example.marks @ chances)[:, None]
    return example.weight * (chances - among_marked.mean(axis=0))


def _fit_match(examples, ranker):
    """Newton's method on a logistic regression, with the queries that need memory and the others weighing the same."""
    rows = [softmax(ranker.log_odds(one.features)) @ table(one.features.of_match) for one in examples]
    values = np.column_stack([rows, np.ones(len(rows))])
    needs, counts = np.array([len(one.marks) > 0 for one in examples]), np.array([one.weight for one in examples])
    # The classes are balanced for each size of history, or the size itself would tell them apart.
    sizes = np.array([round(4 * one.features.of_match["history"]) for one in examples])
    for same in (sizes == size for size in set(sizes[~needs])):
        counts[same & ~needs] *= counts[same & needs].sum() / counts[same & ~needs].sum()
    weights = np.zeros(values.shape[1])
    for _ in range(20):
        chances = 1 / (1 + np.exp(-values @ weights))
        slope = values.T @ (counts * (needs - chances)) - MATCH_SHRINKAGE * weights
        curvature = (values.T * counts * chances * (1 - chances)) @ values + MATCH_SHRINKAGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, slope)
    return weights
