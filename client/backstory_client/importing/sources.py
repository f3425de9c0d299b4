"""Finds the files to read among those that were named, and in folders and zips."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeVar

from backstory_client.errors import BadFileError

_MIB = 1024 * 1024
_MAX_UNPACKED, _ALWAYS_UNPACKED, _MAX_GROWTH = 4096 * _MIB, 64 * _MIB, 100
_DEEPEST_ZIP = 2

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".zip")
_CONVERSATIONS = re.compile(r"(?i)(conversations(-\d+)?|My ?Activity)( ?\(\d+\))?\.json|conversations.*\.zip")
_SIGN_OF_AN_EXPORT = re.compile(r"(chat|report)\.html|(export_manifest|users?|projects|My ?Activity)\.json")
# What macOS adds to folders and zips holds nothing of the user's.
_MACOS = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
_MAX_NAMED = 10
_UNPACK = "unpack it and import the folder"

File = TypeVar("File")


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
    except NotImplementedError as error:
        raise BadFileError(f"{name}: uses a feature of zips that is not supported, {error}; {_UNPACK}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError):
        raise BadFileError(f"{name}: the zip is damaged or cut short; download it again") from None


def find_sources(paths: Iterable[Path], cleanup: ExitStack, left_out: Counter[str] | None = None) -> list[Source]:
    """The files to read, which can be opened until `cleanup` ends. Skipped files are counted in `left_out`."""
    finder, sources = _Finder(cleanup, Counter() if left_out is None else left_out), []
    for path in paths:
        with reading(path):
            found = list(finder.in_folder(path) if path.is_dir() else finder.in_file(path))
        if not found:
            raise BadFileError(f"{path}: holds no JSON or JSON Lines file; if it is an export, ask for it as JSON")
        sources += found
    return sources


class _Finder:
    def __init__(self, cleanup: ExitStack, left_out: Counter[str]) -> None:
        self._cleanup, self._left_out = cleanup, left_out
        self._unpacked = self._limit = 0

    def in_folder(self, folder: Path) -> Iterator[Source]:
        files: list[tuple[PurePath, Path]] = []
        for path in _walk(folder):
            if path.is_file():
                files.append((path.relative_to(folder), path))
            else:
                self._left_out[f"{path}, which is a link to a folder or no regular file"] += 1
        for path in self._chosen(str(folder), files):
            with reading(path):
                yield from (replace(source, was_named=False) for source in self.in_file(path))

    def in_file(self, path: Path) -> Iterator[Source]:
        source = Source.of_file(path)
        with source.open() as file:
            is_zip = file.read(2) == b"PK"
        self._unpacked, self._limit = 0, min(_MAX_UNPACKED, max(_ALWAYS_UNPACKED, _MAX_GROWTH * path.stat().st_size))
        yield from self._in_zip(path, str(path)) if is_zip else [source]

    def _in_zip(self, file: Path | IO[bytes], name: str, depth: int = 1) -> Iterator[Source]:
        """The files in a zip. Nothing is written under a member's name, so any name is safe, and two may be equal."""
        archive = self._cleanup.enter_context(zipfile.ZipFile(file))
        members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist()]
        chosen = self._chosen(name, [(PurePosixPath(path), member) for path, member in members if path[-1:] != "/"])
        self._check(name, chosen)
        for member in chosen:
            inner_name = f"{name}/{member.filename}"
            if not member.filename.lower().endswith(".zip"):
                yield Source(inner_name, partial(archive.open, member), was_named=False)
            elif depth == _DEEPEST_ZIP:
                raise BadFileError(f"{inner_name}: is a zip inside two others; unpack the outer one")
            else:
                # Copy an inner zip out first. Seeking in a compressed member would unpack it again each time.
                copy = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
                with archive.open(member) as packed:
                    shutil.copyfileobj(packed, copy)
                yield from self._in_zip(copy, inner_name, depth + 1)

    def _check(self, name: str, members: list[zipfile.ZipInfo]) -> None:
        """Refuse a zip bomb before anything is read. zipfile then holds each member to its stated size."""
        self._unpacked += sum(member.file_size for member in members)
        if self._unpacked > self._limit:
            sizes = f"{self._unpacked // _MIB} MiB, over the {self._limit // _MIB} MiB that a zip of its size may"
            raise BadFileError(f"{name}: expands to {sizes}; if you trust it, {_UNPACK}")
        for member in members:
            is_encrypted = member.flag_bits & 1
            if is_encrypted or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadFileError(f"{name}: has a password or an unusual compression; {_UNPACK}")

    def _chosen(self, name: str, files: list[tuple[PurePath, File]]) -> list[File]:
        """The JSON files to read. Of an account's export, only the conversations: its other files include uploads."""
        files = [(path, file) for path, file in files if not _MACOS.search(path.as_posix())]
        exports = {path.parent for path, _ in files if _SIGN_OF_AN_EXPORT.fullmatch(path.name)}
        exports &= {folder for path, _ in files if _CONVERSATIONS.fullmatch(path.name) for folder in path.parents}
        chosen, skipped = [], defaultdict(list)
        for path, file in sorted(files, key=lambda pair: _natural_order(pair[0])):
            if any(part.startswith(".") and part != ".." for part in path.parts):
                skipped["is hidden"].append(path)
            elif path.suffix.lower() not in _SUFFIXES:
                skipped["is not named as JSON"].append(path)
            elif _CONVERSATIONS.fullmatch(path.name) or exports.isdisjoint(path.parents):
                chosen.append(file)
            else:
                self._left_out[f"{name}/{path}, which is beside an export's conversations; name it to import it"] += 1
        for reason, paths in skipped.items():
            self._left_out.update(f"{name}/{path}, which {reason}" for path in paths[:_MAX_NAMED])
            self._left_out.update(f"each other file in {name} that {reason}" for _ in paths[_MAX_NAMED:])
        return chosen


def _walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder. Unlike `rglob`, this fails at a folder that cannot be read."""
    for path in folder.iterdir():
        with reading(path):
            yield from _walk(path) if path.is_dir() and not path.is_symlink() else [path]


def _natural_order(path: PurePath) -> str:
    """A sort key by which part-2 comes before part-10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())
