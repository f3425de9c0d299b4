"""Trains the adapter that labels text: low-rank changes to each layer (LoRA), and a linear head."""

import random
import time
from collections import defaultdict
from itertools import accumulate, groupby

import numpy as np
import torch
from torch.nn import functional

from backstory.index import labels
from backstory.index.labels import HEADS, SUBJECTS
from backstory.providers import builtin
from backstory.providers.builtin import WIDTH
from backstory_local.model import convert
from training import examples
from training.graphs import ATTENTION_HEADS, LAYERS

RANK = 32
PASSES = 5
STEP_TOKENS = 900
LEARNING_RATE, RESUMED_RATE = 1.5e-3, 4e-4
DROPOUT = 0.08
SMOOTHING = 0.02


class Model(torch.nn.Module):
    """The same network as `graphs.Graph.encoder`. Only `trained` changes."""

    def __init__(self, base, layers=LAYERS):
        """With fewer `layers`, it gives the states that the next layer would read."""
        super().__init__()
        self.layers = layers
        weights = {name: torch.tensor(array) for name, array in convert.base_weights(base) if "tok_" not in name}
        self.frozen = {name: array.bfloat16() if array.ndim == 2 else array for name, array in weights.items()}
        outputs = sum(map(len, HEADS.values()))
        self.trained = {"head.weight": torch.zeros(WIDTH, outputs), "head.bias": torch.zeros(outputs)}
        for name, array in weights.items():
            if array.ndim == 2:
                rows, inputs = array.shape
                self.trained[name.replace("weight", "down")] = torch.randn(inputs, RANK) / (3 * inputs) ** 0.5
                self.trained[name.replace("weight", "up")] = torch.zeros(RANK, rows)
        for array in self.trained.values():
            array.requires_grad_()

    def load(self, arrays):
        for name, array in arrays.items():
            self.trained[name].data.copy_(torch.tensor(array))

    def forward(self, tokens, places, owners):
        """Each row holds several texts. `owners` says whose each token is, and `places` where in that text."""
        together = (owners[:, :, None] == owners[:, None, :])[:, None]
        is_near = ((places[:, :, None] - places[:, None, :]).abs() <= builtin.WINDOW)[:, None]
        masks, turns = {"global": together, "local": together & is_near}, {}
        for reach, rope_base in convert.ROPE_BASES.items():
            angles = places[..., None] * rope_base ** -(torch.arange(0, convert.HEAD_WIDTH, 2) / convert.HEAD_WIDTH)
            cos, sin = angles.cos()[:, None], angles.sin()[:, None]
            turns[reach] = torch.cat([cos, cos], -1), torch.cat([-sin, sin], -1)
        x = functional.dropout(self._norm(tokens, "embeddings.norm"), DROPOUT, self.training)
        for number in range(self.layers):
            layer, reach = f"layers.{number}", "local" if number % 3 else "global"
            qkv = self._linear(self._norm(x, f"{layer}.attn_norm") if number else x, f"{layer}.attn.Wqkv")
            query, key, value = qkv.float().unflatten(2, (3, ATTENTION_HEADS, -1)).permute(2, 0, 3, 1, 4)
            cos, sin = turns[reach]
            query, key = (part * cos + part.roll(convert.HEAD_WIDTH // 2, -1) * sin for part in (query, key))
            attended = functional.scaled_dot_product_attention(query, key, value, masks[reach])
            x = x + self._linear(attended.transpose(1, 2).flatten(2), f"{layer}.attn.Wo")
            gate, value = self._linear(self._norm(x, f"{layer}.mlp_norm"), f"{layer}.mlp.Wi").chunk(2, -1)
            x = x + self._linear(functional.silu(gate) * value, f"{layer}.mlp.Wo")
        last_norm = "final_norm" if self.layers == LAYERS else f"layers.{self.layers}.attn_norm"
        return functional.dropout(self._norm(x, last_norm), DROPOUT, self.training)

    def head(self, states):
        return states @ self.trained["head.weight"] + self.trained["head.bias"]

    def _norm(self, x, name):
        return functional.layer_norm(x, (WIDTH,), self.frozen[f"{name}.weight"])

    def _linear(self, x, name):
        flat = x.bfloat16().flatten(0, 1)
        down, up = (self.trained[f"{name}.{part}"].bfloat16() for part in ("down", "up"))
        return torch.addmm(flat @ self.frozen[f"{name}.weight"].T, flat @ down, up).unflatten(0, x.shape[:2])


class Encoded:
    """An example's tokens, and its sentences as the product cuts them, each with the parts that it overlaps."""

    def __init__(self, example):
        self.example = example
        tokens, spans = labels.tokenize(example.text)
        self.tokens = [builtin.START, *tokens[: builtin.MAX_TOKENS], builtin.END]
        starts = accumulate((len(part.text) for part in example.parts), initial=0)
        placed = [(part, at, at + len(part.text.rstrip())) for part, at in zip(example.parts, starts, strict=False)]
        self.sentences = [
            (slice(first + 1, last + 1), parts)
            for start, stop, first, last in spans
            if last <= builtin.MAX_TOKENS
            and (parts := [part for part, begin, end in placed if part.labels and begin < stop and start < end])
        ]


def run(model, batch):
    """The states of each text's tokens. The texts are packed into rows of one length."""
    length, rows = max(96, *(len(one.tokens) for one in batch)), []
    for number in sorted(range(len(batch)), key=lambda number: -len(batch[number].tokens)):
        row = next((row for row in rows if len(row) + len(batch[number].tokens) <= length), None)
        if row is None:
            rows.append(row := [])
        row += [(token, place, number) for place, token in enumerate(batch[number].tokens)]
    ids, places, owners = torch.tensor([row + [(0, 0, -1)] * (length - len(row)) for row in rows]).unbind(2)
    tokens = torch.tensor(builtin.token_vectors(ids.flatten().tolist())).unflatten(0, ids.shape)
    states = model(tokens, places, owners).flatten(0, 1)[owners.flatten().argsort(stable=True)]
    return states.split([int((owners < 0).sum()), *(len(one.tokens) for one in batch)])[1:]


def surprise(logits, head, answers):
    """For each row, minus the log of its chance of being any of the answers."""
    log_chances = logits[:, labels.columns(head)].log_softmax(1)
    right = log_chances[:, [HEADS[head].index(answer) for answer in sorted(answers)]].logsumexp(1)
    return -(1 - SMOOTHING) * right - SMOOTHING * log_chances.mean(1)


def loss_of(one, logits):
    loss = sum(surprise(logits[:1], head, answers).sum() / 2 for head, answers in one.example.whole)
    for parts, group in groupby(one.sentences, key=lambda sentence: sentence[1]):
        pooled = torch.stack([logits[span].mean(0) for span, _ in group])
        lasting = [part for part in parts if part.lasts]
        # A part of several sentences has its label in at least one. If it does not last, none of them does.
        own = surprise(pooled, "label", set().union(*(part.labels for part in lasting or parts))).min()
        if lasting:
            own = own + surprise(pooled, "label", SUBJECTS).min()
        else:
            own = own + surprise(pooled, "label", set(HEADS["label"]) - set(SUBJECTS)).mean()
        own = own + surprise(pooled[:1], "leans", ["leans" if parts[0].leans else "alone"]).sum() / 2
        loss = loss + own / len(one.sentences) ** 0.3
    return loss


def batches(encoded):
    batch = []
    for one in encoded:
        batch.append(one)
        if sum(len(one.tokens) for one in batch) >= STEP_TOKENS:
            yield batch
            batch = []
    yield from filter(None, [batch])


def train(base, target, pass_count, new_lines=0):
    """With `new_lines`, the adapter in `target` goes on from where it is, on that many of the last messages."""
    torch.manual_seed(0)
    chance, data = random.Random(0), examples.read()
    held_out = [Encoded(example) for example in data if examples.is_held_out(example.text)]
    learnt = [example for example in data if not examples.is_held_out(example.text)]
    model, rate, shown = Model(base), LEARNING_RATE, [learnt] * pass_count
    before = dict(np.load(target)) if new_lines else {}
    if new_lines:
        model.load(before)
        new = [example for example in data[-new_lines:] if not examples.is_held_out(example.text)]
        # The few facts and some older messages are mixed in, so that the adapter does not forget them.
        facts = list(dict.fromkeys(example for example in learnt if not example.language))
        rate, shown = RESUMED_RATE, [2 * new + facts + chance.sample(learnt, 4 * len(new)) for _ in shown]
    passes = [list(batches(map(Encoded, examples.varied(some, chance)))) for some in shown]
    steps, started = sum(map(len, passes)), time.monotonic()
    optimizer = torch.optim.AdamW(model.trained.values(), rate, (0.9, 0.98), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 80, 1 - step / steps))
    print(f"{len(learnt)} examples, {steps} steps", flush=True)
    for number, one_pass in enumerate(passes, 1):
        model.train()
        for batch in one_pass:
            (sum(map(loss_of, batch, map(model.head, run(model, batch)))) / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.trained.values(), 1)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        learnt_so_far = {name: array.detach().numpy() for name, array in model.trained.items()}
        # Halfway back to the adapter before, the new lines are still known and less else has drifted.
        kept = {name: (array + before.get(name, array)) / 2 for name, array in learnt_so_far.items()}
        np.savez(target, **{name: array.astype(np.float16) for name, array in kept.items()})
        print(
            f"Pass {number}, after {time.monotonic() - started:.0f} s. Held out: {report(model, held_out)}", flush=True
        )


@torch.no_grad()
def report(model, held_out):
    """The share of each kind of sentence that is taken for lasting, and each head's accuracy."""
    model.eval()
    outcomes = defaultdict(list)
    for batch in batches(held_out):
        for one, logits in zip(batch, map(model.head, run(model, batch)), strict=True):
            for head, answers in one.example.whole:
                outcomes[head].append(HEADS[head][logits[0, labels.columns(head)].argmax()] in answers)
            for parts, group in groupby(one.sentences, key=lambda sentence: sentence[1]):
                pooled = torch.stack([logits[span].mean(0) for span, _ in group])
                chance = pooled[:, labels.columns("label")].softmax(1)[:, : len(SUBJECTS)].sum(1).max()
                is_plain = parts[0].labels & {"chat", "info", *labels.REQUESTS}
                kind = "lasting" if any(part.lasts for part in parts) else "plain" if is_plain else "traps"
                outcomes[f"{kind} {'en' if one.example.language == 'en' else 'others'}"].append(chance >= labels.LIKELY)
    return ", ".join(f"{name} {np.mean(found):.3f}" for name, found in sorted(outcomes.items()))
