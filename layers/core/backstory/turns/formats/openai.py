"""OpenAI's chat messages and Responses items, and the fields that compatible servers add to them."""

import mimetypes
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from backstory.turns.formats.writer import Place, Step, Writer, is_only_text
from backstory.turns.media import as_url, located
from backstory.turns.parts import (
    HOSTED,
    REASONING,
    SEALED_FIELDS,
    Block,
    Call,
    Content,
    Media,
    Native,
    Own,
    Part,
    Result,
    Text,
    Turn,
    Unknown,
    as_text,
    first_id,
    id_of,
    is_reasoning,
    native,
    picked,
    string,
    without_nulls,
)

TEXT_TYPES = ("text", "input_text", "output_text")

_CALL_ID = re.compile(r".{1,40}", re.DOTALL)
_ARGUMENT_FIELDS = ("arguments", "input", "action", "operation", "code", "queries")
# The reasoning fields of DeepSeek, vLLM, OpenRouter, LiteLLM and Gemini. Some refuse a tool call that has lost them.
_REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content")
_REASONING_ITEM_FIELDS = ("type", "id", "summary", "content", "encrypted_content")
_FUNCTION_ITEMS = ("function_call", "custom_tool_call")
_AUDIO_FORMATS = {"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3"}


def read_block(block: Block) -> Part | None:
    kind = string(block.get("type"))
    # Chat nests a part's fields under its type, and Responses does not.
    nested = block.get(kind)
    fields = {name: string(value) for name, value in (nested if isinstance(nested, dict) else block).items()}
    file_id = fields.get("file_id", "")
    if kind in TEXT_TYPES and isinstance(block.get("text"), str):
        return Text(block["text"])
    if kind == "refusal" and isinstance(nested, str):
        return Text(nested, is_spoken=False)
    if kind in ("image_url", "input_image", "computer_screenshot"):
        media = Media("image", detail=fields.get("detail", ""), openai_file_id=file_id)
        source = fields.get("url") or fields.get("image_url", "")
    elif kind in ("file", "input_file"):
        media = Media("file", filename=fields.get("filename", ""), openai_file_id=file_id)
        source = fields.get("file_data") or fields.get("file_url", "")
    elif kind == "input_audio":
        media = Media("audio", "audio/mpeg" if fields.get("format") == "mp3" else f"audio/{fields.get('format')}")
        source = fields.get("data", "")
    else:
        return None
    return located(media, source) if source or file_id else None


def with_other_fields(message: Turn, content: list[Part]) -> list[Part]:
    """Add to a message's content the parts that chat keeps in other fields, such as reasoning and tool calls."""
    if message["role"] != "assistant":
        return [*content, *map(_read_call, message.get("tool_calls") or [])]
    if _is_output_item(message):
        content = [_read_output_item(message, content)]
    reasoning = {name: message[name] for name in _REASONING_FIELDS if message.get(name) is not None}
    parts: list[Part] = [native(REASONING, "chat", reasoning, (*SEALED_FIELDS, "data"))] if reasoning else []
    parts += content
    if not message.get("content"):
        match message:
            case {"refusal": str(refusal)}:
                parts.append(Text(refusal, is_spoken=False))
            case {"audio": {"transcript": str(transcript)}}:
                parts.append(Text(transcript))
    if message.get("function_call"):
        parts.append(Unknown())
    return [*parts, *map(_read_call, message.get("tool_calls") or [])]


def read_item(item: Turn, read_output: Callable[[object], list[Content]]) -> Part:
    """Read a Responses item that is not a message."""
    kind, own = item["type"], Own("responses", without_nulls(item))
    if kind.endswith("_output") or kind == "mcp_approval_response":
        call_id = first_id(item, "tool_call_id", "call_id", "approval_request_id", "id")
        output = item.get("output", picked(item, "approve", "reason") or None)
        return Result(call_id, read_output(output), own=own)
    if kind in _FUNCTION_ITEMS:
        ids_kept = {name: item[name] for name in ("id", "namespace") if isinstance(item.get(name), str)}
        call = Call(id_of(item.get("call_id")), *call_details(item), Own("responses", ids_kept))
        return replace(call, kind="custom") if kind == "custom_tool_call" else call
    is_known = kind.endswith("_call") or kind in ("reasoning", "compaction", "mcp_list_tools", "mcp_approval_request")
    if (call_id := id_of(item.get("id" if kind == "mcp_approval_request" else "call_id"))) is not None:
        return Call(call_id, kind.removesuffix("_call"), call_details(item)[1], own if is_known else None, "hosted")
    if not is_known:
        return Unknown()
    has_id = isinstance(item.get("id"), str)
    if kind == "image_generation_call":
        return located(Media("image", own=own if has_id else None), string(item.get("result")))
    if kind == "reasoning":
        item = {"summary": []} | picked(item, *_REASONING_ITEM_FIELDS)
    return native(REASONING if kind == "reasoning" else HOSTED, "responses" if has_id else None, item)


def call_details(call: Block) -> tuple[str, str]:
    """The name and arguments of a chat tool call or a Responses call item."""
    inner = call.get("function") or call.get("custom")
    details = inner if isinstance(inner, dict) else call
    arguments = [as_text(details[name]) for name in _ARGUMENT_FIELDS if name in details]
    return as_text(details.get("name")), "".join(arguments)


def _read_call(call: Block) -> Call:
    own = Own("chat", picked(call, "extra_content"))
    return Call(
        id_of(call.get("id")), *call_details(call), own, "custom" if call.get("type") == "custom" else "function"
    )


def _is_output_item(message: Turn) -> bool:
    """Whether this is a Responses output message. Anthropic's replies have a type and an id too, but other parts."""
    content = message.get("content")
    has_own_parts = isinstance(content, list) and all(p.get("type") in ("output_text", "refusal") for p in content)
    return (
        bool(message.get("type")) and isinstance(message.get("id"), str) and (has_own_parts or isinstance(content, str))
    )


def _read_output_item(message: Turn, content: list[Part]) -> Text:
    texts = [part for part in content if isinstance(part, Text)]
    text = "\n".join(part.text for part in texts)
    item = {"type": "message", "role": "assistant", "status": "completed"}
    item |= {name: message[name] for name in ("id", "phase") if isinstance(message.get(name), str)}
    own = Own("responses", item | {"content": [{"type": "output_text", "text": text, "annotations": []}]})
    return Text(text, own, is_spoken=any(part.is_spoken for part in texts))


def _file_fields(media: Media) -> Block:
    fields = {"file_id": media.openai_file_id, "filename": media.filename}
    if media.data:
        # The API refuses a file's data without a name.
        name = media.filename or "document" + (mimetypes.guess_extension(media.media_type) or ".pdf")
        fields |= {"file_data": as_url(media) or media.data, "filename": name}
    return {name: value for name, value in fields.items() if value}


class ChatWriter(Writer):
    format = "chat"
    call_id = _CALL_ID
    needs_unique_ids = False

    def messages(self, step: Step) -> list[Turn]:
        name = {"name": step.name} if step.name else {}
        if step.role == "user":
            return [{"role": "user", "content": content} | name] if (content := self.content(step, "user")) else []
        said, reasoning, answered = [], Block(), step.answered
        for part in step.content:
            if is_reasoning(part) and self.own(part):
                reasoning |= self.own(part)
            else:
                said.append(part)
        message: Turn = {"role": "assistant", "content": self.plain(said) or None, **name, **reasoning}
        if not answered:
            return [message] if message["content"] else []
        message["tool_calls"] = [self.call(call) for call, _ in answered]
        return [message, *[self.result(result, call.name) for call, result in answered]]

    def call(self, call: Call) -> Block:
        kind, field = ("custom", "input") if call.kind == "custom" else ("function", "arguments")
        return {"id": call.call_id, "type": kind, kind: {"name": call.name, field: call.arguments}} | self.own(call)

    def result(self, result: Result, tool_name: str) -> Block:
        return {"role": "tool", "tool_call_id": result.call_id, "content": self.plain(result.content)}

    def media(self, media: Media, place: Place) -> Block | None:
        if media.kind == "image" and (url := as_url(media)):
            detail = {"detail": media.detail} if media.detail in ("auto", "low", "high") else {}
            return {"type": "image_url", "image_url": {"url": url} | detail}
        if media.kind == "file" and (media.data or media.openai_file_id):
            return {"type": "file", "file": _file_fields(media)}
        if media.data and (audio_format := _AUDIO_FORMATS.get(media.media_type)):
            return {"type": "input_audio", "input_audio": {"data": media.data, "format": audio_format}}
        return None


class ResponsesWriter(Writer):
    format = "responses"
    call_id = _CALL_ID
    needs_unique_ids = False

    def messages(self, step: Step) -> list[Turn]:
        if step.role == "user":
            return [{"role": "user", "content": content}] if (content := self.content(step, "user")) else []
        items: list[Turn] = []
        for is_item, run in groupby(step.parts, lambda part: isinstance(part, Call) or bool(self.own(part))):
            if is_item:
                items += self.blocks(list(run), "assistant")
            elif text := self.plain(Step(step.role, list(run)).content):
                items.append({"role": "assistant", "content": text})
        return items + [self._output(call, result) for call, result in step.answered]

    def call(self, call: Call) -> Block:
        if call.kind == "hosted" and self.own(call):
            return self.own(call)
        kind, field = ("custom_tool_call", "input") if call.kind == "custom" else ("function_call", "arguments")
        return {"type": kind, "call_id": call.call_id, "name": call.name, field: call.arguments} | self.own(call)

    def result(self, result: Result, tool_name: str) -> Block:
        output = self.plain(result.content) if is_only_text(result.content) else self.blocks(result.content, "tool")
        return {"type": "function_call_output", "call_id": result.call_id, "output": output}

    def text(self, text: str) -> Block:
        return {"type": "input_text", "text": text}

    def media(self, media: Media, place: Place) -> Block | None:
        if media.kind == "image" and (as_url(media) or media.openai_file_id):
            source = {"image_url": as_url(media)} if as_url(media) else {"file_id": media.openai_file_id}
            detail = media.detail if media.detail in ("low", "high", "original") else "auto"
            return {"type": "input_image", "detail": detail} | source
        if media.kind == "file" and (media.data or media.url or media.openai_file_id):
            return {"type": "input_file"} | _file_fields(media) | ({"file_url": media.url} if media.url else {})
        return None

    def _output(self, call: Call, result: Result) -> Block:
        if call.kind == "hosted" and self.own(call):
            return self.own(result)
        output = self.result(result, call.name)
        return output | {"type": "custom_tool_call_output"} if call.kind == "custom" else output


def links_are_intact(steps: list[Step]) -> bool:
    """Whether all reasoning has the item that it led to, and each hosted call its result. The Responses API checks."""
    for step in steps:
        for part, following in zip(step.parts, [*step.parts[1:], None], strict=True):
            if is_reasoning(part) and is_item(part) and not is_item(following):
                return False
        if any(call.kind == "hosted" and is_item(call) and not is_item(result) for call, result in step.answered):
            return False
    return True


def is_item(part: Part | None) -> bool:
    return part is not None and part.own is not None and part.own.format == "responses"


def detached(part: Content | Call) -> Content | Call:
    """The part without its Responses item and id, as if it had come from another API."""
    if isinstance(part, Unknown) or not is_item(part):
        return part
    return Native(part.what) if isinstance(part, Native) else replace(part, own=None)
