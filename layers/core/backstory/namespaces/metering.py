"""Counts a namespace's calls to hosted models, and stops them for the day once it has used its tokens."""

from dataclasses import dataclass

import psycopg

from backstory.base.observability import log_failure
from backstory.db.connection import Connection, connection
from backstory.db.writer import writer
from backstory.providers.billing import Bill, Purpose

_TODAY = "(now() AT TIME ZONE 'UTC')::date"
AT_THEIR_LIMIT = f"SELECT key FROM backstory.namespaces WHERE limit_reached_on = {_TODAY}"

_THIS = "(key = %(key)s OR name = %(name)s)"
_COUNT = f"""
INSERT INTO backstory.usage AS u (namespace_key, day, model, purpose, calls, input_tokens, output_tokens)
SELECT key, {_TODAY}, %(model)s, %(purpose)s, %(calls)s, %(input_tokens)s, %(output_tokens)s
FROM backstory.namespaces WHERE {_THIS} FOR KEY SHARE
ON CONFLICT (namespace_key, day, model, purpose) DO UPDATE
SET calls = u.calls + excluded.calls, input_tokens = u.input_tokens + excluded.input_tokens,
    output_tokens = u.output_tokens + excluded.output_tokens
"""

_REACHED_ON = f"""
(SELECT day FROM backstory.usage WHERE namespace_key = n.key AND day = {_TODAY} GROUP BY day
 HAVING sum(input_tokens + output_tokens) >= (backstory.comparable(n.config) #>> '{{limits,tokens_per_day}}')::numeric)
"""
_APPLY_LIMIT = f"""
UPDATE backstory.namespaces n SET limit_reached_on = {_REACHED_ON}
WHERE {_THIS} AND limit_reached_on IS DISTINCT FROM {_REACHED_ON}
"""


@dataclass(frozen=True)
class NamespaceMeter:
    """Names its namespace by key in a job, and by name in a request. Nothing is read until a hosted model is called."""

    key: int | None = None
    name: str | None = None

    def is_at_limit(self) -> bool:
        return connection().execute(f"{AT_THEIR_LIMIT} AND {_THIS}", vars(self)).rowcount > 0

    def record(self, model_name: str, purpose: Purpose, bill: Bill) -> None:
        try:
            with writer() as conn:
                conn.execute(_COUNT, vars(self) | vars(bill) | {"model": model_name, "purpose": purpose})
                self.apply_limit(conn)
        except psycopg.OperationalError as error:
            # Do not fail the call: the model's answer has been paid for, and a retry would cost as much again.
            log_failure("Usage not counted", error, model=model_name, purpose=purpose, **vars(bill))

    def apply_limit(self, conn: Connection) -> None:
        """Record whether today's limit is reached. Call this after a change to the day's usage or to the limit."""
        conn.execute(_APPLY_LIMIT, vars(self))
