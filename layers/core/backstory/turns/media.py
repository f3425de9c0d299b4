"""Where an image or a file is, and of what type."""

import re
from dataclasses import replace

from backstory.turns.parts import Media

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
PDF = "application/pdf"

_DATA_URL = re.compile(r"data:([^;,]{0,200})(?:;[^;,]{1,200}){0,4};base64,")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}:")
_TYPE_BY_START = {"iVBOR": "image/png", "/9j/": "image/jpeg", "R0lGOD": "image/gif", "UklGR": "image/webp"}


def of_type(media_type: str) -> Media:
    match media_type.partition("/")[0]:
        case "image":
            return Media("image", media_type)
        case "audio":
            return Media("audio", media_type)
        case "video":
            return Media("video", media_type)
    return Media("file", media_type)


def located(media: Media, source: str) -> Media:
    """The media with its URL or data set from `source`, which is a URL, a data URL or bare base64."""
    if found := _DATA_URL.match(source):
        media = replace(media, data=source[found.end() :], media_type=found[1] or media.media_type)
    else:
        media = replace(media, url=source) if _URL.match(source) else replace(media, data=source)
    is_vague = "/" not in media.media_type or media.media_type.endswith("*")
    return replace(media, media_type=_guessed_type(media)) if is_vague else media


def as_url(media: Media) -> str:
    """The media's URL or a data URL. Empty if it has neither a URL nor data of a known type."""
    return media.url or (f"data:{media.media_type};base64,{media.data}" if media.data and media.media_type else "")


def _guessed_type(media: Media) -> str:
    if media.kind == "image":
        return next((name for start, name in _TYPE_BY_START.items() if media.data.startswith(start)), "")
    is_pdf = media.data.startswith("JVBER") or (media.filename or media.url).lower().endswith(".pdf")
    return PDF if is_pdf else ""
