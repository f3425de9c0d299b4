"""Reading Markdown and text files as documents."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")

_MAX_FILE_BYTES = 4 * 1024 * 1024
_MAX_TITLE_CHARS = 256
_NOT_TEXT = "is not a text file; convert it to Markdown or text"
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


@dataclass
class Found:
    files: list[DocumentFile] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    """The files in a folder that are neither hidden nor text."""


def find(paths: list[Path]) -> Found:
    """Find the documents. A file's id is its name or, if it was found in a folder, its path inside that folder."""
    found = Found()
    for path in dict.fromkeys(paths):
        if not path.is_dir():
            found.files.append(DocumentFile(path, _id_of(Path(path.name))))
            continue
        for entry in sorted(_entries(path)):
            if entry.suffix.lower() in SUFFIXES and entry.is_file():
                found.files.append(DocumentFile(entry, _id_of(entry.relative_to(path))))
            else:
                found.passed_over.append(entry)
    found.files = list(dict.fromkeys(found.files))
    return found


def _entries(folder: Path) -> Iterator[Path]:
    """A link to a folder is not followed, since it may lead out of this one, or in a circle."""
    for entry in folder.iterdir():
        if not entry.name.startswith("."):
            yield from _entries(entry) if entry.is_dir() and not entry.is_symlink() else [entry]


def decode(raw: bytes) -> str:
    if len(raw) > _MAX_FILE_BYTES:
        raise UnreadableError("is over a document's limit of 1 MiB; split it")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError:
        is_binary = b"\0" in raw or raw.startswith(b"%PDF-")
        raise UnreadableError(_NOT_TEXT if is_binary else "is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise UnreadableError(_NOT_TEXT)
    return re.sub(r"\r\n?", "\n", text)


def title_of(text: str) -> str | None:
    """The `title` of its front matter, or else the heading that it opens with."""
    front = _FRONT_MATTER.match(text)
    if front and (line := _TITLE_FIELD.search(front[1])):
        title = line[1].strip().strip("\"'")
    elif heading := _HEADING.match(text[front.end() if front else 0 :].lstrip()):
        title = re.sub(r" #+$", "", (heading[1] or heading[2]).strip()[: 2 * _MAX_TITLE_CHARS]).strip()
    else:
        return None
    return title[:_MAX_TITLE_CHARS] or None


def _id_of(path: Path) -> str:
    # macOS decomposes the accents in file names, and Linux and Windows do not.
    return unicodedata.normalize("NFC", path.as_posix())
