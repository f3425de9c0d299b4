"""Hooks a conversation into a copy of a vendor's client. The copy has the same class, and shares the connections."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

from backstory_client.client import AsyncClient, arun, run
from backstory_client.errors import ConfigurationError
from backstory_client.wrapping.conversation import Call, Conversation
from backstory_client.wrapping.replies import StreamedReply, plain, reply_in

_FORMATS = {"/chat/completions": "chat", "/responses": "responses", "/v1/messages": "anthropic"}


def wrap_sdk(client: Any, conversation: Conversation, **options: Any) -> Any:
    """Replace `request`, which every method and helper of the openai and anthropic SDKs ends in."""
    wrapped = type(client).copy(client, **options)
    is_async = inspect.iscoroutinefunction(type(client).request)
    if not is_async:
        _require_blocking(conversation)
    wrapped.request = partial(_arequest if is_async else _request, wrapped, conversation)
    wrapped.copy = wrapped.with_options = partial(wrap_sdk, wrapped, conversation)
    return wrapped


def _request(client: Any, conversation: Conversation, cast_to: Any, options: Any, **more: Any) -> Any:
    send = partial(type(client).request, client, cast_to)
    if not (format := _format_of(options)):
        return send(options, **more)
    options = _prepared(client, options)
    call = run(conversation.memory, conversation.begin(options.json_data, format))
    options.json_data = call.request
    if more.get("stream"):
        return send(_watching(options, partial(_recorded, conversation, call, format)), **more)
    result = send(options, **more)
    if response := getattr(result, "http_response", None):
        response.read()
    run(conversation.memory, call.record(reply_in(response.json() if response else plain(result), format)))
    return result


async def _arequest(client: Any, conversation: Conversation, cast_to: Any, options: Any, **more: Any) -> Any:
    send = partial(type(client).request, client, cast_to)
    if not (format := _format_of(options)):
        return await send(options, **more)
    options = _prepared(client, options)
    options = await options if inspect.isawaitable(options) else options
    call = await arun(conversation.memory, conversation.begin(options.json_data, format))
    options.json_data = call.request
    if more.get("stream"):
        return await send(_watching(options, partial(_arecorded, conversation, call, format)), **more)
    result = await send(options, **more)
    if response := getattr(result, "http_response", None):
        await response.aread()
    await arun(conversation.memory, call.record(reply_in(response.json() if response else plain(result), format)))
    return result


def _format_of(options: Any) -> str | None:
    is_call = options.method.lower() == "post" and isinstance(options.json_data, dict)
    return _FORMATS.get(options.url.partition("?")[0]) if is_call else None


def _prepared(client: Any, options: Any) -> Any:
    """Options with plain data. The anthropic SDK converts its arguments only inside `request`."""
    return client._copy_and_prepare(options) if hasattr(client, "_copy_and_prepare") else options


def _watching(options: Any, recorded: Callable[[Any], Any]) -> Any:
    """Record a stream through `post_parser`, which the SDKs call even for the stream of a raw response."""
    parse = options.post_parser

    def watch(stream: Any) -> Any:
        stream._iterator = recorded(stream._iterator)
        return parse(stream) if parse else stream

    options.post_parser = watch
    return options


def _recorded(conversation: Conversation, call: Call, format: str, events: Any) -> Iterator[Any]:
    """Pass events on, and store the reply before the last of them, since a reader may stop there."""
    streamed = StreamedReply(format)
    with closing(events):
        for event in events:
            if reply := streamed.take(plain(event)):
                run(conversation.memory, call.record(reply))
            yield event


async def _arecorded(conversation: Conversation, call: Call, format: str, events: Any) -> AsyncIterator[Any]:
    streamed = StreamedReply(format)
    try:
        async for event in events:
            if reply := streamed.take(plain(event)):
                await arun(conversation.memory, call.record(reply))
            yield event
    finally:
        await events.aclose()


def wrap_bedrock(client: Any, conversation: Conversation) -> Any:
    _require_blocking(conversation)

    def converse(**request: Any) -> Any:
        call = run(conversation.memory, conversation.begin(request, "bedrock"))
        answer = type(client).converse(client, **call.request)
        run(conversation.memory, call.record(reply_in(answer, "bedrock")))
        return answer

    def converse_stream(**request: Any) -> Any:
        call = run(conversation.memory, conversation.begin(request, "bedrock"))
        answer = type(client).converse_stream(client, **call.request)
        return answer | {"stream": _recorded(conversation, call, "bedrock", answer["stream"])}

    wrapped = object.__new__(type(client))
    vars(wrapped).update(vars(client), converse=converse, converse_stream=converse_stream)
    return wrapped


def _require_blocking(conversation: Conversation) -> None:
    if isinstance(conversation.memory, AsyncClient):
        raise ConfigurationError("A blocking client needs a Client as its memory, and not an AsyncClient.")
