"""The folder that holds a local stack's database, queued messages, keys and logs."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from backstory_local.errors import StartupError

MAX_LOG_BYTES = 20 * 1024 * 1024


def default_data_dir() -> Path:
    return Path(os.environ.get("BACKSTORY_DATA_DIR") or "~/.backstory").expanduser()


def open_private(path: Path, mode: str) -> IO[bytes]:
    """Open a binary file that, if new, only its owner can read."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step, so that neither a reader nor a power cut finds half of it."""
    draft = path.with_name(f"{path.name}.new")
    try:
        with open_private(draft, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A file's new name is on disk only once its folder is."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def kept_secret(path: Path) -> str:
    """The secret in a file, generated on first use."""
    if not path.exists():
        write_private(path, secrets.token_hex(20))
    return path.read_text().strip()


def trim_log(path: Path) -> None:
    """Keep the log and one older part. It is copied and emptied, since other processes hold it open."""
    if path.exists() and path.stat().st_size > MAX_LOG_BYTES:
        shutil.copy(path, path.with_name(f"{path.name}.1"))
        os.truncate(path, 0)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold the folder for one stack. The operating system lets go if the process is killed."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = open_private(folder / "serve.lock", "ab")
    except OSError as error:
        raise StartupError(
            f"Cannot keep data in {folder}: {error.strerror}. Choose another with --data-dir."
        ) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Backstory is already running from {folder}. Stop it, or choose another folder with --data-dir."
            raise StartupError(message) from None
        # A stack that was killed leaves this behind.
        (folder / "stack.json").unlink(missing_ok=True)
        try:
            yield
        finally:
            (folder / "stack.json").unlink(missing_ok=True)
