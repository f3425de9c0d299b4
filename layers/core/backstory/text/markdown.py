"""Cutting a document into passages that each keep to one subject, under their headings and their table's header."""

import hashlib
import re
from collections.abc import Iterator
from itertools import accumulate, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from backstory.text import passages

if TYPE_CHECKING:
    from markdown_it.token import Token

# A shorter paragraph is a lead-in, and goes with the next. A longer heading is a paragraph that a rule underlines.
_LEAST_CHARS, _HEADING_CHARS = 60, 200
_ROWS_CHARS, _HEADER_CHARS = 300, 400

_EMBEDDED_FILE = re.compile(
    r"""
    (?: ^\[[^\]\n]{1,100}\]:\ <? )?  # a reference's label
    data: [\w/+.;=-]{0,100} ;base64, [\w+/=%-]*+
    (?: \s{1,9}[\w+/=]{60,}+ )*+ (?: \n[\w+/=]++ (?=[)">]) )?  # wrapped lines, and the last of them
    """,
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n\w+:.*?\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_GAP = re.compile(r"\n[ \t]*\n\s*")


class _Block(NamedTuple):
    tag: str
    """`h1` to `h6`, `table`, `code`, or `p` for any text between those."""
    start: int
    stop: int


# A long document is indexed in many slices, so the last document's blocks are cached by its hash, without text.
_last_parsed: dict[bytes, list[_Block]] = {}


def cut(document: str, offset: int = 0) -> Iterator[tuple[str, int]]:
    """The passages from `offset` on, each with the offset after it. Offsets do not count embedded files."""
    text = _EMBEDDED_FILE.sub("", re.sub(r"\r\n?", "\n", document.removeprefix("\ufeff")))
    blocks = _blocks(text)
    headings: dict[str, str] = {}
    for block, following in zip_longest(blocks, blocks[1:]):
        if block.tag.startswith("h"):
            headings = {tag: line for tag, line in headings.items() if tag < block.tag}
            name = text[block.start : block.stop].strip().partition("\n")[0].strip("# \t")
            headings[block.tag] = f"{'#' * int(block.tag[1])} {name}\n"
            # A heading with nothing under it is a passage itself.
            if block.stop > offset and (following is None or "h1" <= following.tag <= block.tag):
                yield "".join(headings.values()), block.stop
        elif block.stop > offset:
            above = "".join(headings.values())
            for passage, stop in (_rows if block.tag == "table" else _paragraphs)(text, block, offset):
                yield above + passage, stop


def _paragraphs(text: str, block: _Block, offset: int) -> Iterator[tuple[str, int]]:
    gaps = [gap.end() for gap in _GAP.finditer(text, block.start, block.stop)] if block.tag == "p" else []
    begin = block.start
    for end in (*gaps, block.stop):
        if end - begin >= _LEAST_CHARS or end == block.stop:
            yield from ((text[start:stop], stop) for start, stop in passages.spans(text, max(begin, offset), end))
            begin = end


def _rows(text: str, table: _Block, offset: int) -> Iterator[tuple[str, int]]:
    header, _rule, rows = [*text[table.start : table.stop].split("\n", 2), ""][:3]
    header = " ".join(header.split())
    if not rows.strip() or len(header) > _HEADER_CHARS:
        yield from _paragraphs(text, table, offset)
        return
    for start, stop in passages.line_spans(text, max(table.stop - len(rows), offset), table.stop, _ROWS_CHARS):
        yield "\n".join([header, *(" ".join(row.split()) for row in text[start:stop].split("\n"))]), stop


def _blocks(text: str) -> list[_Block]:
    key = hashlib.sha256(text.encode(errors="replace")).digest()
    blocks = _last_parsed.get(key) or list(_parse(text))
    _last_parsed.clear()
    _last_parsed[key] = blocks
    return blocks


class _Outline(list["Token"]):
    """Keeps only the tokens that open a heading, a table or fenced code. All of a large table's would fill memory."""

    def append(self, token: "Token") -> None:
        if token.type in ("heading_open", "table_open", "fence"):
            super().append(token)


def _parse(text: str) -> Iterator[_Block]:
    # Imported late, since only indexing needs it.
    from markdown_it import MarkdownIt

    parser, tokens = MarkdownIt("zero").enable(["heading", "lheading", "table", "fence", "code", "hr"]), _Outline()
    # The line that closes front matter would make a heading of it.
    parser.block.parse(_FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text), parser, {}, tokens)
    line_starts = [0, *(min(end, len(text)) for end in accumulate(len(line) + 1 for line in text.split("\n")))]
    done = 0
    for token in tokens:
        assert token.map
        (first, last), tag = token.map, token.tag
        start, stop = line_starts[first], line_starts[last]
        if tag.startswith("h") and (last - first > 2 or line_starts[first + 1] - start > _HEADING_CHARS):
            continue
        # A short text before code introduces it.
        if tag == "code" and start - done < _LEAST_CHARS:
            start = done
        if text[done:start].strip():
            yield _Block("p", done, start)
        yield _Block(tag, start, stop)
        done = stop
    if text[done:].strip():
        yield _Block("p", done, len(text))
