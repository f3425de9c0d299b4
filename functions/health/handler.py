from typing import Any

import psycopg

from backstory.base.invocation import entry_point
from backstory.db.connection import connection
from backstory.web.responses import error_response, json_response


@entry_point
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    request_id = event["requestContext"]["requestId"]
    try:
        connection().execute("SELECT FROM backstory.namespaces LIMIT 1")
    except psycopg.OperationalError as error:
        return error_response(error, request_id)
    return json_response(200, {"status": "ok"}, request_id)
