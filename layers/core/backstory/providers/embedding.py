"""Text to unit vectors, with the built-in model or through a provider."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from statistics import median
from typing import TYPE_CHECKING, Any, TypeAlias

from backstory.base import timing
from backstory.providers import bedrock, deadline
from backstory.providers.billing import Bill, billed, tokens
from backstory.providers.errors import RejectedRequestError, UnusableReplyError
from backstory.providers.registry import BUILTIN, Provider, kept_client, provider_errors, provider_of

# Functions that only delete or export load this module, and do not carry numpy.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from openai import OpenAI

# The most that pgvector stores.
MAX_DIMENSIONS = 16_000

Vector: TypeAlias = "NDArray[np.float32]"

_NOT_FINITE = "the embedder returned a vector with numbers that are not finite"
# The batch size for each model that has rejected a larger one.
_batch_sizes: dict[str, int] = {}


def embed(
    model_name: str, texts: Sequence[str], timeout: float, dimensions: int | None, *, are_queries: bool = False
) -> list[Vector]:
    """One vector for each text. `dimensions` is the size of the vectors that these will be compared with, if any.

    Some models embed a query differently from the texts that it should find.
    """
    readable = list(map(_readable, texts))
    if model_name == BUILTIN:
        with timing.waiting_for("embed"):
            from backstory.providers import builtin

            vectors = builtin.embed(readable)
    else:
        vectors = _ask_provider(model_name, readable, timeout, are_queries)
    if len(vectors) != len(texts):
        sizes = f" (vectors of size 0 where {dimensions} is needed)" if dimensions and not vectors else ""
        raise UnusableReplyError(f"the embedder returned {len(vectors)} vectors for {len(texts)} texts{sizes}")
    return [_unit(vector, dimensions or len(vectors[0])) for vector in vectors]


def embed_and_guess(text: str) -> tuple[Vector, Vector]:
    """The built-in model's vector for a request, and the logits of its first guess at what the request wants."""
    with timing.waiting_for("embed"):
        from backstory.providers import builtin

        vector, guess = builtin.embed_and_guess(_readable(text))
    return _unit(vector, len(vector)), guess


def typical_similarity(vectors: Sequence[Vector]) -> float:
    return min(max(median(float(one @ other) for one, other in combinations(vectors, 2)), 0), 0.9)


def require_size(size: int, dimensions: int) -> None:
    if size != dimensions:
        raise UnusableReplyError(
            f"the embedder returned a vector of size {size}, but this index's have size {dimensions}"
        )


def _readable(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


def _ask_provider(model_name: str, texts: list[str], timeout: float, are_queries: bool) -> list[Vector]:
    import numpy as np

    provider, model = provider_of(model_name)
    with billed(model_name, "embed") as bill:
        try:
            if provider.base_url is None:
                found = bedrock.embed(model, texts, provider.embedding_params, timeout, are_queries, bill)
            else:
                client, ends_at = kept_client(provider.base_url, provider.api_key), time.monotonic() + timeout
                found = _in_batches(model_name, texts, partial(_call, client, provider, model, ends_at, bill))
            return [np.array(numbers or [], dtype=np.float32).ravel() for numbers in found]
        except OverflowError:
            raise UnusableReplyError(_NOT_FINITE) from None
        except (AttributeError, KeyError, TypeError, ValueError):
            raise UnusableReplyError("the provider's answer held no embeddings") from None


def _in_batches(model_name: str, texts: list[str], call: Callable[[list[str]], list[Any]]) -> list[Any]:
    """Servers share no way to say how many texts they take, so a batch that is rejected is halved."""
    size, found = _batch_sizes.get(model_name), []
    while batch := texts[:size]:
        try:
            found += call(batch)
            texts = texts[len(batch) :]
        except RejectedRequestError:
            if len(batch) == 1:
                raise
            size = len(batch) // 2
    # Every text was accepted in a smaller batch, so the batch size was the cause.
    if size:
        _batch_sizes[model_name] = size
    return found


def _call(client: "OpenAI", provider: Provider, model: str, ends_at: float, bill: Bill, texts: list[str]) -> list[Any]:
    seconds = max(ends_at - time.monotonic(), 0.001)
    # The SDK would ask for base64, which some compatible servers refuse.
    request: dict[str, Any] = {"model": model, "input": texts, "encoding_format": "float", "timeout": seconds}
    create = partial(client.embeddings.with_raw_response.create, **request, extra_body=provider.embedding_params)
    with provider_errors():
        answer = deadline.within(seconds, create).http_response.json()
    usage = answer.get("usage") or {}
    bill.add(tokens(usage.get("prompt_tokens") or usage.get("total_tokens"), texts))
    return [item["embedding"] for item in sorted(answer["data"] or [], key=lambda item: item.get("index") or 0)]


def _unit(vector: Vector, dimensions: int) -> Vector:
    require_size(len(vector), dimensions)
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise UnusableReplyError(f"the embedder returned a vector of size {dimensions}, not 1 to {MAX_DIMENSIONS}")
    norm = math.sqrt(vector @ vector)
    if not math.isfinite(norm):
        raise UnusableReplyError(_NOT_FINITE)
    return vector / (norm or 1)
