"""A passage's text. It is its memory's whole content, a span of that content, or else a copy in `excerpt`."""

import re

from psycopg.types.json import Json
from psycopg.types.range import Range

# Reading a span reads the whole memory, so the passages of a longer one are copied.
_MAX_CHARS = 12_000
_UNFIT_FOR_POSTGRES_TEXT = re.compile("[\0\ud800-\udfff]")


def excerpt(passage: str = "p", content: str = "m.content") -> str:
    """SQL for the text as JSON, or null if the passage is the whole content."""
    start, stop = f"lower({passage}.span)", f"upper({passage}.span)"
    span = f"to_json(substr({content} #>> ARRAY[]::text[], {start} + 1, {stop} - {start}))"
    return f"CASE WHEN {passage}.span IS NULL THEN {passage}.excerpt ELSE {span} END"


TEXT = f"coalesce({excerpt()}, m.content)"
COLUMNS = f"{TEXT} AS text, p.span IS NULL AND p.excerpt IS NULL AS is_whole"
"""`TEXT` and `COLUMNS` are SQL for the passage `p` and its memory `m`."""


def stored(text: str, content: str) -> tuple[Range[int] | None, Json | None]:
    """The values of the columns `span` and `excerpt` for a passage of this content."""
    if text == content:
        return None, None
    start = content.find(text) if len(content) <= _MAX_CHARS else -1
    if start < 0 or _UNFIT_FOR_POSTGRES_TEXT.search(content):
        return None, Json(text)
    return Range(start, start + len(text)), None
