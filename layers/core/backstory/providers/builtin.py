"""The built-in embedder: all-MiniLM-L6-v2, run inside the function."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from backstory.base import settings

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MAX_WORD_PIECES = 256


def embed(texts: Sequence[str]) -> list[NDArray[np.float32]]:
    """Embed each text alone: the quantized model scales by batch, so company would shift a text's vector."""
    tokenizer, model = _load()
    vectors = []
    for text in texts:
        ids = np.array([tokenizer.encode(text, encode_special_tokens=True).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(model.run(None, inputs)[0][0].mean(axis=0))
    return vectors


@cache
def _load() -> tuple[CompiledTokenizer, "InferenceSession"]:
    folder = settings.model_dir()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.padding = None
    tokenizer.truncation = Truncation(MAX_WORD_PIECES)
    # It would report to its maker as soon as it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # One short text is too little work to share, and idle workers would spin on the caller's core.
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=["CPUExecutionProvider"])
    return tokenizer.compile(), model
