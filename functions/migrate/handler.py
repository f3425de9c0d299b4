"""CloudFormation's custom resource that brings the database up to date during a deployment."""

import hashlib
import http.client
import json
import platform
import time
import traceback
import urllib.request
from typing import Any
from urllib.parse import urlsplit

from backstory.base.pings import answers_pings

_RESOURCE_ID = "backstory-schema"
_ANSWER_ATTEMPTS = 5


class DeploymentError(Exception):
    pass


@answers_pings
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    """Invoked by hand, with no ResponseURL, it migrates and only returns the outcome."""
    resource_id = event.get("PhysicalResourceId", _RESOURCE_ID)
    outcome = {"Status": "SUCCESS", "Reason": "Removing the stack leaves the database as it is"}
    if event.get("RequestType") != "Delete":
        try:
            cluster = _same_cluster(event)
            outcome["Reason"] = f"Applied: {', '.join(_deploy()) or 'nothing new'}"
            resource_id = f"{_RESOURCE_ID}@{cluster}"
        except Exception as error:  # noqa: BLE001 (unanswered, CloudFormation would wait, and then not say why)
            # Only the first line is reported, since Postgres quotes rows in the details below it.
            reason = traceback.format_exception_only(error)[0].splitlines()[0]
            outcome = {"Status": "FAILED", "Reason": reason[:1000]}
    print(json.dumps({"level": "ERROR" if outcome["Status"] == "FAILED" else "INFO", "message": outcome["Reason"]}))
    if "ResponseURL" in event:
        _answer(event, outcome | {"PhysicalResourceId": resource_id, "Data": {"Digest": _digest(event)}})
    return outcome


def _same_cluster(event: dict[str, Any]) -> str:
    """The cluster's host. Raises if the deployment would move the stack to another cluster.

    The resource's id remembers the right host. The old properties cannot, since a rollback swaps them with the new.
    They serve only for a stack from before the id held a host, whose rollback runs the code of that time.
    """
    wanted = _host(event.get("ResourceProperties", {}))
    kept = event.get("PhysicalResourceId", "").partition("@")[2] or _host(event.get("OldResourceProperties", {}))
    if kept and kept != wanted:
        raise DeploymentError(
            f"This deployment would replace the database {kept}, so it is rolled back. "
            "Deploy with the DatabaseSnapshot, Profile and VpcId that the stack was created with"
        )
    return wanted


def _digest(event: dict[str, Any]) -> str:
    """The template publishes new versions of some functions whenever this changes."""
    return hashlib.sha256(json.dumps(event.get("ResourceProperties"), sort_keys=True).encode()).hexdigest()


def _host(properties: dict[str, str]) -> str:
    return urlsplit(properties.get("Cluster", "")).hostname or ""


def _deploy() -> list[str]:
    # Imported here, so that a layer built for the wrong architecture is reported like any other failure.
    try:
        from backstory.db.deployment import deploy
    except ImportError as error:
        architecture = platform.machine().replace("aarch64", "arm64")
        raise DeploymentError(
            f"The layers do not load on this stack. Build them with: ARCHITECTURE={architecture} sam build ({error})"
        ) from error
    return deploy()


def _answer(event: dict[str, Any], outcome: dict[str, Any]) -> None:
    ids = {name: event[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    # The URL is signed for an empty content type.
    request = urllib.request.Request(
        event["ResponseURL"], json.dumps(outcome | ids).encode(), {"Content-Type": ""}, method="PUT"
    )
    for attempt in range(1, _ANSWER_ATTEMPTS + 1):
        try:
            urllib.request.urlopen(request, timeout=10).close()
            return
        except (OSError, http.client.HTTPException):
            if attempt == _ANSWER_ATTEMPTS:
                raise
            time.sleep(attempt - 1)
