"""The intervals of a manual count: from what people write to seconds on the records' clock."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import pairwise
from typing import NamedTuple

from dateutil.parser import isoparse, parse

from edgecount.apps.reports.intervals import DAY, DAY_ZERO, QUARTER, local_time
from edgecount.data import Row
from edgecount_runtime import EdgecountError

Span = tuple[float, float]

_TIME = r"\d{1,2}[:.h]\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?|\d{4}"
_OF_DAY = re.compile(r"(\d{1,2}?)[:.h]?(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])\.?m\.?)?", re.I)
_FARTHEST = 1e10  # seconds from the records; a year that is centuries away is a slip
_RANGE = re.compile(rf"((?:.* )?(?:{_TIME})) ?(?:[-–—]|to) ?({_TIME})", re.I)
_WITH_OFFSET = re.compile(r"\d{4}-\d\d-\d\d.\d\d:\d\d:[\d.]+-\d\d:?\d\d")  # which is no range
_HOURS_FIRST = (3600, 60, 1)
_SECONDS = re.compile(r"(?!0\d)\d{1,9}(?:[.,]\d+)?")
_FORM = "write it like 07:15 or 2026-03-02 07:15"


class When(NamedTuple):
    """As a row has it. Any part may be empty."""

    row: Row
    date: str
    start: str
    end: str


def looks_like_time(text: str) -> bool:
    return bool(re.search(r"\d:\d\d", text) or re.fullmatch(_TIME, text, re.I))


class ManualClock:
    """Reads times by the records' clock, which also settles what a file leaves open.

    Args:
        span: The first and last time of the records.
        own_time: Whether those are a recording's own seconds.
    """

    def __init__(self, span: Span, own_time: bool, zone: tzinfo | None) -> None:
        self._span, self._own_time, self._zone = span, own_time, zone
        self._units: Sequence[int] = _HOURS_FIRST

    def intervals(self, whens: Sequence[When]) -> dict[tuple[str, ...], Span]:
        """By their texts. With no end, each is as long as the least step between two starts."""
        distinct = {when[1:]: when for when in reversed(whens)}
        if self._own_time:
            self._units = self._clock_units([when for when in whens if ":" in when.start])
        choices = {key: self._ends(when) for key, when in distinct.items()}
        stated = sorted({min(a or b or [0], key=self._distance) for a, b in choices.values()})
        step = min((b - a for a, b in pairwise(stated)), default=QUARTER)
        spans = {key: self._choose(distinct[key], *choices[key], step) for key in distinct}
        starts = {start for start, _ in spans.values()}
        return {
            key: span if self._own_time or span[1] in starts else _rounded_up(span, step)
            for key, span in spans.items()
        }

    def _distance(self, time: float) -> float:
        return max(self._span[0] - time, time - self._span[1], 0)

    def _ends(self, when: When) -> tuple[list[float], list[float]]:
        """The moments that its start could be, and those that its end could."""
        start, end = when.start, when.end
        if not end and (found := _RANGE.fullmatch(start)) and not _WITH_OFFSET.fullmatch(start):
            start, end = found.groups()
        starts, ends = (self._moments(when, text) if text else [] for text in (start, end))
        return starts, ends

    def _choose(self, when: When, starts: list[float], ends: list[float], step: float) -> Span:
        if not (starts or ends):
            return self._span
        spans = [(start, _end(start, ends, step)) for start in starts]
        spans = spans or [(end - step, end) for end in ends]
        first, last = self._span
        shares = {(a, b): (min(b, last) - max(a, first)) / (b - a) for a, b in spans if b > a}
        if not shares:
            raise when.row.line.error("it does not end after it starts; mend its times")
        if sum(share > 0.5 for share in shares.values()) > 1:
            text = f"{when.date} {when.start or when.end}".strip()
            raise when.row.line.error(
                f"'{text}' could be several times in the records; write it like 2026-03-02 07:15, "
                "with its offset if the clock shows it twice"
            )
        return max(shares, key=shares.__getitem__)

    def _moments(self, when: When, text: str) -> list[float]:
        with suppress(ValueError, ArithmeticError):
            if self._own_time:
                return [self._elapsed(when, text)]
            readings = self._readings(when.date, text)
            zoned = (each if each.tzinfo else each.replace(tzinfo=self._zone) for each in readings)
            moments = {each.replace(fold=n).timestamp() for each in zoned for n in (0, 1)}
            if near := [each for each in moments if self._distance(each) < _FARTHEST]:
                return sorted(near)
        raise when.row.line.error(f"'{f'{when.date} {text}'.strip():.60}' is not a time; {_FORM}")

    def _clock_units(self, whens: Sequence[When]) -> Sequence[int]:
        """0:15 is hours and minutes, unless the recording is too short for that."""
        starts = [
            (_parts(when, re.split(r" ?(?:[-–—]|to) ?", when.start)[0]), when) for when in whens
        ]
        if not starts:
            return _HOURS_FIRST
        first, when = min(starts)
        if any(first):  # it is a time of day
            raise _no_clock(when, when.start)
        last = max(parts for parts, _ in starts)
        fits = len(last) == 3 or 3600 * last[0] + 60 * last[1] < self._span[1]
        return _HOURS_FIRST if fits else _HOURS_FIRST[1:]

    def _elapsed(self, when: When, text: str) -> float:
        if _SECONDS.fullmatch(text):
            return float(text.replace(",", "."))
        return sum(part * unit for part, unit in zip(_parts(when, text), self._units, strict=False))

    def _readings(self, day: str, text: str) -> list[datetime]:
        if (time := _time_of_day(text)) is None:
            return _dates(text)
        if day:
            days = [each.date() for each in _dates(day)]
        else:
            first, last = (local_time(at, self._zone).date() for at in self._span)
            days = [first + timedelta(n) for n in range(min((last - first).days, 400) + 2)]
        return [datetime.combine(each, datetime.min.time()) + time for each in days]


def _parts(when: When, text: str) -> list[float]:
    if not re.fullmatch(r"\d{1,4}:\d\d(:\d\d(\.\d+)?)?", text):
        raise _no_clock(when, text)
    return [float(part) for part in text.split(":")]


def _no_clock(when: When, text: str) -> EdgecountError:
    return when.row.line.error(
        f"the recording has no clock, so '{text:.40}' cannot be placed in it; give seconds from "
        "its start, or count it again with edgecount watch --start TIME"
    )


def _end(start: float, ends: Sequence[float], step: float) -> float:
    """People write 00:00 for the end of a day."""
    if not ends:
        return start + step
    later = [end for end in ends if end > start] or [e + DAY for e in ends if start - e > DAY / 2]
    return min(later, default=start)


def _rounded_up(span: Span, step: float) -> Span:
    """People write 07:14 for an interval that ends at 07:15."""
    start, end = span
    return (start, start + step) if step >= 300 and start + step - end in (1, 60) else span


def _time_of_day(text: str) -> timedelta | None:
    if re.fullmatch(r"0[.,]\d{3,}", text):  # a spreadsheet's share of a day
        return timedelta(seconds=round(float(text.replace(",", ".")) * DAY))
    if not (found := _OF_DAY.fullmatch(text)):
        return None
    hours, minutes = int(found[1]), int(found[2])
    if hours > 24 or minutes > 59:
        raise ValueError(text)
    if found[4]:
        hours = hours % 12 + 12 * (found[4].lower() == "p")
    return timedelta(hours=hours, minutes=minutes, seconds=float(found[3] or 0))


def _dates(text: str) -> list[datetime]:
    """Both readings of 02/03/2026."""
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # a spreadsheet's days
        return [DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))]
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return [datetime.fromtimestamp(int(text[:10]), timezone.utc)]
    if not re.search(r"\d\D+\d|\d{8}", text):
        raise ValueError(text)
    with suppress(ValueError):
        return [isoparse(text)]
    orders = (False,) if re.match(r"\d{4}", text) else (False, True)
    return [parse(text, dayfirst=order) for order in orders]
