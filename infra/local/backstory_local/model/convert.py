"""Turns the base model's files and the trained weights into the folder that the functions load.

The graphs hold no weights. Each of their tensors names a file, which is written here.
"""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from backstory.base.bpe import Vocabulary
from backstory.providers.builtin import BLOCK, MAX_TOKENS, TOKEN_ROW, Floats

HERE = Path(__file__).parent
GRAPHS = [HERE / "vectors.onnx", HERE / "labels.onnx"]
TRAINED = PROJECTION, ADAPTER, FIRST_GUESS = HERE / "projection.npz", HERE / "adapter.npz", HERE / "first_guess.npz"
TOKEN_TABLE = "embeddings.tok_embeddings.weight"
# Seven bits, because sums of eight-bit products overflow on x86 processors without VNNI.
_LARGEST_WEIGHT = 63
HEAD_WIDTH = 32
ROPE_BASES = {"global": 150_000, "local": 160_000}


def convert(base: Path, target: Path) -> None:
    for name, array in tensors(base):
        array.tofile(target / name)
    _vocabulary(base / "tokenizer.json").save(target / "vocabulary")
    for graph in GRAPHS:
        shutil.copyfile(graph, target / graph.name)


def tensors(base: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, weights in base_weights(base):
        if name == TOKEN_TABLE:
            yield "tokens", np.concatenate([_four_bits(part) for part in np.array_split(weights, 100)])
        elif weights.ndim == 1:
            yield name, weights
        else:
            scales = np.abs(weights).max(axis=1) / _LARGEST_WEIGHT
            yield name, np.rint(weights.T / scales).astype(np.int8, order="C")
            yield f"{name}.scales", scales
    for reach, rope_base in ROPE_BASES.items():
        angles = np.outer(np.arange(MAX_TOKENS + 2), rope_base ** -(np.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH))
        yield f"{reach}.cos", np.cos(angles).astype(np.float32)
        yield f"{reach}.sin", np.sin(angles).astype(np.float32)
    for path in TRAINED:
        with np.load(path) as trained:
            yield from trained.items()


def base_weights(base: Path) -> Iterator[tuple[str, Floats]]:
    """The safetensors file's. They are bfloat16, the upper half of a float32, which numpy cannot read as such."""
    data = np.memmap(base / "model.safetensors", np.uint8, "r")
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    for name, entry in json.loads(data[8:start].tobytes()).items():
        if name != "__metadata__":
            halves = np.asarray(data[start:][slice(*entry["data_offsets"])]).view("<u2")
            yield name, np.left_shift(halves, 16, dtype=np.uint32).view(np.float32).reshape(entry["shape"])


def _four_bits(weights: Floats) -> NDArray[np.void]:
    blocks = weights.reshape(len(weights), -1, BLOCK)
    rows = np.zeros(len(weights), TOKEN_ROW)
    rows["scales"] = np.maximum(np.abs(blocks).max(axis=2) / 7.9, 1e-6)
    numbers = np.clip(np.rint(blocks / rows["scales"][:, :, None] + 7.5), 0, 15).astype(np.uint8)
    low, high = np.hsplit(numbers.reshape(weights.shape), 2)
    rows["nibbles"] = low | high << 4
    return rows


def _vocabulary(tokenizer: Path) -> Vocabulary:
    """The file spells each byte as a character: itself if it is printable, and otherwise the next from U+0100 on."""
    unprintable = [*range(33), *range(127, 161), 173]
    to_bytes = dict(enumerate(unprintable, 256))
    ranks = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    return Vocabulary({token.translate(to_bytes).encode("latin-1"): rank for token, rank in ranks.items()})
