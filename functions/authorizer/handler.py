from typing import Any

from backstory.access.authentication import authorize, load_jwt_libraries
from backstory.base.invocation import entry_point
from backstory.base.preloading import preload


@entry_point
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return authorize(event)


preload(__name__, load_jwt_libraries)
