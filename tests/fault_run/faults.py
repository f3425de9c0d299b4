"""The faults, all injected from outside the product. Each returns whether it was seen to strike."""

import os
import signal
import threading
import time

import psycopg

from tests.support.provider import Http, completion

KINDS = 10
PATIENCE_SECONDS = 8
_RECOVERY_SECONDS = 120

_PENDING = """
SELECT 'a deletion' FROM backstory.deletion_jobs JOIN backstory.jobs ON task = 'erase' AND subject = deletion_key
UNION SELECT 'a merge' FROM backstory.merges
"""

NONSENSE = [
    Http(200, b"<html>Bad gateway</html>"),
    Http(200, {"data": [], "choices": []}),
    completion("I would rather talk about the weather."),
    completion('{"facts": [{"text": "cut o', finish_reason="length"),
]


def happens(condition, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


class Faults:
    def __init__(self, stack, postgres, postgres_dir, models, caller, hang_seconds):
        self.stack, self.postgres, self.postgres_dir, self.models = stack, postgres, postgres_dir, models
        self.caller, self.hang_seconds, self.sqs = caller, hang_seconds, stack.sqs()
        self.refusal_seconds = []
        # The supervisor needs every queue when it restarts the processor.
        self._whole_queues = threading.Lock()

    def lanes(self):
        """The faults of one lane come one after another, and overlap with those of the others."""
        return [
            [self.kill_processor_mid_event, self.kill_api, self.restart_postgres, self.crash_postgres],
            [self.drop_nudges, self.duplicate_nudges, self.fail_sends_after_commit],
            [self.provider_hangs, self.provider_throttles, self.provider_answers_nonsense],
        ]

    def kill_processor_mid_event(self, random):
        fresh_lease = "SELECT FROM backstory.jobs WHERE lease_expires_at - interval '30 seconds' > %s"
        with self._whole_queues, psycopg.connect(self.postgres.url, autocommit=True) as conn:
            (since,) = conn.execute("SELECT now()").fetchone()
            if not happens(lambda: conn.execute(fresh_lease, [since]).rowcount):
                return False
            pid = self._kill("worker")
            time.sleep(0.1)
            struck = conn.execute(fresh_lease, [since]).rowcount > 0
            if struck:
                self._count_pending()
            self._await_successor("worker", pid)
            return struck

    def kill_api(self, random):
        self._count_pending()
        self._await_successor("api", self._kill("api"))
        # A call waits on the listening socket until the new process takes it.
        return self._recovers()

    def restart_postgres(self, random):
        self._count_pending()
        self.postgres.stop()
        return self._outage(random)

    def crash_postgres(self, random):
        self._count_pending()
        os.kill(int((self.postgres_dir / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        self.postgres.stop()
        return self._outage(random)

    def drop_nudges(self, random):
        return self._intercept(copies=0)

    def duplicate_nudges(self, random):
        return self._intercept(copies=3)

    def fail_sends_after_commit(self, random):
        """Takes the event queue away, with all that waits in it."""
        url = self.stack.settings["queue_urls"]["EventQueue"]
        names = ["VisibilityTimeout", "RedrivePolicy"]
        attributes = self.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=names)["Attributes"]
        with self._whole_queues, (self.stack.data_dir / "backstory.log").open("rb") as log:
            log.seek(0, os.SEEK_END)
            self.sqs.delete_queue(QueueUrl=url)
            time.sleep(0.5)
            struck = happens(lambda: b"Nudge not sent" in log.read())
            self.sqs.create_queue(QueueName=url.rpartition("/")[2], Attributes=attributes)
        return struck

    def provider_hangs(self, random):
        return self._provider(random, lambda: time.sleep(self.hang_seconds) or Http(504))

    def provider_throttles(self, random):
        return self._provider(random, lambda: Http(429, headers={"retry-after": "1"}))

    def provider_answers_nonsense(self, random):
        return self._provider(random, lambda: random.choice(NONSENSE))

    def _count_pending(self):
        with psycopg.connect(self.postgres.url) as conn:
            for (work,) in conn.execute(_PENDING):
                self.caller.ledger.count(("struck while pending", work))

    def _pid(self, child):
        try:
            return int((self.stack.data_dir / f"{child}.pid").read_text())
        except (FileNotFoundError, ValueError):
            return None

    def _kill(self, child):
        pid = self._pid(child)
        os.kill(pid, signal.SIGKILL)
        return pid

    def _await_successor(self, child, pid):
        assert happens(lambda: self._pid(child) not in (pid, None), _RECOVERY_SECONDS), f"no new {child} was started"

    def _probe(self):
        """The server may close an idle connection just as it is used again, so a broken one gets a second try."""
        answer = self.caller.once("list_namespaces") or self.caller.once("list_namespaces")
        return answer and answer.status

    def _recovers(self):
        return happens(lambda: self._probe() == 200, _RECOVERY_SECONDS)

    def _outage(self, random):
        for _ in range(3):
            asked_at = time.monotonic()
            if (status := self._probe()) != 503:
                self.caller.findings.add("wrong answers", [f"while the database was away, a call answered {status}"])
            self.refusal_seconds.append(time.monotonic() - asked_at)
        time.sleep(random.uniform(0.2, 1))
        self.postgres.start()
        return self._recovers()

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

    def _provider(self, random, reply):
        """Spoils the next answer of one of the models. It does not wait for a hang to end."""
        asked, model = threading.Event(), random.choice(self.models)

        def spoil(request):
            asked.set()
            return reply()

        model.replies.append(spoil)
        asked.wait(2)
        try:
            model.replies.remove(spoil)
        except ValueError:
            return True
        return False
