"""The faults, all injected from outside the product. Each returns whether it was seen to strike."""

import os
import signal
import threading
import time

import psycopg

from tests.support.provider import Http, completion

PATIENCE_SECONDS = 8

NONSENSE = [
    Http(200, b"<html>Bad gateway</html>"),
    Http(200, {"data": [], "choices": []}),
    completion("I would rather talk about the weather."),
    completion('{"facts": [{"text": "cut o', finish_reason="length"),
]


def happens(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


class Faults:
    def __init__(self, stack, postgres, postgres_dir, models, ledger, random, hang_seconds):
        self.stack, self.postgres, self.postgres_dir, self.models = stack, postgres, postgres_dir, models
        self.ledger, self.random, self.hang_seconds = ledger, random, hang_seconds
        self.api, self.sqs = stack.api(), stack.sqs()
        self._asked = {}

    def kinds(self):
        return [
            *(self.kill_processor_mid_event, self.kill_api, self.restart_postgres, self.crash_postgres),
            *(self.drop_nudges, self.duplicate_nudges, self.fail_sends_after_commit),
            *(self.provider_hangs, self.provider_throttles, self.provider_answers_nonsense),
        ]

    def kill_processor_mid_event(self):
        fresh_lease = "SELECT FROM backstory.jobs WHERE lease_expires_at - interval '30 seconds' > %s"
        with psycopg.connect(self.postgres.url, autocommit=True) as conn:
            (since,) = conn.execute("SELECT now()").fetchone()
            happens(lambda: conn.execute(fresh_lease, [since]).rowcount)
            pid = self._kill("worker")
            time.sleep(0.1)
            struck = conn.execute(fresh_lease, [since]).rowcount > 0
        return happens(lambda: self._pid("worker") not in (pid, None)) and struck

    def kill_api(self):
        pid = self._kill("api")
        # A call waits on the listening socket until the new process takes it.
        return happens(lambda: self._pid("api") not in (pid, None)) and happens(lambda: self._probe() == 200)

    def restart_postgres(self):
        self.postgres.stop()
        return self._outage()

    def crash_postgres(self):
        os.kill(int((self.postgres_dir / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        self.postgres.stop()
        return self._outage()

    def drop_nudges(self):
        return self._intercept(copies=0)

    def duplicate_nudges(self):
        return self._intercept(copies=3)

    def fail_sends_after_commit(self):
        """Takes the event queue away, with all that waits in it."""
        url = self.stack.settings["queue_urls"]["EventQueue"]
        names = ["VisibilityTimeout", "RedrivePolicy"]
        attributes = self.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=names)["Attributes"]
        with (self.stack.data_dir / "backstory.log").open("rb") as log:
            log.seek(0, os.SEEK_END)
            self.sqs.delete_queue(QueueUrl=url)
            time.sleep(0.5)
            struck = happens(lambda: b"Nudge not sent" in log.read())
            self.sqs.create_queue(QueueName=url.rpartition("/")[2], Attributes=attributes)
        return struck

    def provider_hangs(self):
        return self._provider("hang", lambda: time.sleep(self.hang_seconds) or Http(504))

    def provider_throttles(self):
        return self._provider("throttle", lambda: Http(429, headers={"retry-after": "1"}))

    def provider_answers_nonsense(self):
        return self._provider("nonsense", lambda: self.random.choice(NONSENSE))

    def _pid(self, child):
        try:
            return int((self.stack.data_dir / f"{child}.pid").read_text())
        except (FileNotFoundError, ValueError):
            return None

    def _kill(self, child):
        pid = self._pid(child)
        os.kill(pid, signal.SIGKILL)
        return pid

    def _probe(self):
        return self.ledger.call(self.api, "list_namespaces")

    def _outage(self):
        answers = {self._probe() for _ in range(3)}
        if answers != {503}:
            self.ledger.problems.append(f"while the database was away, calls answered {answers}")
        time.sleep(self.random.uniform(0.2, 1))
        self.postgres.start()
        return happens(lambda: self._probe() == 200)

    def _intercept(self, copies):
        """Takes messages before the processor does, and puts this many copies back, in another order."""
        taken = []

        def take():
            for queue in ("EventQueue", "BackgroundQueue"):
                url = self.stack.settings["queue_urls"][queue]
                for message in self.sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages", []):
                    self.sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])
                    taken.append((url, message["Body"]))
            return taken

        struck = happens(take)
        for url, body in taken[::-1] * copies:
            self.sqs.send_message(QueueUrl=url, MessageBody=body)
        return struck

    def _provider(self, name, reply):
        """Spoils a model's next answer. If no call comes soon, it stays set for the next try."""
        if name not in self._asked:
            asked = self._asked[name] = threading.Event()
            self.random.choice(self.models).replies.append(lambda request: asked.set() or reply())
        return self._asked[name].wait(1) and bool(self._asked.pop(name))
