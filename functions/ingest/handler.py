from collections.abc import Mapping
from typing import Any

from backstory.ingest.producers import consume


def handler(event: dict[str, Any], context: object) -> Mapping[str, object]:
    return consume(event)
