"""Queued messages on disk. Each has a file of its own, so that removing one leaves none of its text behind."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from moto.sqs.models import DEDUPLICATION_TIME_IN_SECONDS, Message
from pydantic import BaseModel, ConfigDict

from backstory_local.data_dir import sync_folder, write_private
from backstory_local.errors import StartupError


class _Attribute(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    DataType: str
    StringValue: str | None = None
    BinaryValue: bytes | None = None


class _Contents(BaseModel):
    """The fields of moto's `Message` that outlive a restart."""

    model_config = ConfigDict(from_attributes=True, ser_json_bytes="base64", val_json_bytes="base64")

    id: str
    body: str
    sent_timestamp: int
    group_id: str | None
    deduplication_id: str | None
    sequence_number: str | None
    message_attributes: dict[str, _Attribute]
    system_attributes: dict[str, _Attribute]


@dataclass(frozen=True)
class _Name:
    """A file's name. It is enough for deduplication, which goes on for a while after the message is deleted."""

    number: int
    queue: str
    sent_ms: int
    duplicate_key: str

    @classmethod
    def parse(cls, path: Path) -> "_Name":
        number, queue, sent_ms, duplicate_key = path.stem.split("-")
        return cls(int(number), queue, int(sent_ms), duplicate_key)

    def __str__(self) -> str:
        return f"{self.number:012}-{self.queue}-{self.sent_ms}-{self.duplicate_key}.json"

    def is_recent(self) -> bool:
        return time.time() - self.sent_ms / 1000 < DEDUPLICATION_TIME_IN_SECONDS


class MessageFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last_number = 0
        self._by_message_id: dict[str, _Name] = {}
        self._by_duplicate_key: dict[str, _Name] = {}
        self._emptied: list[_Name] = []

    def load(self) -> Iterator[tuple[str, Message]]:
        """Every message with its queue's logical id, in the order in which they arrived there."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        sync_folder(self._folder.parent)
        # A send that was cut off here was never acknowledged.
        for draft in self._folder.glob("*.new"):
            draft.unlink()
        for path in sorted(self._folder.glob("[0-9]*.json")):
            try:
                name, text = _Name.parse(path), path.read_bytes()
                contents = _Contents.model_validate_json(text) if text else None
            except (OSError, ValueError):
                raise StartupError(
                    f"Cannot read the queued message {path}. Move it away to start without it."
                ) from None
            self._last_number = name.number
            self._by_duplicate_key[name.duplicate_key] = name
            if contents is None:
                self._emptied.append(name)
                continue
            self._by_message_id[contents.id] = name
            message = Message(contents.id, contents.body)
            vars(message).update(contents.model_dump(exclude_none=True))
            yield name.queue, message

    def holds(self, message: Message) -> bool:
        return message.id in self._by_message_id

    def has_seen(self, duplicate_key: str) -> bool:
        earlier = self._by_duplicate_key.get(duplicate_key)
        return earlier is not None and earlier.is_recent()

    def write(self, queue: str, message: Message, duplicate_key: str) -> None:
        contents = _Contents.model_validate(message)
        self._last_number += 1
        name = _Name(self._last_number, queue, contents.sent_timestamp, duplicate_key)
        write_private(self._path(name), contents.model_dump_json())
        self._by_message_id[message.id] = self._by_duplicate_key[duplicate_key] = name

    def move(self, queue: str, message: Message) -> None:
        """One rename, so that a crash leaves the message in exactly one queue."""
        self._last_number += 1
        old = self._by_message_id[message.id]
        new = replace(old, number=self._last_number, queue=queue)
        self._path(old).rename(self._path(new))
        self._by_message_id[message.id] = new
        sync_folder(self._folder)

    def keep_only(self, message_ids: Collection[str]) -> None:
        """Empty the files of all other messages, and remove the empty files that deduplication no longer needs."""
        for message_id in self._by_message_id.keys() - message_ids:
            # Someone may have removed the file by hand.
            with suppress(FileNotFoundError):
                os.truncate(self._path(self._by_message_id[message_id]), 0)
            self._emptied.append(self._by_message_id.pop(message_id))
        recent = []
        for name in self._emptied:
            if name.is_recent():
                recent.append(name)
                continue
            self._path(name).unlink(missing_ok=True)
            if not self.has_seen(name.duplicate_key):
                self._by_duplicate_key.pop(name.duplicate_key, None)
        self._emptied = recent

    def _path(self, name: _Name) -> Path:
        return self._folder / str(name)
