"""Finds the files to read among those that were named, and in folders and zips."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from backstory_client.errors import BadFileError

_MIB = 1024 * 1024
_MOST_UNPACKED, _ALWAYS_UNPACKED, _MOST_GROWTH = 4096 * _MIB, 64 * _MIB, 100
_DEEPEST_ZIP = 2

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".zip")
_CONVERSATIONS = re.compile(r"conversations(-\d+)?( ?\(\d+\))?\.json|conversations.*\.zip", re.IGNORECASE)
_SIGNS_OF_AN_EXPORT = {"chat.html", "export_manifest.json", "report.html", "user.json", "users.json", "projects.json"}


@dataclass(frozen=True)
class Source:
    name: str
    open: Callable[[], IO[bytes]]
    was_named: bool = True
    """False for a file that was found in a folder or zip, and may be something else."""

    @classmethod
    def of_file(cls, path: Path) -> "Source":
        if path.exists() and not path.is_file():
            raise BadFileError(f"{path}: is not a regular file")
        return cls(str(path), lambda: path.open("rb"))


@contextmanager
def reading(name: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFileError(f"{name}: {error.strerror or 'cannot be read'}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError):
        raise BadFileError(f"{name}: the zip is damaged or cut short; download it again") from None


def find_sources(paths: Iterable[Path], cleanup: ExitStack) -> list[Source]:
    """They can be opened until `cleanup` ends."""
    sources = []
    for path in paths:
        with reading(path):
            found = list(_in_folder(path, cleanup) if path.is_dir() else _in_file(path, cleanup))
        if not found:
            raise BadFileError(f"{path}: holds no JSON or JSON Lines file")
        sources += found
    return sources


def _in_folder(folder: Path, cleanup: ExitStack) -> Iterator[Source]:
    for name in _chosen(path.relative_to(folder) for path in folder.rglob("*") if path.is_file()):
        with reading(folder / name):
            yield from (replace(source, was_named=False) for source in _in_file(folder / name, cleanup))


def _in_file(path: Path, cleanup: ExitStack) -> Iterator[Source]:
    source = Source.of_file(path)
    with source.open() as file:
        is_zip = file.read(2) == b"PK"
    if is_zip:
        yield from _Unpacking(path, cleanup).sources(path, str(path))
    else:
        yield source


class _Unpacking:
    """One zip, with the zips inside it. Sizes are checked before anything is read, and zipfile holds files to them."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self._cleanup, self._unpacked = cleanup, 0
        self._limit = min(_MOST_UNPACKED, max(_ALWAYS_UNPACKED, _MOST_GROWTH * path.stat().st_size))

    def sources(self, file: Path | IO[bytes], name: str, depth: int = 1) -> Iterator[Source]:
        archive = self._cleanup.enter_context(zipfile.ZipFile(file))
        members: dict[PurePath, zipfile.ZipInfo] = {
            PurePosixPath(member.filename.replace("\\", "/")): member
            for member in archive.infolist()
            if not member.is_dir()
        }
        chosen = [members[path] for path in _chosen(members)]
        self._check(name, chosen)
        for member in chosen:
            inner_name = f"{name}/{member.filename}"
            if not member.filename.lower().endswith(".zip"):
                yield Source(inner_name, partial(archive.open, member), was_named=False)
            elif depth == _DEEPEST_ZIP:
                raise BadFileError(f"{inner_name}: is a zip inside two others; unpack the outer one")
            else:
                # A zip is read out of order, which inside another would mean unpacking it again and again.
                copy = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                with archive.open(member) as packed:
                    shutil.copyfileobj(packed, copy)
                yield from self.sources(copy, inner_name, depth + 1)

    def _check(self, name: str, members: list[zipfile.ZipInfo]) -> None:
        self._unpacked += sum(member.file_size for member in members)
        if self._unpacked > self._limit:
            sizes = f"{self._unpacked // _MIB} MiB, over the {self._limit // _MIB} MiB that a zip of its size may"
            raise BadFileError(f"{name}: expands to {sizes}; if you trust it, unpack it and import the folder")
        for member in members:
            is_encrypted = member.flag_bits & 1
            if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFileError(f"{name}: has a password or an unusual compression; unpack it and import the folder")


def _chosen(paths: Iterable[PurePath]) -> list[PurePath]:
    """Of an account's export, only the conversations. Its other files include whatever the user uploaded."""
    visible = [path for path in paths if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    conversations = {path for path in visible if _CONVERSATIONS.fullmatch(path.name)}
    exports = {path.parent for path in visible if path.name in _SIGNS_OF_AN_EXPORT}
    exports &= {folder for path in conversations for folder in path.parents}
    chosen = [path for path in visible if path in conversations or exports.isdisjoint(path.parents)]
    return sorted((path for path in chosen if path.suffix.lower() in _SUFFIXES), key=_natural_order)


def _natural_order(path: PurePath) -> str:
    """part-2 comes before part-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())
