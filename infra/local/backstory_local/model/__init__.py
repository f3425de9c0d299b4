"""Fetching the built-in model: its base weights from the hub by checksum, joined with what this project trained."""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from backstory_local.errors import StartupError
from backstory_local.model import convert

REPOSITORY = "ibm-granite/granite-embedding-97m-multilingual-r2"
REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
BASE_FILES = {
    "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
    "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
}


def fetch_model() -> Path:
    """Return the folder that the functions load. It is made only if it is missing or damaged."""
    folder = _cache() / f"builtin-{_recipe()}"
    if not is_whole(folder):
        base = fetch_base()
        with tempfile.TemporaryDirectory(dir=_cache()) as scratch:
            made = Path(scratch)
            convert.convert(base, made)
            (made / "checksum").write_text(_checksum_of(made))
            # File by file, and the checksum last, so that two processes may do this at once.
            folder.mkdir(exist_ok=True)
            for path in sorted(made.iterdir(), key=lambda path: path.name == "checksum"):
                path.replace(folder / path.name)
    return folder


def is_whole(folder: Path) -> bool:
    """Whether this version of Backstory made the folder, and nothing in it has changed."""
    return (folder / "checksum").is_file() and (folder / "checksum").read_text() == _checksum_of(folder)


def fetch_base() -> Path:
    """Return the folder of the base model's files. Only a missing or damaged one is downloaded."""
    folder = _cache() / f"granite-97m-{REVISION[:8]}"
    for name, checksum in BASE_FILES.items():
        if not (folder / name).exists() or _sha256([folder / name]) != checksum:
            _download(name, checksum, folder / name)
    return folder


def _download(name: str, checksum: str, target: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from httpx2 import HTTPError
    from huggingface_hub import hf_hub_download

    print(f"Downloading {name} of the model {REPOSITORY} (first start only)", file=sys.stderr)
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            downloaded = Path(hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=scratch, token=False))
        except (OSError, HTTPError) as error:
            raise StartupError(
                f"Could not download {name} from {REPOSITORY} on Hugging Face: {error}\n"
                f"Check the network, or fetch the file elsewhere and save it as {target}."
            ) from error
        if _sha256([downloaded]) != checksum:
            raise StartupError(f"The download of {name} from {REPOSITORY} does not match its checksum. Try again.")
        shutil.move(downloaded, target)


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "backstory"


def _recipe() -> str:
    return _sha256([*convert.GRAPHS, *convert.TRAINED, Path(convert.__file__)])[:12]


def _checksum_of(folder: Path) -> str:
    return f"{_recipe()} {_sha256(path for path in sorted(folder.iterdir()) if path.name != 'checksum')}"


def _sha256(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
