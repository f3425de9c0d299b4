"""Text to unit vectors, with the built-in model or through an OpenAI-compatible provider."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from statistics import median
from typing import TYPE_CHECKING, Any, TypeAlias

from backstory.providers.errors import UnusableReplyError
from backstory.providers.registry import BUILTIN, client_for, provider_errors, provider_of

# Functions that only delete or export load this module, and do not carry numpy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The most that pgvector stores.
MAX_DIMENSIONS = 16_000

Vector: TypeAlias = "NDArray[np.float32]"


def embed(model_name: str, texts: Sequence[str], timeout: float, dimensions: int | None) -> list[Vector]:
    """One vector for each text. `dimensions` is the size of the vectors that these will be compared with, if any."""
    readable = [text.replace("\0", " ").encode(errors="replace").decode() for text in texts]
    if model_name == BUILTIN:
        from backstory.providers import builtin

        vectors = builtin.embed(readable)
    else:
        vectors = _ask_provider(model_name, readable, timeout)
    if len(vectors) != len(texts):
        sizes = f" (vectors of size 0 where {dimensions} is needed)" if dimensions and not vectors else ""
        raise UnusableReplyError(f"the embedder returned {len(vectors)} vectors for {len(texts)} texts{sizes}")
    return [_unit(vector, dimensions or len(vectors[0])) for vector in vectors]


def typical_similarity(vectors: Sequence[Vector]) -> float:
    return min(max(median(float(one @ other) for one, other in combinations(vectors, 2)), 0), 0.9)


def require_size(size: int, dimensions: int) -> None:
    if size != dimensions:
        raise UnusableReplyError(
            f"the embedder returned a vector of size {size}, but this index's have size {dimensions}"
        )


def _ask_provider(model_name: str, texts: list[str], timeout: float) -> list[Vector]:
    import numpy as np

    client, model = client_for(model_name, timeout)
    extra = provider_of(model_name)[0].embedding_params
    # The SDK would ask for base64, which some compatible servers refuse.
    request: dict[str, Any] = {"model": model, "input": texts, "encoding_format": "float", "extra_body": extra}
    # The SDK's timeout starts afresh with each byte, so the call runs in a thread that can be left behind.
    thread = ThreadPoolExecutor(max_workers=1)
    call = thread.submit(lambda: client.embeddings.with_raw_response.create(**request))
    thread.shutdown(wait=False)
    with provider_errors():
        reply = call.result(timeout).http_response.json()
        try:
            items = sorted(reply["data"] or [], key=lambda item: item.get("index") or 0)
            return [np.array(item["embedding"] or [], dtype=np.float32).ravel() for item in items]
        except (AttributeError, KeyError, TypeError):
            raise UnusableReplyError("the provider's answer held no embeddings") from None


def _unit(vector: Vector, dimensions: int) -> Vector:
    require_size(len(vector), dimensions)
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise UnusableReplyError(f"the embedder returned a vector of size {dimensions}, not 1 to {MAX_DIMENSIONS}")
    norm = math.sqrt(vector @ vector)
    if not math.isfinite(norm):
        raise UnusableReplyError("the embedder returned a vector with numbers that are not finite")
    return vector / (norm or 1)
