"""ChatGPT's text holds markers, which its page shows as names, links, sources and widgets."""

import json
import re

# U+E200 opens a marker, U+E202 comes before each argument, and U+E201 closes it. A reply may end inside one.
_MARKER = re.compile("( ?)\ue200([a-z_]*)\ue202([^\ue200\ue201]*)(?:\ue201|\\Z)")
_SOURCE = re.compile(r" ?(?:【[^【】†]{1,40}†[^【】]*】|:contentReference\[oaicite:\d+\]\{index=\d+\})")
# U+E203 and U+E204 stand around the words that a source backs.
_LEFT_OVER = re.compile("[\ue200-\ue206]")


def as_shown(text: str) -> str:
    return _LEFT_OVER.sub("", _SOURCE.sub("", _MARKER.sub(_words, text)))


def _words(marker: re.Match[str]) -> str:
    space, kind, arguments = marker.groups()
    first = arguments.partition("\ue202")[0]
    if kind.endswith("entity"):
        return space + _name_in(first)
    return space + first if kind in ("url", "link_title", "video") else ""


def _name_in(entity: str) -> str:
    """An entity's name. An entity is either just its name, or a JSON list of its kind, its name and more."""
    if not entity.startswith("["):
        return entity
    try:
        _, name, *_ = json.loads(entity)
    except (ValueError, RecursionError):
        return ""
    return name if isinstance(name, str) else ""
