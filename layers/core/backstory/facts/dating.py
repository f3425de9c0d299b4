"""From the date that a model gave, which may be only a year or a month, to a fact's times."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from backstory.memories.models import DatePrecision

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?!\d)")
_LIFE_OF_AN_UNDATED_PLAN = timedelta(days=365)
_YEARS = range(2, 9998)


class Dates(NamedTuple):
    valid_from: datetime
    precision: DatePrecision | None = None
    lapses_at: datetime | None = None


def dates_of(given: str, said_at: datetime, *, is_plan: bool) -> Dates:
    """A fact's dates. It never starts after it was told, and a plan starts then. `said_at` is in the sender's zone."""
    first, last, precision = _period(given) or (None, None, None)
    if is_plan and last and last >= said_at.date():
        return Dates(said_at, lapses_at=datetime.combine(last + timedelta(days=1), time(), said_at.tzinfo))
    if is_plan and said_at.year in _YEARS:
        return Dates(said_at, lapses_at=said_at + _LIFE_OF_AN_UNDATED_PLAN)
    if first and first < said_at.date():
        return Dates(datetime.combine(first, time(), UTC), precision)
    return Dates(said_at)


def _period(given: str) -> tuple[date, date, DatePrecision | None] | None:
    if not (found := _DATE.match(given)) or int(found[1]) not in _YEARS:
        return None
    year, month, day = (int(number or 0) for number in found.groups())
    try:
        first = date(year, month or 1, day or 1)
    except ValueError:
        return None
    if day:
        return first, first, None
    if month:
        return first, first.replace(day=calendar.monthrange(year, month)[1]), "month"
    return first, date(year, 12, 31), "year"
