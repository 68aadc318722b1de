"""What a report needs of `watch`'s records, from a file that kills and restarts have marked."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from edgecount_runtime import EdgecountError

Way = tuple[str, str]  # a line, and the name of one of its directions

_LATEST = 1e11  # seconds since the epoch: the year 5138
_Seconds = Annotated[float, msgspec.Meta(ge=-1e9, le=_LATEST)]
_Amount = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Point = tuple[_Amount, _Amount]
_Points = Annotated[list[_Point], msgspec.Meta(min_length=2)]
_Pixels = Annotated[int, msgspec.Meta(ge=1, le=10**6)]
_Classes = dict[str, Annotated[int, msgspec.Meta(ge=0, le=10**9)]]
_LONGEST_LINE = 64 << 20
_RECORD_START = re.compile(r'(?=\{"type": ?")')
_DECODER = json.JSONDecoder()


class Line(msgspec.Struct):
    """Its classes are None where its crossings are unknown."""

    forward_name: str = "forward"
    backward_name: str = "backward"
    forward_classes: _Classes | None = None
    backward_classes: _Classes | None = None

    def directions(self) -> dict[str, dict[str, int] | None]:
        return {self.forward_name: self.forward_classes, self.backward_name: self.backward_classes}


class DrawnLine(msgspec.Struct):
    points: _Points
    metres: _Points | None = None
    classes: list[str] | None = None  # those that it counts
    forward_name: str = "forward"
    backward_name: str = "backward"


class Zone(msgspec.Struct):
    """A zone's figures, or those of all spaces."""

    count: _Amount | None = None
    capacity: _Amount | None = None
    taken: _Amount | None = None
    unknown: _Amount = 0
    occupied: bool | msgspec.UnsetType | None = msgspec.UNSET  # only a bay has it
    since: datetime | _Seconds | None = None


class Timed(msgspec.Struct, kw_only=True):
    source: str
    time: datetime
    elapsed: _Seconds
    camera: str | None = None
    clock: str | None = None  # where a recording's came from
    time_zone: str | None = None
    utc_offset: str | None = None  # of the machine that counted, if it was given no zone
    since_epoch: float = 0.0  # `time`, in seconds

    def __post_init__(self) -> None:
        self.since_epoch = seconds(self.time)

    @property
    def own_time(self) -> bool | None:
        """Whether it is of a recording with no clock. Not every record says."""
        return None

    def seconds(self, own_time: bool | None) -> float:
        """A recording's own time, or the seconds since the epoch."""
        return self.elapsed if own_time else self.since_epoch


class Count(Timed, tag="count", kw_only=True):
    count: _Amount | None
    model: str
    licence: str
    recorded: bool = False
    frame: int | None = None
    fault: str | None = None
    classes: dict[str, Any] = {}
    spaces: Zone | None = None
    zones: dict[str, Zone] = {}
    totals: dict[str, Line] = {}

    @property
    def own_time(self) -> bool:
        return self.recorded and not self.clock


class Gap(Timed, tag="gap", kw_only=True):
    reason: str
    recorded: bool | None = None
    until: _Seconds | None = None  # in a recording

    @property
    def own_time(self) -> bool | None:
        return self.recorded and not self.clock


class Crossing(Timed, tag="crossing", kw_only=True):
    line: str
    direction: str
    track: int
    class_name: str = msgspec.field(name="class")
    id: str | None = None
    vehicle: str | None = None
    speed: Annotated[float, msgspec.Meta(ge=0, le=1e4)] | None = None
    crop: str | None = None
    fault: str | None = None


class View(Timed, tag="view", kw_only=True):
    """What the camera saw, with its lines."""

    width: _Pixels
    height: _Pixels
    lines: dict[str, DrawnLine]
    picture: bytes | None = None  # a JPEG


class Flow(Timed, tag="flow", kw_only=True):
    start: datetime | _Seconds
    end: datetime | _Seconds
    coverage: _Share
    lines: dict[str, Line]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= seconds(self.end) - seconds(self.start) < _LATEST:
            raise ValueError("it ends before it starts")

    @property
    def own_time(self) -> bool:
        return not isinstance(self.start, datetime)


StreamRecord = Count | Gap | Crossing | Flow | View
_KINDS = {"count": Count, "gap": Gap, "crossing": Crossing, "flow": Flow, "view": View}
_RECORD = msgspec.json.Decoder(StreamRecord)


def seconds(time: datetime | float) -> float:
    if not isinstance(time, datetime):
        return time
    if time.tzinfo is None or not -1e9 < (since_epoch := time.timestamp()) < _LATEST:
        raise ValueError(f"{time} is out of range, or has no offset from UTC")
    return since_epoch


def read_records(path: Path, warnings: list[str]) -> Iterator[StreamRecord]:
    """Those of streams in a JSON Lines file. Lines with anything but records add a warning."""
    damaged, first = 0, 0
    for number, line in enumerate(_lines(path), 1):
        if record := _plain_record(line):
            yield record
            continue
        found, whole = _objects(line)
        if not whole:
            damaged, first = damaged + 1, first or number
        yield from converted(found, f"{path}, line {number}")
    if damaged:
        warnings.append(
            f"lines of {path.name} that are cut off or no record were left out: {damaged}, "
            f"from line {first}"
        )


def converted(records: Iterable[dict[str, Any]], place: str) -> Iterator[StreamRecord]:
    for record in records:
        kind = _KINDS.get(str(record["type"]))
        if kind is None or (kind is Count and "elapsed" not in record):  # a photo's
            continue
        try:
            yield msgspec.convert(record, kind)
        except (msgspec.ValidationError, UnicodeEncodeError) as error:
            cause = str(error).replace("`", "'")
            raise EdgecountError(
                f"{place}: not a record as edgecount watch writes it ({cause:.200}); "
                "mend or remove it"
            ) from error


def _lines(path: Path) -> Iterator[str]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield from iter(lambda: file.readline(_LONGEST_LINE), "")
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error


def _plain_record(line: str) -> StreamRecord | None:
    """Several times as quick as `_objects`, for a line that is one sound record."""
    try:
        return _RECORD.decode(line)
    except (msgspec.DecodeError, RecursionError):
        return None


def _objects(line: str) -> tuple[list[dict[str, Any]], bool]:
    """A line's records, and whether it holds nothing else.

    After a kill, the next run goes on in the line that was cut off.
    """
    with suppress(ValueError, RecursionError):
        record = json.loads(line)
        return ([record], True) if isinstance(record, dict) and "type" in record else ([], False)
    found = []
    for part in _RECORD_START.split(line)[1:]:
        with suppress(ValueError, RecursionError):
            found.append(_DECODER.raw_decode(part)[0])
    return found, not line.strip()
