"""Reads the times that logs carry. A time is microseconds since 1970 in UTC, and 0 means none."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

SECOND = 1_000_000
MINUTE = 60 * SECOND
DAY = 24 * 60 * MINUTE
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A time outside 1990 to 2200 is a broken clock or no time at all.
EARLIEST, LATEST = 631_152_000 * SECOND, 7_258_118_400 * SECOND
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
HEAD_CHARS = 160
MOST_BACK = 31 * DAY
"""How far a log's dates may go back, before they are taken to be in the next year."""

_MONTH = "|".join(MONTHS)
_CLOCK = re.compile(r"\d\d:\d\d:\d\d(?:[.,](\d{1,9}))?(?:Z| ?([+-])([01]\d):?([0-5]\d)\b)?")
# Each shape is a date that ends where the clock starts.
_DATES = [
    re.compile(shape + r"\Z")
    for shape in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d)[-/.](?P<day>\d\d)[T _:]",
        r"(?<![A-Za-z0-9])[IWEFD](?P<month>\d\d)(?P<day>\d\d) ",
        r"(?P<month>\d\d)/(?P<day>\d\d)/(?P<year>\d{4}|\d\d)[- ]",
        rf"(?P<day>\d\d?)[ /](?P<name>{_MONTH})[ /](?P<year>\d{{4}})[ :]",
        rf"(?P<name>{_MONTH}) +(?P<day>\d\d?),?(?: (?P<year>\d{{4}}))?(?: @)? ",
        r"\[[IWEDC] (?P<year>\d\d)(?P<month>\d\d)(?P<day>\d\d) ",
        r"(?<![\d-])(?P<month>\d\d)-(?P<day>\d\d) ",
    )
]


class Date(NamedTuple):
    start: int
    has_year: bool


def find_time(text: str, near: int) -> int:
    """Gives the first date and time in the text. A missing year is the latest that is at most a day after `near`."""
    for clock in _CLOCK.finditer(text):
        start = clock.start()
        stamp = text[max(0, start - 16) : start + 8]
        if second := _second(stamp, near // DAY + 1):
            if second > near + DAY:
                second = _second(stamp, near // DAY)
            fraction, sign, zone_hour, zone_minute = clock.groups()
            if sign:
                second -= int(sign + "1") * (int(zone_hour) * 60 + int(zone_minute)) * MINUTE
            return plausible(second + (int(fraction.ljust(9, "0")) + 500) // 1000 if fraction else second)
    return 0


def line_time(line: str, near: int) -> int:
    """Gives the stamp that a line carries near its start."""
    return find_time(line[:HEAD_CHARS], near)


def find_date(text: str) -> Date | None:
    """Says where the first date and time is, if it is a plausible one."""
    for clock in _CLOCK.finditer(text):
        start = max(0, clock.start() - 16)
        before = text[start : clock.start()]
        if day := _day_before(before, LATEST // DAY - 1):
            found = next(filter(None, (shape.search(before) for shape in _DATES)))
            return Date(start + found.start(), bool(found.groupdict().get("year"))) if plausible(day) else None
    return None


def horizon(anchor: int, received: int) -> int:
    """Gives the `near` for a line. `anchor` is a time that its log had reached there, or 0 if the log has no year."""
    if not anchor:
        return received
    ahead = anchor + 364 * DAY - MOST_BACK
    # A log is only dated after its arrival if it says so itself.
    return ahead if anchor > received + DAY else min(ahead, received)


def from_number(value: float) -> int:
    """Reads seconds, milliseconds, microseconds or nanoseconds since 1970, whichever is plausible."""
    for scale in (SECOND, 1000, 1, 0.001):
        if EARLIEST <= value * scale < LATEST:
            return round(value * scale)
    return 0


def from_value(value: object, near: int) -> int:
    if isinstance(value, str):
        return from_number(float(value)) if re.fullmatch(r"[0-9]{9,19}(\.[0-9]+)?", value) else line_time(value, near)
    return from_number(value) if isinstance(value, int | float) and abs(value) < 2**63 else 0


def plausible(time: int) -> int:
    return time if EARLIEST <= time < LATEST else 0


def to_datetime(time: int) -> datetime:
    return EPOCH + timedelta(microseconds=time)


def from_datetime(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1)


def rfc3339(time: int) -> str:
    return to_datetime(time).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=1024)
def _second(text: str, last_day: int) -> int:
    """Takes text that ends with hours, minutes and seconds. Gives 0 if no date comes before them."""
    day = _day_before(text[:-8], last_day)
    return day and day + (int(text[-8:-6]) * 3600 + int(text[-5:-3]) * 60 + int(text[-2:])) * SECOND


@lru_cache(maxsize=4096)
def _day_before(text: str, last_day: int) -> int:
    for shape in _DATES:
        if found := shape.search(text):
            parts = found.groupdict()
            month = MONTHS.index(parts["name"]) + 1 if parts.get("name") else int(parts["month"])
            if year := parts.get("year"):
                day = _day_number(int(year) + (2000 if len(year) == 2 else 0), month, int(parts["day"]))
            else:
                last_year = (EPOCH + timedelta(days=last_day)).year
                # 29 February may be eight years back.
                days = (_day_number(last_year - back, month, int(parts["day"])) for back in range(9))
                day = next((day for day in days if day and day <= last_day), 0)
            if day:
                return day * DAY
    return 0


def _day_number(year: int, month: int, day: int) -> int:
    try:
        return (date(year, month, day) - EPOCH.date()).days
    except ValueError:
        return 0
