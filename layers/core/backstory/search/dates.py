"""The stretches of time that a query names, such as `2023-05-08`, "in March" or "last week"."""

import re
from datetime import UTC, datetime, timedelta

Period = tuple[datetime, datetime]

# What happened is often told in the days after.
TOLD_WITHIN = timedelta(days=7)

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "one": 1, "two": 2, "a couple of": 2, "three": 3, "a few": 3, "four": 4, "five": 5, "six": 6}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_DAY = timedelta(days=1)
# A month without a year may be that month of any recent year.
_YEARS_BACK = 10

_DAWN, _DUSK = datetime(1, 12, 31, tzinfo=UTC), datetime(9999, 1, 2, tzinfo=UTC)
_BOUND = re.compile(
    rf"\b(?:(?P<span>day|weekend|week|month|year|{'|'.join(_WEEKDAYS)})s? )?"
    r"(?P<word>before|until|since|after) (?:the )?$",
    re.IGNORECASE | re.ASCII,
)

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NUMERIC_DATE = re.compile(rf"(?<![\w-]){_YEAR}(?:-(?P<month>\d\d)(?:-(?P<day>\d\d))?)?(?![0-9a-zA-Z-])")
_ORDINAL = r"(?:st|nd|rd|th)?\b"
_MONTH_DATE = re.compile(
    rf"(?P<lead>\b(?:in|on|of|during|since|before|after|until|last|this|early|late|mid)[ -])?"
    rf"(?:\b(?P<before>\d\d?){_ORDINAL} (?:of )?)?"
    rf"\b(?P<month>{'|'.join(_MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"
    rf"(?: (?P<after>\d\d?){_ORDINAL})?(?:,? ?{_YEAR}\b)?",
    re.IGNORECASE | re.ASCII,
)
_RELATIVE = re.compile(
    r"\b(?:(?P<yesterday>yesterday|last night)|(?P<today>earlier today|this morning)"
    rf"|(?:last|past) (?P<last>weekend|week|month|year|{'|'.join(_WEEKDAYS)})(?! of\b)"
    r"|this (?P<this>week|month|year)"
    rf"|(?P<count>\d\d?|{'|'.join(_COUNTS)}) (?P<unit>day|week|month|year)s? ago)\b",
    re.IGNORECASE | re.ASCII,
)


def find(query: str, now: datetime, language: str) -> tuple[list[Period], str]:
    """The periods, and the query without a phrase like "last week", which means another week in every turn."""
    # Counting from the calendar's first or last years would leave it.
    if language == "english" and 200 < now.year < 9998:
        named = [
            _opened(_named_month(match, now), query[: _date_start(match)], now) for match in _MONTH_DATE.finditer(query)
        ]
        if periods := [period for found in named for period in found]:
            return periods[: 2 * _YEARS_BACK], query
        if match := _RELATIVE.search(query):
            return _opened([_relative(match, now)], query[: match.start()], now), query[: match.start()] + query[
                match.end() :
            ]
    if match := _NUMERIC_DATE.search(query):
        periods = _calendar(int(match["year"]), int(match["month"] or 0), int(match["day"] or 0))
        return _opened(periods, query[: match.start()], now), query
    return [], query


def _date_start(match: re.Match[str]) -> int:
    return match.end("lead") if match["lead"] else match.start()


def _opened(periods: list[Period], text_before: str, now: datetime) -> list[Period]:
    """After a word such as "since" or "before", a date is only one end of a period."""
    bound = _BOUND.search(text_before[-40:])
    if not (bound and periods):
        return periods
    start, stop = next((period for period in periods if period[0] <= now), periods[0])
    if bound["span"]:
        # "The week before 3 June" is close to that day, and not all of history.
        reach = _DAY * _UNIT_DAYS.get(bound["span"].lower(), 7)
        return [(start - reach, stop)] if bound["word"].lower() == "before" else [(start, stop + reach)]
    ends = {"before": (_DAWN, start), "until": (_DAWN, stop), "since": (start, _DUSK), "after": (stop, _DUSK)}
    return [ends[bound["word"].lower()]]


def _named_month(match: re.Match[str], now: datetime) -> list[Period]:
    day = int(match["before"] or match["after"] or 0)
    # Alone, "may", "March" or "April" can as well be a verb or a person.
    if not (day or match["year"] or match["lead"]) or (match["month"] == "may" and not match["year"] and not day):
        return []
    month = next(number for number, name in enumerate(_MONTHS, 1) if name.startswith(match["month"].lower()))
    years = [int(match["year"])] if match["year"] else range(now.year, now.year - _YEARS_BACK, -1)
    return [period for year in years for period in _calendar(year, month, day)]


def _calendar(year: int, month: int = 0, day: int = 0) -> list[Period]:
    """A year, month or day; nothing for one that does not exist."""
    try:
        start = datetime(year, month or 1, day or 1, tzinfo=UTC)
    except ValueError:
        return []
    if day:
        return [(start, start + _DAY)]
    return [(start, (start + _DAY * (31 if month else 366)).replace(day=1))]


def _relative(match: re.Match[str], now: datetime) -> Period:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    monday = today - _DAY * today.weekday()
    starts = {"week": monday, "month": today.replace(day=1), "year": today.replace(month=1, day=1)}
    if match["yesterday"]:
        return today - _DAY, today
    if match["today"] or match["this"]:
        return starts[match["this"].lower()] if match["this"] else today, today + _DAY
    if match["unit"]:
        unit, count = _DAY * _UNIT_DAYS[match["unit"].lower()], match["count"].lower()
        middle = now - unit * (_COUNTS.get(count) or int(count))
        return middle - unit * 0.75, middle + unit * 0.75
    last = match["last"].lower()
    if last == "weekend":
        return monday - 2 * _DAY, monday
    if last in _WEEKDAYS:
        start = today - _DAY * ((today.weekday() - _WEEKDAYS.index(last) - 1) % 7 + 1)
        return start, start + _DAY
    eve = starts[last] - _DAY
    return {"week": monday - 7 * _DAY, "month": eve.replace(day=1), "year": eve.replace(month=1, day=1)}[last], starts[
        last
    ]
