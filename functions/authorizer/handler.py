from typing import Any

from backstory.access.authentication import authorize
from backstory.base.invocation import entry_point


@entry_point
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return authorize(event)
