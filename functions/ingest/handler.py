from collections.abc import Mapping
from typing import Any

from backstory.base.invocation import entry_point
from backstory.ingest.producers import consume


@entry_point
def handler(event: dict[str, Any], context: object) -> Mapping[str, object]:
    return consume(event)
