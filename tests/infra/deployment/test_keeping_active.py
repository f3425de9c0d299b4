import pytest

from backstory.base.observability import LoggedError
from backstory.base.pings import PING
from backstory_local.template import load_template
from tests.infra.deployment.scripted_aws import refusal, stack_resources

FUNCTION = "AWS::Lambda::Function"


def test_every_function_is_pinged_even_if_one_fails(deployment, services):
    services.replies += [
        stack_resources({"revoke": FUNCTION, "queue": "AWS::SQS::Queue"}, next_token="more"),
        refusal(404, "ResourceNotFoundException"),
        stack_resources({"delete": FUNCTION}),
    ]
    with pytest.raises(LoggedError):
        deployment.run("keep_active", {})
    pings = [request for request in services.requests if request.path.endswith("/invocations")]
    assert [(ping.path.split("/")[-2], ping.body) for ping in pings] == [("revoke", PING), ("delete", PING)]


def test_a_ping_touches_neither_the_database_nor_aws(deployment, front):
    for name in load_template().functions:
        assert deployment.run(name, PING) is None, name
    assert (front.attempts, deployment.calls) == (0, set())
