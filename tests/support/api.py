"""Calls operations as a user would, in one namespace: in this process, or over HTTP."""

import json
import time
import uuid

import httpx2

from backstory.db.connection import connection
from backstory_local import gateway, poller, runtime
from backstory_local.template import load_template

WITHOUT_NAMESPACE = {"init", "list_namespaces", "update_namespace", "delete_namespace", "revoke_key", "whoami"}
SETTLED = {"READY", "SKIPPED", "FAILED"}


def user(content, **fields):
    return {"role": "user", "content": content, **fields}


def assistant(content, **fields):
    return {"role": "assistant", "content": content, **fields}


def unique(prefix):
    return f"{prefix}-{uuid.uuid4().hex[:12]}"


class Api:
    """`api.search(actor_id="u", query="tea")` returns the body of a success, and fails the test otherwise."""

    def __init__(self, post, key, namespace=None):
        self.post, self.key, self.namespace = post, key, namespace

    def __getattr__(self, operation):
        if operation.startswith("_"):
            raise AttributeError(operation)

        def call(**body):
            response = self.call(operation, **body)
            assert response.status in (200, 202), (operation, response.status, response.body[:500])
            return response.json()

        return call

    def call(self, operation, /, **body):
        if operation not in WITHOUT_NAMESPACE:
            body.setdefault("namespace", self.namespace)
        return self.send(operation, json.dumps(body).encode())

    def send(self, operation, raw):
        headers = {"authorization": f"Bearer {self.key}", "content-type": "application/json"}
        return self.post(f"/v1/{operation}", headers, raw)

    def refused(self, expected_status, operation, /, **body):
        """The error message of a call that must be refused with this status."""
        response = self.call(operation, **body)
        assert response.status == expected_status, (response.status, response.body[:500])
        return response.json()["error"]["message"]

    def new_namespace(self, **config):
        name = unique("ns")
        self.init(name=name, config=config)
        return type(self)(self.post, self.key, name)

    def with_key(self, role, **fields):
        return type(self)(self.post, self.create_key(role=role, **fields)["key"], self.namespace)

    def event(self, added):
        (event,) = self.status(id=added["event_id"])["events"]
        return event

    def remember(self, actor_id, *turns, **fields):
        """Add turns (a string is a user's) and let them be processed."""
        turns = [user(turn) if isinstance(turn, str) else turn for turn in turns]
        added = self.add(actor_id=actor_id, turns=turns, **fields)
        self.settle(added)
        return added

    def settle(self, added):
        process()


class LiveApi(Api):
    def settle(self, added):
        wait_until(lambda: self.event(added)["status"] in SETTLED)


def post_in_process(path, headers, raw):
    return gateway.call_api("POST", path, headers, raw)


def post_over_http(url, seconds=35):
    client = httpx2.Client(base_url=url, timeout=seconds, trust_env=False)

    def post(path, headers, raw):
        response = client.post(path, headers=headers, content=raw)
        return gateway.Response(response.status_code, dict(response.headers), response.content)

    return post


def process(*queues):
    """Deliver to the in-process handlers until these queues, or all of them, have nothing visible."""
    consumers = load_template().consumers
    while sum(poller.poll_once(consumers[queue]) for queue in queues or consumers):
        pass


def sweep():
    runtime.invoke(load_template().functions["sweeper"], {})


def skip_waits():
    """As if every backoff and lease had run out: sweep, and process what that finds."""
    connection().execute(
        """UPDATE backstory.jobs SET due_at = now(), lease_expires_at = lease_expires_at - interval '1 hour';
           UPDATE backstory.breakers SET open_until = now() WHERE open_until IS NOT NULL;
           UPDATE backstory.indexes SET retired_at = now() - interval '1 hour' WHERE retired_at IS NOT NULL;
           UPDATE backstory.deletion_jobs SET touched_at = now() - interval '1 hour'"""
    )
    sweep()
    process()


def wait_until(condition, seconds=90, pause=0.05):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return result
