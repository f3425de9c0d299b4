"""This function is packaged with all of its siblings, and describes those that are operations."""

import runpy
from functools import cache
from pathlib import Path
from typing import Any

from backstory.base.invocation import entry_point
from backstory.web.openapi import document
from backstory.web.responses import json_response


@cache
def _document() -> dict[str, Any]:
    sources = Path(__file__).parents[1].glob("*/handler.py")
    # Only operations are loaded. The other functions may need layers that this one does not carry.
    operations = [path for path in sources if "\n@operation(" in path.read_text(encoding="utf-8")]
    return document(runpy.run_path(str(path))["handler"] for path in operations)


@entry_point
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    return json_response(200, _document(), event["requestContext"]["requestId"])
