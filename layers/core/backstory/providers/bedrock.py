"""Amazon Bedrock, called with the function's own role: Converse for chat, and Titan's and Cohere's embeddings."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

from backstory.base import aws
from backstory.providers import deadline
from backstory.providers.billing import Bill, tokens
from backstory.providers.errors import (
    TOO_LONG,
    CredentialError,
    InputTooLongError,
    ProviderError,
    TimedOutError,
    UnusableReplyError,
    error_for_status,
)

_SERVICE = "bedrock-runtime"
# Titan takes one text a call, so several calls run at once.
_TITAN_THREADS = 8
_COHERE_TEXTS_PER_CALL = 96
# Version 3 refuses a longer text, even when told to truncate.
_COHERE_V3_CHARS = 2048
# With no limit, Bedrock reserves the model's maximum out of the account's quota for each call, and soon throttles.
_MAX_TOKENS = 4096
_ABOUT_MAX_TOKENS = re.compile(r"max(imum)?[ _]?tokens", re.IGNORECASE)
_FINISH_REASONS = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "guardrail_intervened": "content_filter",
    "content_filtered": "content_filter",
}

_refuses_schemas: set[str] = set()
_refuses_max_tokens: set[str] = set()
_adding_to_a_bill = threading.Lock()


def converse(
    model: str,
    system: str,
    user: str,
    schema: dict[str, Any] | None,
    params: dict[str, Any],
    seconds: float,
    heartbeat: Callable[[], None],
) -> dict[str, Any]:
    """Call Converse, and return the reply in the shape of a chat completion."""
    request = params | {
        "modelId": model,
        "system": [{"text": system}],
        "messages": [{"role": "user", "content": [{"text": user}]}],
    }
    # Retries are the processor's job, and a new client has no stale connection to need one for.
    with _errors(), closing(aws.new_client(_SERVICE, attempts=1, read_seconds=max(seconds, 1))) as client:
        answer = deadline.within(seconds, lambda: _converse_with_limit(client, request, schema), heartbeat)
        text = "".join(block.get("text", "") for block in answer["output"]["message"]["content"])
        usage = answer.get("usage", {})
        return {
            "choices": [{"message": {"content": text}, "finish_reason": _FINISH_REASONS.get(answer["stopReason"])}],
            "usage": {"prompt_tokens": usage.get("inputTokens"), "completion_tokens": usage.get("outputTokens")},
        }


def embed(
    model: str, texts: list[str], params: dict[str, Any], seconds: float, are_queries: bool, bill: Bill
) -> list[Any]:
    # Both makers refuse an empty text.
    texts = [text if text.strip() else "." for text in texts]
    with _errors():
        if "amazon.titan-embed" in model:
            return _embed_with_titan(model, texts, params, seconds, bill)
        if "cohere.embed" in model:
            return deadline.within(seconds, lambda: _embed_with_cohere(model, texts, params, are_queries, bill))
    raise ProviderError("of Bedrock's embedding models, only Titan's and Cohere's are supported", retryable=False)


def _converse_with_limit(client: Any, request: dict[str, Any], schema: dict[str, Any] | None) -> Any:
    """A model refuses our limit if its own is lower, or if the operator lets it think for longer."""
    inference = request.get("inferenceConfig", {})
    if "maxTokens" in inference or request["modelId"] in _refuses_max_tokens:
        return _converse(client, request, schema)
    try:
        return _converse(client, request | {"inferenceConfig": inference | {"maxTokens": _MAX_TOKENS}}, schema)
    except client.exceptions.ValidationException as error:
        if not _ABOUT_MAX_TOKENS.search(str(error)):
            raise
        answer = _converse(client, request, schema)
        _refuses_max_tokens.add(request["modelId"])
        return answer


def _converse(client: Any, request: dict[str, Any], schema: dict[str, Any] | None) -> Any:
    """Try with the schema, and then without: only some models take one. The prompt describes the format too."""
    if schema is None or request["modelId"] in _refuses_schemas:
        return client.converse(**request)
    text_format = {"type": "json_schema", "structure": {"jsonSchema": {"name": "reply", "schema": json.dumps(schema)}}}
    output = request.get("outputConfig", {}) | {"textFormat": text_format}
    try:
        return client.converse(**request | {"outputConfig": output})
    except client.exceptions.ValidationException:
        answer = client.converse(**request)
        _refuses_schemas.add(request["modelId"])
        return answer


def _embed_with_titan(model: str, texts: list[str], params: dict[str, Any], seconds: float, bill: Bill) -> list[Any]:
    threads = ThreadPoolExecutor(_TITAN_THREADS)
    try:
        answers = threads.map(lambda text: _invoke(model, params | {"inputText": text}, bill), texts, timeout=seconds)
        return [answer["embedding"] for answer in answers]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _embed_with_cohere(
    model: str, texts: list[str], params: dict[str, Any], are_queries: bool, bill: Bill
) -> list[Any]:
    if "-v3" in model:
        texts = [text[:_COHERE_V3_CHARS] for text in texts]
    options = params | {"input_type": "search_query" if are_queries else "search_document"}
    vectors = []
    for start in range(0, len(texts), _COHERE_TEXTS_PER_CALL):
        found = _invoke(model, options | {"texts": texts[start : start + _COHERE_TEXTS_PER_CALL]}, bill)["embeddings"]
        vectors += found["float"] if isinstance(found, dict) else found
    return vectors


def _invoke(model: str, body: dict[str, Any], bill: Bill) -> Any:
    # The client is kept, so it retries: a connection may be stale, and one throttled text would cost its whole batch.
    answer = aws.client(_SERVICE).invoke_model(
        modelId=model, body=json.dumps(body), contentType="application/json", accept="application/json"
    )
    counted = answer["ResponseMetadata"]["HTTPHeaders"].get("x-amzn-bedrock-input-token-count")
    with _adding_to_a_bill:
        bill.add(tokens(counted and int(counted), body.get("texts") or [body["inputText"]]))
    return json.load(answer["body"])


@contextmanager
def _errors() -> Iterator[None]:
    """Turn boto3's errors into ours. Their messages are dropped, because Bedrock quotes the input in some."""
    from botocore import exceptions

    try:
        yield
    except (exceptions.ReadTimeoutError, TimeoutError):
        raise TimedOutError from None
    except (exceptions.NoCredentialsError, exceptions.CredentialRetrievalError):
        raise CredentialError("the function has no AWS credentials") from None
    except exceptions.ParamValidationError:
        raise ProviderError("the provider's chat_params are not fields of Converse", retryable=False) from None
    except exceptions.BotoCoreError:
        raise ProviderError("the provider could not be reached", retryable=True) from None
    except exceptions.ClientError as error:
        raise _refusal(error.response) from None
    except (KeyError, TypeError, ValueError):
        raise UnusableReplyError("the provider's answer was not in Bedrock's format") from None


def _refusal(response: dict[str, Any]) -> ProviderError:
    code, message = response["Error"].get("Code", ""), response["Error"].get("Message") or ""
    status = response["ResponseMetadata"]["HTTPStatusCode"]
    if status in (401, 403) or code == "ExpiredTokenException":
        return CredentialError("Bedrock denied the function's role; the operator must check its access to the model")
    if code == "ResourceNotFoundException" and "use case" in message:
        return CredentialError("Bedrock needs Anthropic's use case form; the operator must submit it for this account")
    if code == "ValidationException" and TOO_LONG.search(message):
        return InputTooLongError()
    if code in ("ModelErrorException", "ServiceQuotaExceededException"):
        return ProviderError(f"the provider answered {code}", retryable=True)
    if code == "ValidationException" and "inference profile" in message:
        return ProviderError("this model needs its inference profile's id, such as us.<model>", retryable=False)
    return error_for_status(status, response["ResponseMetadata"].get("HTTPHeaders", {}), [code])
