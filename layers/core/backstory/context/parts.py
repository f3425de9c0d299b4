"""A message's content in the shape that either API wants."""

from typing import Any

from backstory.context.models import Format
from backstory.turns.calls import as_text

Part = dict[str, Any]
Content = str | list[Part]

_FILE_FIELDS = ("file_id", "file_data", "filename")


def content_of(value: object) -> Content:
    """A tool's output may be any JSON."""
    if isinstance(value, list) and value and all(isinstance(part, dict) and "type" in part for part in value):
        return value
    return as_text(value)


def plain_text(content: Content) -> str:
    """With a mark in place of whatever is not text."""
    return content if isinstance(content, str) else "\n".join(map(_part_text, content))


def converted(content: Content, to: Format) -> Content:
    if isinstance(content, str):
        return content
    media, text_type = (_chat_media, "text") if to == "chat" else (_responses_media, "input_text")
    return [media(part) or {"type": text_type, "text": _part_text(part)} for part in content]


def said(part: Part) -> str | None:
    """The words of a text or refusal part."""
    text = part.get("text", part.get("refusal"))
    return text if isinstance(text, str) else None


def _part_text(part: Part) -> str:
    if (text := said(part)) is not None:
        return text
    return "[image omitted]" if "image" in as_text(part.get("type")) else "[attachment omitted]"


def _chat_media(part: Part) -> Part | None:
    source = _source(part)
    if url := source.get("image_url"):
        detail = {"detail": source["detail"]} if source.get("detail") in ("auto", "low", "high") else {}
        return {"type": "image_url", "image_url": {"url": url} | detail}
    if part.get("type") in ("file", "input_file") and source.keys() & {"file_id", "file_data"}:
        return {"type": "file", "file": _pick(source, *_FILE_FIELDS)}
    if part.get("type") == "input_audio" and "data" in source and source.get("format") in ("wav", "mp3"):
        return {"type": "input_audio", "input_audio": _pick(source, "data", "format")}
    return None


def _responses_media(part: Part) -> Part | None:
    source = _source(part)
    if part.get("type") in ("image_url", "input_image") and (image := _pick(source, "image_url", "file_id")):
        detail = source["detail"] if source.get("detail") in ("low", "high", "original") else "auto"
        return {"type": "input_image", "detail": detail} | image
    if part.get("type") in ("file", "input_file") and source.keys() & {"file_id", "file_data", "file_url"}:
        return {"type": "input_file"} | _pick(source, *_FILE_FIELDS, "file_url")
    return None


def _source(part: Part) -> dict[str, str]:
    """The fields that say where media is. Chat nests them under the part's type, and Responses does not."""
    nested = part.get(as_text(part.get("type")))
    fields = nested | {"image_url": nested.get("url")} if isinstance(nested, dict) else part
    return {name: value for name, value in fields.items() if value and isinstance(value, str)}


def _pick(source: dict[str, str], *names: str) -> dict[str, str]:
    return {name: source[name] for name in names if name in source}
