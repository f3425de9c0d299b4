"""Pings every function of the stack. One in a VPC that is idle for 14 days goes inactive, and its next call fails."""

import json
from typing import Any

from backstory.base import aws, settings
from backstory.base.observability import LoggedError, log_failure
from backstory.base.pings import PING, answers_pings


@answers_pings
def handler(event: dict[str, Any], context: object) -> None:
    pages = aws.client("cloudformation").get_paginator("list_stack_resources").paginate(StackName=settings.stack_id())
    names = pages.search("StackResourceSummaries[?ResourceType == 'AWS::Lambda::Function'].PhysicalResourceId")
    failures = 0
    for name in names:
        try:
            aws.client("lambda").invoke(FunctionName=name, InvocationType="Event", Payload=json.dumps(PING))
        except aws.errors() as error:
            log_failure("Ping not sent", error, function=name)
            failures += 1
    if failures:
        raise LoggedError("Pings not sent")
