"""Drops Claude's reasoning, which is bound to everything before it, and is refused after any other prefix."""

from dataclasses import replace

from backstory.turns.parts import Block, Native, Part, Reading, is_reasoning

_PROVIDERS_OF_CLAUDE = ("anthropic", "bedrock", "amazonBedrock")


def without_bound(reading: Reading) -> Reading:
    """The same object if nothing is dropped. Other vendors' reasoning stays, as some refuse a call that has lost it."""
    if not any(map(is_reasoning, reading.parts)):
        return reading
    parts = [_unbound(part) if isinstance(part, Native) and is_reasoning(part) else part for part in reading.parts]
    if all(new is old for new, old in zip(parts, reading.parts, strict=True)):
        return reading
    return replace(reading, parts=[part for part in parts if part is not None])


def _unbound(part: Native) -> Part | None:
    if part.own is None:
        return part
    block = part.own.block
    if part.own.format == "responses":
        # The Agents SDK gives this id to the signed thinking of another vendor's model.
        return None if block.get("id") == "__fake_id__" and block.get("encrypted_content") else part
    if part.own.format == "ai-sdk":
        return part if block.get("providerOptions", {}).keys().isdisjoint(_PROVIDERS_OF_CLAUDE) else None
    return part if part.own.format == "chat" and not _is_relayed_from_claude(block) else None


def _is_relayed_from_claude(fields: Block) -> bool:
    """Whether these are Claude's reasoning fields, as LiteLLM and OpenRouter pass them on."""
    details = fields.get("reasoning_details")
    formats = [str(one.get("format")) for one in details if isinstance(one, dict)] if isinstance(details, list) else []
    return bool(fields.get("thinking_blocks")) or any(name.startswith("anthropic") for name in formats)
