"""Backstory in agent frameworks. Each framework's module needs the extra of its name.

An adapter translates its framework's messages into turns. `history` sends those, and `edits` makes a prompt of the
framework's own objects, as the service says.
"""

import logging
from collections.abc import Iterable
from typing import Any

from backstory_client.base import Flows
from backstory_client.exchange import Flow
from backstory_client.generated.models import MessageItem, Notice

logger = logging.getLogger(__name__)


def log_warnings(warnings: Iterable[Notice]) -> None:
    """Log the warnings' codes, since the frameworks have no place for an answer that is usable but incomplete."""
    for warning in warnings:
        logger.warning("Backstory: %s", warning.code)


def read_messages(api: Flows, scope: dict[str, Any], limit: int | None = None) -> Flow[list[MessageItem]]:
    """A session's last messages, or all of them, oldest first."""
    newest_first: list[MessageItem] = []
    cursor = None
    while limit is None or len(newest_first) < limit:
        page = yield from api.get_messages(order="desc", limit=min(limit or 1000, 1000), cursor=cursor, **scope)
        newest_first += page.messages
        if (cursor := page.next_cursor) is None:
            break
    return newest_first[:limit][::-1]
