"""The wrapper around every function's handler."""

from functools import wraps
from typing import Any

from backstory.base import timing, xray
from backstory.base.pings import Handler, answers_pings


def entry_point(handler: Handler) -> Handler:
    """Answers pings, times the handler's waits, and adds them to its trace and its HTTP response."""

    @answers_pings
    @wraps(handler)
    def run(event: dict[str, Any], context: object) -> Any:
        with timing.recording() as timings:
            try:
                result = handler(event, context)
            finally:
                xray.send(timings)
        if isinstance(result, dict) and "statusCode" in result:
            result["headers"] = result.get("headers", {}) | {"server-timing": timings.header()}
        return result

    return run
