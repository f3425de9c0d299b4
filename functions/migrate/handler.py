"""CloudFormation's custom resource that brings the database up to date during a deployment."""

import json
import traceback
import urllib.request
from typing import Any

# Never changes, since CloudFormation would take a new id for a replacement.
_RESOURCE_ID = "backstory-schema"


def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    """Invoked by hand, with no ResponseURL, it migrates and only returns the outcome."""
    outcome = {"Status": "SUCCESS", "Reason": "Removing the stack leaves the database as it is"}
    if event.get("RequestType") != "Delete":
        try:
            outcome["Reason"] = f"Applied: {', '.join(_deploy()) or 'nothing new'}"
        except Exception as error:  # noqa: BLE001 (unanswered, CloudFormation would wait, and then not say why)
            # The first line only: Postgres quotes rows in the details below it.
            reason = traceback.format_exception_only(error)[0].splitlines()[0]
            outcome = {"Status": "FAILED", "Reason": reason[:1000]}
    print(json.dumps({"level": "ERROR" if outcome["Status"] == "FAILED" else "INFO", "message": outcome["Reason"]}))
    if "ResponseURL" in event:
        _answer(event, outcome)
    return outcome


def _deploy() -> list[str]:
    # Imported here, so that a layer built for the wrong architecture is reported like any other failure.
    from psycopg.conninfo import make_conninfo

    from backstory.base import settings
    from backstory.db.migrate import migrate
    from backstory.db.provision import create_database, grant_application_role

    url = make_conninfo(settings.database_url(), connect_timeout=30, **settings.database_owner_login())
    create_database(url)
    applied = migrate(url)
    if login := settings.database_login(fresh=True):
        grant_application_role(url, login["user"], login["password"])
    return applied


def _answer(event: dict[str, Any], outcome: dict[str, str]) -> None:
    ids = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = json.dumps({**outcome, **ids, "PhysicalResourceId": event.get("PhysicalResourceId", _RESOURCE_ID)})
    # The URL is signed for an empty content type.
    request = urllib.request.Request(event["ResponseURL"], body.encode(), {"Content-Type": ""}, method="PUT")
    urllib.request.urlopen(request, timeout=20).close()
