"""The event that keeps an unused function active. This module imports no library, so a broken build can load it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

Handler = Callable[[dict[str, Any], object], Any]

PING = {"backstory": "ping"}


def answers_pings(handler: Handler) -> Handler:
    @wraps(handler)
    def answer(event: dict[str, Any], context: object) -> Any:
        return None if event == PING else handler(event, context)

    return answer
