"""One call to a chat model, for plain text or for JSON that follows a schema."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from backstory.base.fields import Model
from backstory.providers import bedrock, deadline
from backstory.providers.billing import Bill, Purpose, billed, tokens
from backstory.providers.errors import CutOffError, EmptyReplyError, RefusedError, TokenUsage
from backstory.providers.registry import Provider, new_client, provider_errors, provider_of

_LEADING_THOUGHTS = re.compile(r"\A\s*<(think|reasoning)>.*?(</\1>|\Z)", re.DOTALL)
_END_OF_THOUGHTS = "</think>"
_UNSENDABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True)
class Reply:
    text: str
    usage: TokenUsage


class _Part(Model):
    type: str = "text"
    text: str | None = None


class _Message(Model):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        """The reply's text, without other parts such as thinking."""
        if isinstance(self.content, list):
            return "".join(part.text or "" for part in self.content if part.type in ("text", "output_text"))
        return self.content or ""


class _Choice(Model):
    message: _Message
    finish_reason: str | None = None


class _Usage(Model):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(Model):
    """The fields that are read. The SDK checks none, and compatible servers leave out many."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def complete(
    model_name: str,
    system: str,
    user: str,
    *,
    seconds: float,
    purpose: Purpose = "extract",
    schema: dict[str, Any] | None = None,
    heartbeat: Callable[[], None] = lambda: None,
) -> Reply:
    """Ask `<provider>/<model>` once. Within `seconds`, this gives a whole, non-empty reply or a `ProviderError`.

    `heartbeat` is called now and then during the wait, and may raise to give the call up.
    """
    provider, model = provider_of(model_name)
    system, user = (_UNSENDABLE.sub("\ufffd", text) for text in (system, user))
    with billed(model_name, purpose) as bill:
        if provider.base_url is None:
            answer = bedrock.converse(model, system, user, schema, provider.chat_params, seconds, heartbeat)
            return _reply_of(_Completion.model_validate(answer), system + user, bill)
        request = request_for(provider, model, system, user, schema)
        # Closing the client ends a call that outlasted its deadline.
        with provider_errors(), new_client(provider.base_url, provider.api_key) as client:
            create = partial(client.chat.completions.with_raw_response.create, **request, timeout=seconds)
            completion = _Completion.model_validate(deadline.within(seconds, create, heartbeat).http_response.json())
        return _reply_of(completion, system + user, bill)


def request_for(
    provider: Provider, model: str, system: str, user: str, schema: dict[str, Any] | None
) -> dict[str, Any]:
    messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
    options = dict(provider.chat_params)
    # An operator sets `response_format` for a server without schemas. It is sent only in place of a schema.
    configured_format = options.pop("response_format", None)
    if schema:
        strict = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        options["response_format"] = configured_format or strict
    if f".{urlsplit(provider.base_url or '').hostname}".endswith(".api.openai.com"):
        options.setdefault("store", False)
    return {"model": model, "messages": messages, "extra_body": options}


def _reply_of(completion: _Completion, prompt: str, bill: Bill) -> Reply:
    counted, choice = completion.usage or _Usage(), completion.choices[0]
    written = choice.message.text
    usage = TokenUsage(tokens(counted.prompt_tokens, [prompt]), tokens(counted.completion_tokens, [written]))
    bill.add(*usage)
    if choice.finish_reason == "length":
        raise CutOffError("the model's reply was cut off at its length limit", usage)
    if choice.finish_reason == "content_filter":
        raise RefusedError("the model refused to answer (content_filter)", usage)
    if choice.message.refusal:
        raise RefusedError("the model refused to answer", usage)
    if not (text := _without_thoughts(written, prompt).strip()):
        raise EmptyReplyError("the model's reply was empty", usage)
    return Reply(text, usage)


def _without_thoughts(text: str, prompt: str) -> str:
    if thoughts := _LEADING_THOUGHTS.match(text):
        return text[thoughts.end() :]
    # Some chat templates open the tag themselves. If the prompt holds the closing tag, the reply may only quote it.
    end = text.find("\n" + _END_OF_THOUGHTS if _END_OF_THOUGHTS in prompt else _END_OF_THOUGHTS)
    return text if end < 0 else text[end:].lstrip().removeprefix(_END_OF_THOUGHTS)
