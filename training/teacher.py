"""all-MiniLM-L6-v2, which reads only English but knows better than the base model that "Middlemarch" is a book."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"


def embed(texts):
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json", revision=REVISION))
    tokenizer.padding = None
    encode, options = tokenizer.compile().encode, onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx", revision=REVISION)
    model, vectors = onnxruntime.InferenceSession(path, options), []
    for text in texts:
        ids = np.array([encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(model.run(None, inputs)[0][0].mean(axis=0))
    return np.array(vectors)
