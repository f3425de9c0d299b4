"""A turn as a person reads it: a role and a list of plain parts, whichever vendor's shape it came in."""

from collections.abc import Iterator

from backstory.turns.formats.openai import call_details
from backstory.turns.parts import (
    HOSTED,
    REASONING,
    Block,
    Call,
    Media,
    Native,
    Own,
    Part,
    Result,
    Text,
    Turn,
    Unknown,
    as_text,
    string,
)
from backstory.turns.reading import is_blocks, read

DESCRIPTION = (
    "`role`, `name` and `parts`, for people to read. A part has a `kind` (`text`, `attachment`, `reasoning`, `call`, "
    "`result`, `error`, `denied`, `approval`, `source` or `other`), a `text`, and may have a `name` and a `call_id`."
)
_HOSTED_OUTPUTS = ("error", "output", "outputs", "results", "content", "tools")


def readable(turn: Turn) -> Turn:
    if turn.get("type") == "backstory_document":
        name = string(turn.get("title") or turn.get("document_id"))
        return {"role": "document", "name": name, "parts": [_part("text", as_text(turn.get("text")))]}
    reading = read(turn)
    parts = [shown for part in reading.parts for shown in _parts_of(part, turn)]
    blocks = turn.get("content") or turn.get("parts")
    parts += filter(None, map(_aside, blocks)) if blocks and is_blocks(blocks) else ()
    return {
        "role": reading.role or ("tool" if reading.is_result else "assistant"),
        "name": reading.name,
        "parts": parts,
    }


def readable_prompt(system: str | list[Block] | None, messages: list[Turn]) -> tuple[str | None, list[Turn]]:
    return read({"role": "system", "content": system}).spoken or None, list(map(readable, messages))


def _part(kind: str, text: str, name: str = "", call_id: str | None = None) -> Block:
    return {"kind": kind, "text": text} | ({"name": name} if name else {}) | ({"call_id": call_id} if call_id else {})


def _parts_of(part: Part, turn: Turn) -> Iterator[Block]:
    match part:
        case Call():
            yield _part("call", part.arguments, part.name, part.call_id)
        case Result():
            kind = "denied" if _is_denied(part) else "error" if part.is_error else "result"
            yield _part(kind, "\n".join(map(_text_of, part.content)), call_id=part.call_id)
        case Text(is_spoken=False, own=Own(format=shape, block=block)) if shape != "responses":
            fields = _fields(block)
            yield _part("attachment", part.text, string(fields.get("title") or fields.get("name")))
        case Native(what=what) if what == REASONING:
            yield _part("reasoning", _text_of(part))
        case Native(what=what, own=Own(block=block)) if what == HOSTED:
            yield from _hosted(_fields(block))
        case Native():
            yield _part("other", _text_of(part), part.what)
        case Unknown(mark="", text="") if isinstance(turn.get("function_call"), dict):
            name, arguments = call_details(turn["function_call"])
            yield _part("call", arguments, name)
        case Unknown(mark="", text=""):
            yield _part("other", as_text(turn), string(turn.get("type")))
        case _:
            yield _part("text", _text_of(part))


def _text_of(part: Text | Media | Native | Unknown) -> str:
    """An image or a file is only named."""
    if isinstance(part, Media):
        return f"[{part.kind}] {part.filename}".strip()
    return part.text or ("" if isinstance(part, Text) else "[not readable]")


def _fields(block: Block) -> Block:
    """A Bedrock block keeps its fields under its kind."""
    inner = next(iter(block.values()), None)
    return inner if len(block) == 1 and isinstance(inner, dict) else block


def _is_denied(result: Result) -> bool:
    blocks = [part.own.block for part in (result, *result.content) if part.own]
    return any(block.get("type") == "execution-denied" or block.get("approve") is False for block in blocks)


def _hosted(block: Block) -> Iterator[Block]:
    """The call of a provider's own tool, its result, or both."""
    name, arguments = call_details(block)
    name = name or string(block.get("toolName") or block.get("type"))
    output = next((block[field] for field in _HOSTED_OUTPUTS if block.get(field)), None)
    if arguments or not output:
        yield _part("call", arguments, name)
    if output:
        yield _part("error" if block.get("error") else "result", as_text(output), name)


def _aside(block: Block) -> Block | None:
    """The AI SDK's sources and approvals. `read` drops them, since no model is shown them."""
    match block:
        case {"type": "source-url" | "source-document"}:
            return _part("source", string(block.get("url") or block.get("filename")), string(block.get("title")))
        case {"type": "tool-approval-request"} | {"state": "approval-requested"}:
            return _part("approval", "Requested", call_id=string(block.get("toolCallId")))
        case {"type": "tool-approval-response", **answer} | {"state": "approval-responded", "approval": {**answer}}:
            if answer.get("approved"):
                return _part("approval", string(answer.get("reason")) or "Granted")
            return _part("denied", string(answer.get("reason")) or "The call was denied.")
    return None
