"""The Vercel AI SDK's model messages and UI messages. Prompts are model messages that versions 6 and 7 both take."""

import re
from collections.abc import Iterator
from dataclasses import replace

from backstory.turns.formats.writer import Place, Step, Writer, arguments_object, is_only_text
from backstory.turns.media import located, of_type
from backstory.turns.parts import (
    HOSTED,
    NOTHING,
    REASONING,
    Block,
    Call,
    Content,
    Media,
    Own,
    Part,
    Result,
    Text,
    Turn,
    as_text,
    id_of,
    native,
    picked,
    string,
    unknown,
)

_MEDIA_OUTPUTS = ("media", "image-data", "image-url", "file-data", "file-url")
_REFERENCE_OUTPUTS = ("file-id", "file-reference", "image-file-id", "image-file-reference")
# The AI SDK shows a model none of these parts.
_NOT_FOR_MODELS = ("tool-approval-", "source-", "data-", "step-start")


def read_block(block: Block) -> Part | None:
    options = picked(block, "providerOptions") if isinstance(block.get("providerOptions"), dict) else {}
    match block:
        case {"type": "text", "text": str(text)} if options:
            return Text(text, Own("ai-sdk", {"type": "text", "text": text} | options))
        case {"type": "reasoning", "text": str(text)}:
            return native(REASONING, "ai-sdk", {"type": "reasoning", "text": text} | options)
        case {"type": "reasoning-file", "data": str()}:
            return native(REASONING, "ai-sdk", block, sealed=("data",))
        case {"type": "custom", "kind": str()} | {"type": "tool-call" | "tool-result", "providerExecuted": True}:
            return native(HOSTED, "ai-sdk", block)
        case {"type": "tool-call"} if "state" not in block:
            arguments = as_text(block.get("input", block.get("args")))
            own = Own("ai-sdk", options)
            return Call(id_of(block.get("toolCallId")), as_text(block.get("toolName")), arguments, own)
        case {"type": "tool-result"} if "state" not in block:
            return _read_result(block, options)
        case {"type": str(kind)} if kind.startswith(_NOT_FOR_MODELS):
            return NOTHING
    return _read_file(block)


def marked_as_hosted(blocks: list[Block]) -> list[Block]:
    """Mark the results of a provider's own tools, which only their calls in the same message reveal as such."""
    hosted = {id_of(block.get("toolCallId")) for block in blocks if block.get("providerExecuted") is True}
    return [
        block | {"providerExecuted": True}
        if block.get("type") == "tool-result" and id_of(block.get("toolCallId")) in hosted
        else block
        for block in blocks
    ]


def model_blocks(ui_parts: list[Block]) -> Iterator[Block]:
    """Convert a UI message's parts to a model message's. Results move out of their calls, to the end of their step."""
    results: list[Block] = []
    for part in ui_parts:
        kind = string(part.get("type"))
        if "toolCallId" in part and (kind.startswith("tool-") or kind == "dynamic-tool"):
            call, result = _call_and_result(part)
            yield call
            if part.get("providerExecuted") is True:
                yield from result
            else:
                results += result
            continue
        if kind in ("step-start", "text", "reasoning"):
            yield from results
            results = []
        renamed = {"providerMetadata": "providerOptions", "url": "data"}
        yield {renamed.get(name, name): value for name, value in part.items() if name != "state"}
    yield from results


def _call_and_result(part: Block) -> tuple[Block, list[Block]]:
    shared = {"toolCallId": part["toolCallId"], "toolName": part.get("toolName") or part["type"].removeprefix("tool-")}
    if "callProviderMetadata" in part:
        shared["providerOptions"] = part["callProviderMetadata"]
    call = {"type": "tool-call", "input": part.get("input", {})} | shared | picked(part, "providerExecuted")
    match part:
        case {"state": "output-available", "output": str(text)}:
            output: Block = {"type": "text", "value": text}
        case {"state": "output-available"}:
            output = {"type": "json", "value": part.get("output")}
        case {"state": "output-error"}:
            output = {"type": "error-text", "value": as_text(part.get("errorText"))}
        case {"state": "output-denied"}:
            output = {"type": "execution-denied"}
        case _:
            return call, []
    return call, [{"type": "tool-result", "output": output} | shared]


def _read_result(block: Block, options: Block) -> Result:
    call_id, output = id_of(block.get("toolCallId")), block.get("output", block.get("result"))
    own = Own("ai-sdk", options)
    match output:
        case {"type": "content", "value": list(blocks)}:
            return Result(call_id, list(map(_read_output_content, blocks)), own=own)
        case {"type": "text" | "error-text" as kind, "value": str(text)}:
            return Result(call_id, [Text(text)], kind == "error-text", own)
        case {"type": "json" | "error-json" as kind, "value": value}:
            data = Text(as_text(value), Own("ai-sdk", {"type": kind, "value": value}))
            return Result(call_id, [data], kind == "error-json", own)
        case {"type": "execution-denied", **fields}:
            reason = string(fields.get("reason"))
            denied = Own("ai-sdk", {"type": "execution-denied"} | ({"reason": reason} if reason else {}))
            return Result(call_id, [Text(reason or "The call was denied.", denied)], True, own)
    return Result(call_id, [Text(as_text(output))], own=own)


def _read_output_content(block: object) -> Content:
    match block:
        case {"type": "text", "text": str(text)} | {"type": "file", "data": {"type": "text", "text": str(text)}}:
            return Text(text)
        case {"type": "file"} if isinstance(block, dict) and isinstance(media := _read_file(block), Media):
            return replace(media, own=None)
        case {"type": str(kind), **fields} if kind in _MEDIA_OUTPUTS:
            media = of_type(string(fields.get("mediaType")) or kind.removesuffix("-url"))
            source = string(fields.get("data") or fields.get("url"))
            return located(replace(media, filename=string(fields.get("filename"))), source)
        case {"type": str(kind)} if kind in _REFERENCE_OUTPUTS and isinstance(block, dict):
            return Media("image" if kind.startswith("image") else "file", own=Own("ai-sdk", block))
    return unknown(block)


def _read_file(block: Block) -> Content | None:
    media = replace(
        of_type(string(block.get("mediaType")) or string(block.get("type"))), filename=string(block.get("filename"))
    )
    own = Own("ai-sdk", picked(block, "type", "image", "data", "mediaType", "filename", "providerOptions"))
    match block:
        case {"type": "image", "image": str(source)} | {"type": "file", "mediaType": str(), "data": str(source)}:
            return located(replace(media, own=own), source)
        case {"type": "file", "data": {"type": "data", "data": str(source)} | {"type": "url", "url": str(source)}}:
            return located(media, source)
        case {"type": "file", "data": {"type": "text", "text": str(text)}}:
            return Text(text, own, is_spoken=False)
        case {"type": "file", "mediaType": str(), "data": {"type": "reference"}}:
            return replace(media, own=own)
    return None


class AiSdkWriter(Writer):
    format = "ai-sdk"
    call_id = re.compile(r".{1,512}", re.DOTALL)

    def messages(self, step: Step) -> list[Turn]:
        content = self.content(step, "user" if step.role == "user" else "assistant")
        results = [self.result(result, call.name) for call, result in step.answered]
        messages: list[Turn] = [{"role": step.role, "content": content}, {"role": "tool", "content": results}]
        return [message for message in messages if message["content"]]

    def call(self, call: Call) -> Block:
        block = {"type": "tool-call", "toolCallId": call.call_id, "toolName": call.name}
        return block | {"input": arguments_object(call)} | self.own(call)

    def result(self, result: Result, tool_name: str) -> Block:
        content = result.content
        if len(content) == 1 and isinstance(content[0], Text) and self.own(content[0]):
            output = self.own(content[0])
        elif is_only_text(content) or result.is_error:
            output = {"type": "error-text" if result.is_error else "text", "value": self.plain(content)}
        else:
            output = {"type": "content", "value": self.blocks(content, "tool")}
        block = {"type": "tool-result", "toolCallId": result.call_id, "toolName": tool_name, "output": output}
        return block | self.own(result)

    def media(self, media: Media, place: Place) -> Block | None:
        media_type = media.media_type or ("image/*" if media.kind == "image" else "application/octet-stream")
        name = {"filename": media.filename} if media.filename and media.kind != "image" else {}
        kind = "image" if media.kind == "image" else "file"
        if not (media.data or media.url):
            return None
        if place != "tool":
            return {"type": "file", "data": media.data or media.url, "mediaType": media_type} | name
        if media.url:
            return {"type": f"{kind}-url", "url": media.url}
        return {"type": f"{kind}-data", "data": media.data, "mediaType": media_type} | name

    def system(self, text: str) -> str | list[Block]:
        """No instructions are an empty list. The SDK would pass an empty string on, which some providers refuse."""
        return text or []
