"""Reading Markdown and text files as documents."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")

_MAX_FILE_BYTES = 4 * 1024 * 1024
_MAX_TITLE_CHARS = 256
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(\n|\Z)", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title:(.+)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6}[ \t](.+)|(.+)\n=+[ \t]*(?:\n|\Z)")


class UnreadableError(Exception):
    pass


@dataclass(frozen=True)
class DocumentFile:
    path: Path
    document_id: str

    def read(self) -> str:
        try:
            with self.path.open("rb") as file:
                return decode(file.read(_MAX_FILE_BYTES + 1))
        except OSError as error:
            raise UnreadableError(f"cannot be read ({error.strerror})") from None


def find(path: Path) -> Iterator[DocumentFile]:
    """A file goes by its name. Those in a folder go by their path inside it, and hidden ones are left out."""
    if not path.is_dir():
        yield DocumentFile(path, _id_of(Path(path.name)))
        return
    for found in sorted(path.rglob("*")):
        inside = found.relative_to(path)
        is_hidden = any(part.startswith(".") for part in inside.parts)
        if found.suffix.lower() in SUFFIXES and found.is_file() and not is_hidden:
            yield DocumentFile(found, _id_of(inside))


def decode(raw: bytes) -> str:
    if len(raw) > _MAX_FILE_BYTES:
        raise UnreadableError("is over a document's limit of 1 MiB; split it")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        raise UnreadableError("is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    if "\0" in text or text.startswith("%PDF-"):
        raise UnreadableError("is not a text file; convert it to Markdown or text")
    return re.sub(r"\r\n?", "\n", text)


def title_of(text: str) -> str | None:
    """The `title` of its front matter, or else the heading that it opens with."""
    front = _FRONT_MATTER.match(text)
    if front and (field := _TITLE_FIELD.search(front[1])):
        title = field[1].strip().strip("\"'")
    elif heading := _HEADING.match(text[front.end() if front else 0 :].lstrip()):
        title = re.sub(r" #+$", "", (heading[1] or heading[2]).strip()[: 2 * _MAX_TITLE_CHARS]).strip()
    else:
        return None
    return title[:_MAX_TITLE_CHARS] or None


def _id_of(path: Path) -> str:
    # macOS spells accents in file names otherwise than Linux and Windows do.
    return unicodedata.normalize("NFC", path.as_posix())
