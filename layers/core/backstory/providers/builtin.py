"""The built-in model, run inside the function: granite-embedding-97m-multilingual-r2, and an adapter that labels text.

Two graphs share its weights. `vectors.onnx` leaves the adapter out, so that training it again changes no vector.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import regex
from numpy.typing import NDArray

from backstory.base import bpe, settings

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Floats = NDArray[np.float32]

MAX_TOKENS = 320
START, END = 179934, 179938
WIDTH = 384
# The token table has four bits for each number, and a scale for each block of numbers.
BLOCK = 32
TOKEN_ROW = np.dtype([("scales", "<f2", WIDTH // BLOCK), ("nibbles", "u1", WIDTH // 2)])
# Two of every three layers attend only to tokens this near.
WINDOW = 64

_PIECES = regex.compile(bpe.O200K_PIECES)


def load() -> None:
    """Each graph runs once, since a first run is slower than the rest."""
    need_of(*embed(["ready"]))
    label([])


def embed(texts: Sequence[str]) -> list[Floats]:
    return [embed_and_guess(text)[0] for text in texts]


def embed_and_guess(text: str) -> tuple[Floats, Floats]:
    """A text's vector, and the logits of a first guess at what it wants as a request."""
    output = _run("vectors", tokens_to_embed(text))
    return output[:WIDTH], output[WIDTH:]


def tokens_to_embed(text: str) -> list[int]:
    return [token for token, _ in islice(tokenize(text.strip()), MAX_TOKENS)]


def need_of(request: Floats) -> Floats:
    """Map a request's vector to a unit vector that is near the statements which should shape the answer."""
    need: Floats = request @ _need_map()
    return need / np.linalg.norm(need)


def label(tokens: Sequence[int]) -> Floats:
    """The adapter's logits: a row for the whole text, and then one for each of at most `MAX_TOKENS` tokens."""
    return _run("labels", tokens)[:-1]


def tokenize(text: str) -> Iterator[tuple[int, int]]:
    """Each token, with the position in the text where its word ends."""
    vocabulary = _vocabulary()
    for piece in _PIECES.finditer(text):
        for start in range(piece.start(), piece.end(), bpe.PART_CHARS):
            stop = min(start + bpe.PART_CHARS, piece.end())
            yield from ((token, stop) for token in vocabulary.encode(text[start:stop]))


def token_vectors(tokens: Sequence[int]) -> Floats:
    rows = _token_table()[list(tokens)]
    numbers = np.hstack([rows["nibbles"] & 15, rows["nibbles"] >> 4]).astype(np.float32) - 7.5
    return numbers * rows["scales"].repeat(BLOCK, axis=1)  # type: ignore[no-any-return]


def _run(graph: str, tokens: Sequence[int]) -> Floats:
    places = np.arange(len(tokens) + 2)
    too_far = np.float32(-1e4) * (np.abs(places - places[:, None]) > WINDOW)
    inputs = {"tokens": token_vectors([START, *tokens, END])[None], "too_far": too_far[None, None]}
    return _session(graph).run(None, inputs)[0][0]  # type: ignore[no-any-return]


@cache
def _vocabulary() -> bpe.Vocabulary:
    return bpe.Vocabulary.load(settings.model_dir() / "vocabulary")


@cache
def _token_table() -> NDArray[np.void]:
    return np.asarray(np.memmap(settings.model_dir() / "tokens", TOKEN_ROW, "r"))


@cache
def _need_map() -> Floats:
    return np.fromfile(settings.model_dir() / "need", np.float32).reshape(WIDTH, WIDTH)


@cache
def _session(graph: str) -> "InferenceSession":
    # onnxruntime would send telemetry as soon as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One short text is too little work to share, and idle workers would spin on the caller's core.
    options.intra_op_num_threads = 1
    # The graphs are already fused, and looking for more to fuse would slow a cold start.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    path = settings.model_dir() / f"{graph}.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
