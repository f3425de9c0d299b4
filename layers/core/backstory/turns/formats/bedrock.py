"""Bedrock's Converse API. JSON cannot carry bytes, so `bytes` and `redactedContent` are in base64, as on its wire."""

import re
from collections.abc import Iterator
from dataclasses import replace

from backstory.turns.formats.writer import Place, Step, Writer, alternating, arguments_object
from backstory.turns.media import IMAGE_TYPES, PDF, of_type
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
    string,
    unknown,
)

_OFFICE = "application/vnd.openxmlformats-officedocument"
_MEDIA_TYPES = {
    "image": {name.removeprefix("image/"): name for name in IMAGE_TYPES},
    "document": {
        **{"pdf": PDF, "csv": "text/csv", "html": "text/html", "txt": "text/plain", "md": "text/markdown"},
        **{"doc": "application/msword", "docx": f"{_OFFICE}.wordprocessingml.document"},
        **{"xls": "application/vnd.ms-excel", "xlsx": f"{_OFFICE}.spreadsheetml.sheet"},
    },
    "video": {"mp4": "video/mp4", "webm": "video/webm", "mov": "video/quicktime", "mpeg": "video/mpeg"},
    "audio": {"mp3": "audio/mpeg", "wav": "audio/wav", "flac": "audio/flac", "ogg": "audio/ogg", "aac": "audio/aac"},
}
_FORMAT_OF = {name: (field, format_) for field, types in _MEDIA_TYPES.items() for format_, name in types.items()}
_MAX_DOCUMENTS = 5
_NOT_IN_NAMES = re.compile(r"[^A-Za-z0-9()\[\]-]+")


def read_block(block: Block) -> Part | None:
    """A Bedrock block has no `type`. The name of its one field says what it is."""
    match block if len(block) == 1 else None:
        case {"toolUse": {"type": "server_tool_use"}}:
            return native(HOSTED, "bedrock", block)
        case {"toolResult": {"type": str()}}:
            return native(HOSTED, "bedrock", block)
        case {"toolUse": dict(call)}:
            return Call(id_of(call.get("toolUseId")), as_text(call.get("name")), as_text(call.get("input")))
        case {"toolResult": {"content": list(content)} as result}:
            parts = list(map(_read_result_content, content))
            own = Own("bedrock", {"status": "success"}) if result.get("status") == "success" else None
            return Result(id_of(result.get("toolUseId")), parts, result.get("status") == "error", own)
        case {"reasoningContent": {"reasoningText": {"text": str()}} | {"redactedContent": str()}}:
            return native(REASONING, "bedrock", block)
        case {"cachePoint": dict()}:
            # Drop cache marks: a mark belongs to one request, and the API takes only four.
            return NOTHING
        case {"guardContent": {"text": {"text": str(text)}}}:
            return Text(text, Own("bedrock", block))
        case {"guardContent": {"image": dict(image)}}:
            media = _read_content({"image": image})
            return replace(media, own=Own("bedrock", block)) if isinstance(media, Media) else None
        case {"citationsContent": {"content": list(cited)}}:
            return Text(_texts(cited))
        case dict():
            return _read_content(block)
    return None


def _read_result_content(block: object) -> Content:
    if not isinstance(block, dict) or len(block) != 1:
        return unknown(block)
    if "json" in block:
        return Text(as_text(block["json"]), Own("bedrock", block))
    return _read_content(block) or unknown(block)


def _read_content(block: Block) -> Content | None:
    own = Own("bedrock", block)
    [(field, value)] = block.items()
    match field, value:
        case "text", str(text):
            return Text(text)
        case "document", {"source": {"text": str(text)}}:
            return Text(text, own, is_spoken=False)
        case ("document", {"source": {"content": list(inner)}}) | ("searchResult", {"content": list(inner)}):
            return Text(_texts(inner), own, is_spoken=False)
        case _, {"source": {"bytes": str()} | {"s3Location": dict()}} if field in _MEDIA_TYPES:
            media = of_type(_MEDIA_TYPES[field].get(string(value.get("format")), field))
            data = string(value["source"].get("bytes")) if "/" in media.media_type else ""
            return replace(media, data=data, filename=string(value.get("name")), own=own)
    return None


def _texts(blocks: list[object]) -> str:
    return "\n".join(string(block.get("text")) for block in blocks if isinstance(block, dict))


class BedrockWriter(Writer):
    format = "bedrock"
    call_id = re.compile(r"[A-Za-z0-9_.:-]{1,64}")
    opens_with_user = True

    def messages(self, step: Step) -> list[Turn]:
        content = self.blocks(step.parts, "user" if step.role == "user" else "assistant")
        # The API refuses a document with no text beside it.
        if any("document" in block for block in content) and not any("text" in block for block in content):
            content.append(self.text("[attachment]"))
        results = [self.result(result, call.name) for call, result in step.answered]
        messages = [{"role": step.role, "content": content}, {"role": "user", "content": results}]
        return [message for message in messages if message["content"]]

    def text(self, text: str) -> Block:
        return {"text": text}

    def call(self, call: Call) -> Block:
        return {"toolUse": {"toolUseId": call.call_id, "name": call.name, "input": arguments_object(call)}}

    def result(self, result: Result, tool_name: str) -> Block:
        content = self.blocks(result.content, "tool") or [self.text("[empty]")]
        status = {"status": "error"} if result.is_error else self.own(result)
        return {"toolResult": {"toolUseId": result.call_id, "content": content} | status}

    def media(self, media: Media, place: Place) -> Block | None:
        field, format_ = _FORMAT_OF.get(media.media_type, ("", ""))
        if not (media.data and field) or place == "assistant" or (place, field) == ("tool", "audio"):
            return None
        name = _NOT_IN_NAMES.sub(" ", media.filename)[:180].strip() or "document"
        return {
            field: {"format": format_, "source": {"bytes": media.data}}
            | ({"name": name} if field == "document" else {})
        }

    def system(self, text: str) -> list[Block]:
        return [self.text(text)] if text else []

    def joined(self, messages: list[Turn]) -> list[Turn]:
        blocks = list(_documents([block for message in messages for block in message["content"]]))
        for block in blocks[:-_MAX_DOCUMENTS]:
            self.omitted.add(f"all but the newest {_MAX_DOCUMENTS} documents")
            block.clear()
            block["text"] = "[omitted]"
        # The API refuses two documents with one name.
        names: set[str] = set()
        for number, document in enumerate(block["document"] for block in blocks[-_MAX_DOCUMENTS:]):
            while (name := string(document.get("name"))) in names:
                document["name"] = f"{name} ({number + 1})"
            names.add(name)
        return alternating(messages, self, lambda block: "reasoningContent" in block)


def _documents(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        match block:
            case {"document": dict()}:
                yield block
            case {"toolResult": {"content": list(content)}}:
                yield from _documents(content)
