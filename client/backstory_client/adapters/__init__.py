"""Backstory in agent frameworks. Each framework's module needs the extra of its name.

A model sees the framework's own messages. `mirror` keeps the session equal to them, and `memory` says what to add to
them and where to cut them. Both are flows, so they do no I/O, and the two clients behave alike.
"""

import logging
from collections.abc import Iterable

from backstory_client.generated.models import Notice

logger = logging.getLogger(__name__)


def log_warnings(warnings: Iterable[Notice]) -> None:
    """The frameworks have no place for an answer that is usable but incomplete."""
    for warning in warnings:
        logger.warning("Backstory: %s", warning.code)
