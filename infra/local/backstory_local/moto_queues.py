"""moto's queues, changed where they are slow, or would lose or reorder messages."""

import hashlib
import json
import time
from functools import cached_property
from typing import Any

from moto.sqs.exceptions import InvalidParameterValue
from moto.sqs.models import Message, Queue

from backstory_local.message_files import MessageFiles


class MemoryQueue(Queue):
    # moto counts all of a queue's messages whenever it looks up a setting, several times for each message.
    @cached_property
    def attributes(self) -> dict[str, Any]:
        return super().attributes

    # moto frees a group's timed-out messages one by one as it passes them, and so delivers the last of them first.
    @property
    def messages(self) -> list[Message]:
        visible = super().messages
        self._pending_messages.difference_update(visible)
        return visible

    @property
    def pending_message_groups(self) -> set[str]:
        return {message.group_id for message in self._pending_messages if message.group_id and not message.visible}


class DurableQueue(MemoryQueue):
    """A FIFO queue that writes each message to disk before it takes it."""

    logical_id: str
    files: MessageFiles

    def add_message(self, message: Message) -> None:
        if self.files.holds(message):
            # The redrive policy sent it here. It has left the other queue, so it goes in even if the move fails.
            self._messages.append(message)
            self.files.move(self.logical_id, message)
            return
        _check_deliverable(message)
        duplicate_key = self._duplicate_key(message)
        if not self.files.has_seen(duplicate_key):
            self.files.write(self.logical_id, message, duplicate_key)
            self._messages.append(message)

    def drop_expired(self) -> None:
        """moto would keep an expired message, and deliver nothing that is behind it."""
        oldest_ms = (time.time() - vars(self)["message_retention_period"]) * 1000
        self._messages = [message for message in self._messages if (message.sent_timestamp or 0) > oldest_ms]
        self._pending_messages.intersection_update(self._messages)

    def _duplicate_key(self, message: Message) -> str:
        group = message.group_id if self.attributes["DeduplicationScope"] == "messageGroup" else None
        return hashlib.sha256(json.dumps([self.logical_id, group, message.deduplication_id]).encode()).hexdigest()


def _check_deliverable(message: Message) -> None:
    """moto checks these only once it has taken the message, and then fails every receive that meets it."""
    try:
        _ = message.body_md5, message.attribute_md5
    except UnicodeEncodeError:
        raise InvalidParameterValue("The message holds half of a surrogate pair. Escape it, as JSON does.") from None
