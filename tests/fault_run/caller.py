"""Repeats each call until it is acknowledged, so that no outcome stays unknown, and checks every answer."""

import time
from random import Random

import httpx2

_GIVE_UP_SECONDS = 240


class Caller:
    def __init__(self, api, ledger, findings, share_lost=0):
        """A kill seldom falls between a commit and its answer, so `share_lost` of the answers are thrown away."""
        self.api, self.ledger, self.findings = api, ledger, findings
        self.share_lost, self.random = share_lost, Random(0)
        self.longest_wait = 0

    def once(self, operation, owners=(), **body):
        """The answer, or None if the connection broke. `owners` are the actors whose words it may hold."""
        asked_at = time.monotonic()
        try:
            answer = self.api.call(operation, **body)
        except httpx2.TransportError as error:
            self.ledger.count(("answers", "broken connection"))
            if isinstance(error, httpx2.TimeoutException):
                # It could still run after its repeat, and the ledger could then be wrong.
                self.findings.add("wrong answers", [f"{operation} did not answer"])
            return None
        self.ledger.count(("answers", "replayed" if b'"replayed":true' in answer.body else str(answer.status)))
        self.findings.check_answer(operation, answer.body.decode(), self.ledger.words, owners, asked_at)
        if answer.status not in (200, 202) and not (answer.status == 503 and "retry-after" in answer.headers):
            self.findings.add("wrong answers", [f"{operation} answered {answer.status}: {answer.body[:200]}"])
        return answer

    def call(self, operation, owners=(), **body):
        if self.random.random() < self.share_lost:
            self.once(operation, owners, **body)
            self.ledger.count("answers thrown away")
        asked_at = time.monotonic()
        while (answer := self.once(operation, owners, **body)) is None or answer.status >= 500:
            assert time.monotonic() - asked_at < _GIVE_UP_SECONDS, f"{operation} is never acknowledged"
            self.ledger.count(("repeats", operation))
            time.sleep(0.3)
        self.longest_wait = max(self.longest_wait, time.monotonic() - asked_at)
        assert answer.status in (200, 202), (operation, answer.status, answer.body[:500])
        return answer.json()

    def about(self, actor, operation, others=(), **body):
        return self.call(operation, [actor, *others], **actor.scope | body)

    def everything(self, actor, operation, field, others=(), **body):
        items, cursor = [], None
        while True:
            page = self.about(actor, operation, others, cursor=cursor, **{"limit": 1000} | body)
            items += page[field]
            if (cursor := page["next_cursor"]) is None:
                return items

    def history(self, actor, session_id, others=()):
        """Without placeholders: whether a queued turn leaves one depends on when it arrived."""
        items = self.everything(actor, "get_messages", "messages", others, session_id=session_id)
        return [item["message"]["content"] for item in items if not item["erased"]]
