"""The OpenAPI document is complete, and no request that can be made from it gets a 500."""

import json

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from schemathesis import GenerationMode

from backstory_local import gateway
from backstory_local.template import load_template
from tests.support.api import assistant, process

OPERATION_PATHS = [route.path for route in load_template().routes if route.path.startswith("/v1/")]


@pytest.fixture(scope="module")
def document(admin):
    return gateway.call_api("GET", "/openapi.json").json()


@pytest.fixture(scope="module")
def schema(document):
    return schemathesis.openapi.from_dict(document)


def test_the_document_is_valid_and_covers_every_route(document, schema):
    schema.validate()
    assert set(document["paths"]) == {*OPERATION_PATHS, "/health"}


@pytest.mark.parametrize("path", OPERATION_PATHS)
def test_generated_requests_get_documented_answers(path, schema, api):
    api.remember("u", "I keep bees.", assistant("How many hives?"), session_id="s", metadata={"n": 1})
    operation = schema[path]["POST"]
    cases = operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

    @given(cases)
    @settings(max_examples=20, phases=[Phase.generate])
    def check(case):
        bodies = [case.body]
        if isinstance(case.body, dict):
            # Generated names match nothing, so the same request also goes to data that exists.
            real = {"namespace": api.namespace, "actor_id": "u", "session_id": "s"}
            bodies.append(case.body | {name: value for name, value in real.items() if name in case.body})
        for body in bodies:
            raw = body if isinstance(body, bytes) else json.dumps(body, default=str).encode()
            answer = api.send(path.removeprefix("/v1/"), raw)
            assert answer.status < 500, (raw, answer.body)
            if answer.body == gateway.TOO_LARGE.body:
                # The gateway refuses such a body in its own words, before any function sees it.
                continue
            headers = {name: [value] for name, value in answer.headers.items()}
            operation.validate_response(
                schemathesis.Response(answer.status, headers, answer.body, None, 0, False), case=case
            )

    check()
    process()
