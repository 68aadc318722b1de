"""A recording's clock, and the times that users and recorders write down."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.system.times import read_zone

ClockSource = Literal["start", "tag", "name"]

_YEARS = range(2002, 2100)  # a clock that was never set starts in 1970, 1980, 2000 or 2001
_DAY = r"(?<!\d)(20\d\d|19[78]0)[-_.:/]?(\d\d)[-_.:/]?(\d\d)"
_TIME = r"(\d\d|\d(?=[.:]))[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
_REST = r"(?P<part>\.\d{3,6}|\d{3})?(?!\d)(?P<offset>Z|\+\d\d:?\d\d(?!\d))?(?:\s?(?P<half>[AP])M)?"
_IN_NAME = [
    _DAY + r"(?:[-_T .]{0,3}| at )" + _TIME + _REST,
    r"(?<!\d)(\d\d)(\d\d)(\d\d)[-_](\d\d)(\d\d)(\d\d)(?!\d)",  # Nextbase's and Mio's dashcams
]
_IN_PATH = [
    _DAY + r"/(?:.*/)?" + _TIME + r"(?![\d])[^/]*$",  # Dahua: 2026-03-02/001/dav/07/07.00.00-…
    _DAY + r"/(\d\d)/(\d\d)()\.\w+$",  # Wyze: 20260302/07/00.mp4
]
_SINCE_EPOCH = r"(?<![\dA-Za-z])(1[5-9]\d{8})(\d{3})?(?![\dA-Za-z])"
_ISO = r"(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d[.\d]*)?)? ?(Z|[-+]\d\d(?::?\d\d)?)?"


class Clock(NamedTuple):
    """When a recording began, in seconds since the epoch, and what says so."""

    start: float
    source: ClockSource
    zone: tzinfo | None  # None is this machine's

    @property
    def local_start(self) -> datetime:
        return datetime.fromtimestamp(self.start, timezone.utc).astimezone(self.zone)

    @property
    def utc_offset(self) -> float:
        return (self.local_start.utcoffset() or timedelta()).total_seconds()

    def to_record(self) -> dict[str, str]:
        """A time that was read in this machine's zone must read the same on any other."""
        keys, offset = {"clock": str(self.source)}, self.local_start.isoformat()[-6:]
        if self.zone:
            return keys | {"time_zone": getattr(self.zone, "key", offset)}
        return keys if self.source == "tag" else keys | {"utc_offset": offset}


class LocalTime:
    """Reads the times that state no offset: in the named zone, else `start`'s, else this machine's.

    Attributes:
        given: The clock that `start` sets.
    """

    def __init__(self, time_zone: str | None = None, start: str | datetime | None = None) -> None:
        self.zone, self.given = read_zone(time_zone), None
        if start is None:
            return
        moment = _parse_start(start)
        if not self.zone and moment.utcoffset():
            self.zone = moment.tzinfo
        if not moment.tzinfo and self.seconds(moment) != self.seconds(moment.replace(fold=1)):
            raise EdgecountError(
                f"the clocks change at `start` {start}, so that time comes twice or never; "
                "add its offset, such as +01:00"
            )
        self.given = Clock(self.seconds(moment), "start", self.zone)

    def seconds(self, moment: datetime) -> float:
        """Since the epoch."""
        return moment.replace(tzinfo=moment.tzinfo or self.zone).timestamp()


def if_set(moment: datetime | None) -> datetime | None:
    """None for the time of a camera whose clock was never set."""
    return moment if moment and moment.year in _YEARS else None


def name_time(path: Path, unset: bool = False) -> datetime | None:
    """The first time in a file's name, which may need the date of a folder above it.

    With `unset`, it may be that of a clock that was never set.
    """
    if moment := _first_time(_IN_NAME, path.name, unset):
        is_utc = path.name.startswith("PXL_")  # Google's phones
        return moment.replace(tzinfo=timezone.utc) if is_utc else moment
    if found := re.search(_SINCE_EPOCH, path.name):
        return datetime.fromtimestamp(float(f"{found[1]}.{found[2] or 0}"), timezone.utc)
    # Six plain digits are more often a frame's number than its time.
    is_number = re.fullmatch(r"\d{6}", path.stem)
    return None if is_number else _first_time(_IN_PATH, path.absolute().as_posix(), unset)


def written_time(text: str) -> datetime | None:
    """The first time in a text, with its year first, however its figures are set apart."""
    return _first_time(_IN_NAME, text)


def _first_time(patterns: list[str], text: str, unset: bool = False) -> datetime | None:
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            with suppress(ValueError):  # it is some other number
                if if_set(moment := _moment(found)) or unset:
                    return moment
    return None


def _moment(found: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    rest = found.groupdict()
    if rest.get("half"):
        hour = hour % 12 + 12 * (rest["half"] == "P")
    zone = datetime.strptime(rest["offset"], "%z").tzinfo if rest.get("offset") else None
    micro = int((rest.get("part") or "").lstrip(".").ljust(6, "0"))
    return datetime(year + 2000 * (year < 100), month, day, hour, minute, second, micro, zone)


def _parse_start(start: str | datetime) -> datetime:
    moment = start if isinstance(start, datetime) else None
    # Python reads most of ISO 8601 only from 3.11 on.
    if isinstance(start, str) and (found := re.fullmatch(_ISO, start.strip().upper())):
        day, time, second, offset = found.groups("")
        offset += "00" * (len(offset) == 3)
        with suppress(msgspec.ValidationError):
            moment = msgspec.convert(f"{day}T{time or '00:00'}{second or ':00'}{offset}", datetime)
    elif isinstance(start, str) and re.fullmatch(r"\d{8}T\d{6}Z?", start):
        moment = written_time(start)
    if not moment or not 1970 < moment.year < 9000:
        raise EdgecountError(f"`start` '{start}' is not a time; write it like 2026-03-02T07:00")
    return moment
