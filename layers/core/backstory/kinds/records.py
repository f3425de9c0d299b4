"""What the records of an export share. docs/export.md describes the format."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from backstory.base.fields import Identifier, Request, Time
from backstory.turns.shape import Turn, check_turn

MAX_RECORDS = 1000
_CLOCK_SKEW = timedelta(minutes=5)


def _not_in_future(moment: datetime) -> datetime:
    # Retention and the barriers of later erasures both go by this time.
    if moment > datetime.now(UTC) + _CLOCK_SKEW:
        raise ValueError("must not be in the future")
    return moment


PastTime = Annotated[Time, AfterValidator(_not_in_future)]
# Counts are limited to half of what the column holds, so that a restored session can still grow.
Count = Annotated[int, Field(ge=0, le=2**30)]
StoredTurn = Annotated[Turn, AfterValidator(check_turn)]


class Record(Request):
    """Each subclass has a field `type`, with one value of its own."""

    version: Literal[1] = Field(description="Of the record format.")
    actor_id: Identifier
