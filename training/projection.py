"""Fits the linear map from the base model's state to a text's vector.

The base model gives unrelated texts a cosine of 0.74, and nearly the same sign bits. The map centres its states, draws
a request a little towards the statements that should shape the answer, and stresses the directions that a teacher's
vectors follow. A second map, for requests only, goes all the way from "plan my weekend" to where
"I don't drive" lies.
"""

from functools import partial

import torch
from torch.nn import functional

from backstory.providers.builtin import WIDTH
from training import adapter, examples, teacher

SAMPLE = 9000
WHITENING = 0.15
STEPS = 60
TEMPERATURE = 0.07
# Holds the map near the plain one, which suits questions about the past.
SHRINKAGE = 0.25
# For the second map, a ridge regression. Both were chosen by cross-validation on the pairs.
NEED_SHRINKAGE, NEED_WEIGHT = 10, 7


def fit(base):
    """The first map's weights, by name."""
    data, states_of = examples.read(), partial(_states, adapter.Model(base).eval())
    sample = [example for example in data[:: max(len(data) // SAMPLE, 1)] if len(example.text) < 200]
    states = states_of(example.text for example in sample)
    mean, (spread, axes) = states.mean(0), torch.linalg.eigh(states.T.cov())
    whiten = axes * (spread / spread.mean() + 0.1) ** -WHITENING @ axes.T
    with_twins = [row for row in examples.rows("pairs.tsv") if len(row) > 3]
    columns = [(states_of(row[field] for row in with_twins) - mean) @ whiten for field in (1, 2, 3)]
    change = torch.zeros(WIDTH, WIDTH, requires_grad=True)
    optimizer = torch.optim.Adam([change], 2e-3)
    for _ in range(STEPS):
        requests, *statements = (functional.normalize(column + column @ change) for column in columns)
        similarities = requests @ torch.cat(statements).T / TEMPERATURE
        loss = functional.cross_entropy(similarities, torch.arange(len(with_twins))) + SHRINKAGE * change.square().sum()
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    adjust = torch.eye(WIDTH) + change.detach()
    english = [place for place, example in enumerate(sample) if example.language == "en"]
    adjust = adjust @ _towards_teacher(
        [sample[place].text for place in english], (states[english] - mean) @ whiten @ adjust
    )
    weight = whiten @ adjust
    return {"projection.weight": weight.half().numpy(), "projection.bias": (-mean @ weight).numpy()}


def with_need(base, first_map):
    """Adds the second map, which changes no stored vector."""
    model, pairs = adapter.Model(base).eval(), examples.rows("pairs.tsv")
    weight, bias = (torch.tensor(first_map[f"projection.{part}"]).float() for part in ("weight", "bias"))
    asked, needed = (_states(model, (row[field] for row in pairs)) @ weight + bias for field in (1, 2))
    shift = _ridge(functional.normalize(asked), functional.normalize(needed), NEED_SHRINKAGE)
    return {**first_map, "need": (torch.eye(WIDTH) + NEED_WEIGHT * shift).numpy()}


@torch.no_grad()
def _states(model, texts):
    encoded = (adapter.Encoded(examples.unlabelled(text)) for text in texts)
    return torch.stack([states[0] for batch in adapter.batches(encoded) for states in adapter.run(model, batch)])


def _towards_teacher(texts, vectors):
    """A map after which a cosine is half the vectors' own, and half what they predict of the teacher's."""
    vectors = functional.normalize(vectors)
    predict = _ridge(vectors, functional.normalize(torch.tensor(teacher.embed(texts))), 1)
    predict /= (vectors @ predict).norm(dim=1).mean()
    spread, axes = torch.linalg.eigh(torch.eye(WIDTH) + predict @ predict.T)
    return axes * spread.sqrt() @ axes.T


def _ridge(inputs, outputs, shrinkage):
    return torch.linalg.solve(inputs.T @ inputs + shrinkage * torch.eye(WIDTH), inputs.T @ (outputs - outputs.mean(0)))
