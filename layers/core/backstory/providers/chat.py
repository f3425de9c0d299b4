"""One call to a chat model, for plain text or for JSON that follows a schema."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from backstory.providers import bedrock, deadline
from backstory.providers.errors import CutOffError, EmptyReplyError, RefusedError, TokenUsage
from backstory.providers.registry import Provider, new_client, observed, provider_errors, provider_of

_LEADING_THOUGHTS = re.compile(r"\A\s*<(think|reasoning)>.*?(</\1>|\Z)", re.DOTALL)
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Reply:
    text: str
    usage: TokenUsage


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The fields that are read. The SDK checks none, and compatible servers leave out many."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def complete(
    model_name: str,
    system: str,
    user: str,
    *,
    seconds: float,
    schema: dict[str, Any] | None = None,
    heartbeat: Callable[[], None] = lambda: None,
) -> Reply:
    """Ask `<provider>/<model>` once. Within `seconds`, this gives a whole, non-empty reply or a `ProviderError`.

    `heartbeat` is called now and then during the wait, and may raise to give the call up.
    """
    provider, model = provider_of(model_name)
    system, user = (_UNSENDABLE.sub("\ufffd", text) for text in (system, user))
    with observed("model"):
        if provider.base_url is None:
            answer = bedrock.converse(model, system, user, schema, provider.chat_params, seconds, heartbeat)
            return _reply_of(_Completion.model_validate(answer))
        request = request_for(provider, model, system, user, schema)
        # Closing the client ends a call that was left behind.
        with provider_errors(), new_client(provider.base_url, provider.api_key) as client:
            create = partial(client.chat.completions.with_raw_response.create, **request, timeout=seconds)
            completion = _Completion.model_validate(deadline.within(seconds, create, heartbeat).http_response.json())
    return _reply_of(completion)


def request_for(
    provider: Provider, model: str, system: str, user: str, schema: dict[str, Any] | None
) -> dict[str, Any]:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    options = dict(provider.chat_params)
    # Configured for a server without schemas, it replaces the schema. It has no place in a call for plain text.
    configured_format = options.pop("response_format", None)
    if schema:
        strict = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        options["response_format"] = configured_format or strict
    if f".{urlsplit(provider.base_url or '').hostname}".endswith(".api.openai.com"):
        options.setdefault("store", False)
    return {"model": model, "messages": messages, "extra_body": options}


def _reply_of(completion: _Completion) -> Reply:
    counted = completion.usage or _Usage()
    usage = TokenUsage(counted.prompt_tokens or 0, counted.completion_tokens or 0)
    choice = completion.choices[0]
    if choice.finish_reason == "length":
        raise CutOffError("the model's reply was cut off at its length limit", usage)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise RefusedError("the model refused to answer", usage)
    text = _LEADING_THOUGHTS.sub("", choice.message.content or "").strip()
    if not text:
        raise EmptyReplyError("the model's reply was empty", usage)
    return Reply(text, usage)
