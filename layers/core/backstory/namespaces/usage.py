"""Reporting what a namespace has spent on hosted models."""

from datetime import date
from typing import Self

from pydantic import BaseModel, Field, model_validator

from backstory.base.fields import NamespaceRequest, Time
from backstory.base.scope import NamespaceScope
from backstory.db.connection import connection
from backstory.namespaces import store as namespaces
from backstory.providers.billing import Purpose


class UsageRequest(NamespaceRequest):
    since: Time | None = Field(None, description="The first day, such as `2026-03-01`. A time stands for its UTC day.")
    until: Time | None = Field(None, description="The last day, which is included.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.since and self.until and self.since.date() > self.until.date():
            raise ValueError("since must not be later than until")
        return self


class DailyUsage(BaseModel):
    day: date = Field(description="In UTC.")
    model: str
    purpose: Purpose
    calls: int
    input_tokens: int
    output_tokens: int


class UsageResponse(BaseModel):
    usage: list[DailyUsage] = Field(description="Oldest day first.")


_READ = """
SELECT day, model, purpose, calls, input_tokens, output_tokens FROM backstory.usage
WHERE namespace_key = %s AND day BETWEEN %s AND %s
ORDER BY day, model, purpose
"""


def report(scope: NamespaceScope, request: UsageRequest) -> UsageResponse:
    conn = connection()
    first, last = (
        request.since.date() if request.since else date.min,
        request.until.date() if request.until else date.max,
    )
    rows = conn.execute(_READ, [namespaces.reach(conn, scope).key, first, last])
    return UsageResponse(usage=[DailyUsage(**row) for row in rows])
