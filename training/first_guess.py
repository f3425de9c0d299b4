"""Fits the first guess at what a request wants, which spares the adapter's pass over most requests.

It is a small network on a state that the pass for the vector has anyway, and it learns the adapter's answers.
"""

import random
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from backstory.index import labels
from backstory.index.labels import HEADS, REQUESTS
from backstory.providers import builtin
from backstory.providers.builtin import WIDTH
from backstory.search.query_vectors import BUILTIN_CHARS
from backstory.text.gist import gist
from backstory_local.model import convert
from training import adapter, examples
from training.graphs import GUESSED_AT_LAYER

LONG_REQUESTS = 4000
HIDDEN, PASSES, BATCH = 256, 12, 256


def fit(base):
    """The network's weights, by name."""
    torch.manual_seed(0)
    data = [example for example in examples.read() if example.language]
    learnt, held_out = ([one for one in data if examples.is_held_out(one.text) == side] for side in (False, True))
    texts = [one.text for one in learnt] + _long_requests(learnt) + [row[1] for row in examples.rows("pairs.tsv")]
    states, answers = _states_and_answers(base, texts)
    mean, spread = states.mean(0), states.std(0)
    hidden, output = nn.Linear(WIDTH, HIDDEN), nn.Linear(HIDDEN, len(HEADS["intent"]))
    network = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), nn.Dropout(0.2), output)
    batches = [rows for _ in range(PASSES) for rows in torch.randperm(len(texts)).split(BATCH)]
    optimizer = torch.optim.AdamW(network.parameters(), 2e-3, weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 - step / len(batches))
    for rows in batches:
        functional.cross_entropy(network((states[rows] - mean) / spread), answers[rows]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    with torch.no_grad():
        hidden.weight /= spread
        hidden.bias -= hidden.weight @ mean
        _report(network.eval(), *_states_and_answers(base, [one.text for one in held_out]))
    return {
        f"guess.{name}.{part}": array.detach().half().numpy()
        for name, layer in (("hidden", hidden), ("output", output))
        for part, array in (("weight", layer.weight.T.contiguous()), ("bias", layer.bias))
    }


def _long_requests(data):
    """A request among several statements. These teach the network that it may overlook one in a long message."""
    chance, statements, requests = random.Random(0), defaultdict(list), []
    for example in data:
        if any(part.labels <= set(REQUESTS) for part in example.parts):
            requests.append(example)
        elif not example.is_framed and dict(example.whole)["intent"] <= {"help", "general"}:
            statements[example.language].append(examples.ended(example.text))
    found = []
    for request in chance.choices([one for one in requests if statements[one.language]], k=LONG_REQUESTS):
        texts = chance.choices(statements[request.language], k=chance.randint(1, 6))
        texts.insert(0 if chance.random() < 0.25 else len(texts), request.text)
        found.append(" ".join(texts))
    return found


@torch.no_grad()
def _states_and_answers(base, texts):
    """Each text as the product reads it for its vector, and as the adapter does."""
    plain, adapted = adapter.Model(base, GUESSED_AT_LAYER).eval(), adapter.Model(base).eval()
    adapted.load(np.load(convert.ADAPTER))
    for_vector = (builtin.tokens_to_embed(gist(text, BUILTIN_CHARS)) for text in texts)
    states = torch.stack([states.mean(0) for states in _run(plain, for_vector)])
    wholes = torch.stack([states[0] for states in _run(adapted, map(labels.both_ends, texts))])
    return states, adapted.head(wholes)[:, labels.columns("intent")].softmax(1)


def _run(model, token_lists):
    encoded = (SimpleNamespace(tokens=[builtin.START, *tokens, builtin.END]) for tokens in token_lists)
    return (states for batch in adapter.batches(encoded) for states in adapter.run(model, batch))


def _report(network, states, answers):
    chances, guesses = network(states).softmax(1).max(1)
    is_sure = chances >= labels.SURE_GUESS
    sure, agreeing = is_sure.float().mean(), (guesses == answers.argmax(1))[is_sure].float().mean()
    print(f"Held out: the first guess is sure of {sure:.3f}, and agrees with the adapter on {agreeing:.3f} of those")
