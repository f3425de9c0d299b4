"""Anthropic's Messages API."""

import re
from dataclasses import replace

from backstory.turns.formats.writer import Place, Step, Writer, alternating, arguments_object, is_only_text
from backstory.turns.media import IMAGE_TYPES, PDF, located
from backstory.turns.parts import (
    HOSTED,
    REASONING,
    Block,
    Call,
    Content,
    Format,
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

_HOSTED_BLOCKS = ("server_tool_use", "mcp_tool_use", "container_upload", "tool_reference", "compaction")


def read_block(block: Block) -> Part | None:
    match block:
        case {"type": "tool_use"}:
            return Call(id_of(block.get("id")), as_text(block.get("name")), as_text(block.get("input")))
        case {"type": "tool_result"}:
            content = block.get("content")
            blocks = content if isinstance(content, list) else [{"type": "text", "text": as_text(content)}]
            parts = list(map(_read_content, blocks))
            return Result(id_of(block.get("tool_use_id")), parts, block.get("is_error") is True)
        case {"type": "thinking", "thinking": str()}:
            # The API refuses thinking that it did not sign.
            taken_by: Format | None = "anthropic" if string(block.get("signature")) else None
            return native(REASONING, taken_by, picked(block, "type", "thinking", "signature"))
        case {"type": "reasoning_content", "reasoning_content": {"text": str(text), "signature": str(signature)}} | {
            "type": "reasoning",
            "reasoning": str(text),
            "extras": {"signature": str(signature)},
        }:
            # LangChain's shapes of Claude's thinking: one for Bedrock, and one for any vendor.
            return native(REASONING, "anthropic", {"type": "thinking", "thinking": text, "signature": signature})
        case {"type": "redacted_thinking", "data": str()}:
            return native(REASONING, "anthropic", picked(block, "type", "data"), sealed=("data",))
    return _read_known_content(block)


def _read_content(block: object) -> Content:
    return (_read_known_content(block) if isinstance(block, dict) else None) or unknown(block)


def _read_known_content(block: Block) -> Content | None:
    # Drop cache marks: a mark belongs to one request, and the API takes only four.
    block = {name: value for name, value in block.items() if name != "cache_control" and value is not None}
    own = Own("anthropic", block)
    media = Media("image") if block.get("type") == "image" else Media("file", filename=string(block.get("title")))
    match block:
        case {"type": "text", "text": str(text)}:
            return Text(text)
        case {"type": "image" | "document", "source": {"type": "base64", "data": str(data)} as source}:
            return located(replace(media, media_type=string(source.get("media_type"))), data)
        case {"type": "image" | "document", "source": {"type": "url", "url": str(url)}}:
            return located(replace(media, media_type=PDF) if media.kind == "file" else media, url)
        case {"type": "image" | "document", "source": {"type": "file", "file_id": str()}}:
            return replace(media, own=own)
        case {"type": "document", "source": {"type": "text", "data": str(text)} | {"content": str(text)}}:
            return Text(text, own, is_spoken=False)
        case {"type": "document", "source": {"content": list(inner)}} | {
            "type": "search_result",
            "content": list(inner),
        }:
            texts = (string(part.get("text")) for part in inner if isinstance(part, dict))
            return Text("\n".join(texts), own, is_spoken=False)
        case {"type": str(kind)} if kind in _HOSTED_BLOCKS or kind.endswith("_tool_result"):
            return native(HOSTED, "anthropic", block)
    return None


class AnthropicWriter(Writer):
    format = "anthropic"
    call_id = re.compile(r"[A-Za-z0-9_-]{1,64}")
    opens_with_user = True

    def messages(self, step: Step) -> list[Turn]:
        content = self.content(step, "user" if step.role == "user" else "assistant")
        results = [self.result(result, call.name) for call, result in step.answered]
        messages: list[Turn] = [{"role": step.role, "content": content}, {"role": "user", "content": results}]
        return [message for message in messages if message["content"]]

    def call(self, call: Call) -> Block:
        return {"type": "tool_use", "id": call.call_id, "name": call.name, "input": arguments_object(call)}

    def result(self, result: Result, tool_name: str) -> Block:
        is_plain = is_only_text(result.content) and not any(map(self.own, result.content))
        content = self.plain(result.content) if is_plain else self.blocks(result.content, "tool")
        block = {"type": "tool_result", "tool_use_id": result.call_id, "content": content}
        # The API refuses an error that says nothing.
        return block | {"content": content or "error", "is_error": True} if result.is_error else block

    def media(self, media: Media, place: Place) -> Block | None:
        is_image, is_pdf = media.kind == "image", media.kind == "file" and media.media_type == PDF
        if place == "assistant":
            return None
        if media.data and (is_pdf or (is_image and media.media_type in IMAGE_TYPES)):
            source = {"type": "base64", "media_type": media.media_type, "data": media.data}
        elif media.url.startswith(("https://", "http://")) and (is_pdf or is_image):
            source = {"type": "url", "url": media.url}
        else:
            return None
        title = {"title": media.filename} if is_pdf and media.filename else {}
        return {"type": "image" if is_image else "document", "source": source} | title

    def system(self, text: str) -> str:
        return text

    def joined(self, messages: list[Turn]) -> list[Turn]:
        messages = alternating(messages, self, lambda block: block["type"] in ("thinking", "redacted_thinking"))
        # The model goes on from a last message of its own, and the API refuses one that ends in white space.
        match messages:
            case [*earlier, {"role": "assistant", "content": str(text)}]:
                return [*earlier, {"role": "assistant", "content": text.rstrip()}]
            case [*earlier, {"role": "assistant", "content": [*blocks, {"type": "text", "text": str(text)}]}]:
                return [*earlier, {"role": "assistant", "content": [*blocks, self.text(text.rstrip())]}]
        return messages
