"""What a person made of crossings, kept in a file beside the records."""

import hashlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from edgecount.apps.reports.history import History, Passage
from edgecount.apps.reports.records import Crossing, Way
from edgecount.apps.reports.sources import read_sources
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import (
    PathName,
    Text,
    checked,
    decode_versioned,
    file_stamp,
    write_file,
    wrong_argument,
)

FORMAT_VERSION = 1
_SAME_TIME = 0.5  # seconds by which another model or frame rate may move a crossing


class Correction(msgspec.Struct, frozen=True):
    """A crossing is accepted, perhaps as another class, or it is rejected.

    A class need not be one of the model's. It holds for that vehicle at every line.
    """

    verdict: Literal["accepted", "rejected"]
    class_name: str | None = None

    def __post_init__(self) -> None:
        if self.verdict not in ("accepted", "rejected"):
            raise wrong_argument("verdict", '"accepted" or "rejected"', self.verdict)
        name = self.class_name
        if name is not None and not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise wrong_argument("class_name", "a name", name)


@dataclass(frozen=True)
class ListedCrossing:
    """A crossing as the model gave it.

    Attributes:
        time: Seconds since the epoch, or of the recording where that has no clock.
        speed: In km/h.
        vehicle: It is the same at each line that one vehicle crosses.
        moment: The time at the site, if there is a clock.
    """

    id: str
    camera: str
    line: str
    direction: str
    track: int
    class_name: str
    time: float
    elapsed: float
    speed: float | None
    crop: Path | None
    vehicle: str
    moment: datetime | None


class _Entry(msgspec.Struct, frozen=True):
    id: str
    camera: str
    line: str
    direction: str
    time: float
    alone: bool  # no other crossing was so near in time that it could be taken for this one
    verdict: Literal["accepted", "rejected"]
    class_name: str | None = msgspec.field(name="class", default=None)


class _File(msgspec.Struct):
    format_version: int
    crossings: list[_Entry]


class Change(NamedTuple):
    passage: Passage
    new_class: str | None  # None if it was rejected


@dataclass
class Reviewed:
    """What a person did to one camera's crossings."""

    checked: int = 0
    changes: list[Change] = field(default_factory=list)

    def describe(self) -> str:
        """Nothing, if nobody did anything."""
        rejected = sum(change.new_class is None for change in self.changes)
        text = f"A person checked {self.checked} of the crossings, rejected {rejected}, and gave "
        return f"{text}{len(self.changes) - rejected} another class." * bool(
            self.checked or self.changes
        )


class _Found(NamedTuple):
    id: str
    history: History
    passage: Passage
    record: Crossing


class _Index:
    """Finds the crossing that an entry means, also among the records of another run."""

    def __init__(self, histories: Sequence[History]) -> None:
        self._cameras = {history.name for history in histories}
        self._by_way: dict[tuple[str, Way], list[_Found]] = defaultdict(list)
        self._by_id: dict[tuple[str, Way], list[_Found]] = defaultdict(list)
        self.crossings = [
            _Found(
                _digest(history.name, _id(each, each.record), each.way), history, each, each.record
            )
            for history in histories
            for each in history.passages
            if each.record
        ]
        self.crossings.sort(key=_time)
        for found in self.crossings:
            self._by_way[found.history.name, found.passage.way].append(found)
            self._by_id[_id(found.passage, found.record), found.passage.way].append(found)

    def entry(self, found: _Found, correction: Correction) -> _Entry:
        camera, passage = found.history.name, found.passage
        alone = len(self._near(camera, passage.way, passage.time)) == 1
        about = (_id(passage, found.record), camera, *passage.way, passage.time, alone)
        return _Entry(*about, correction.verdict, correction.class_name)

    def find(self, entry: _Entry) -> _Found | None:
        way = (entry.line, entry.direction)
        same = self._by_id.get((entry.id, way), [])
        # A moved recording has a new name, and only a record's own id tells it from another.
        if entry.camera in self._cameras or not all(found.record.id for found in same):
            same = [found for found in same if found.history.name == entry.camera]
        if len(same) > 1:  # recordings of different days
            same = [found for found in same if abs(_time(found) - entry.time) <= _SAME_TIME]
        if not same and entry.alone:
            same = self._near(entry.camera, way, entry.time)
        return same[0] if len(same) == 1 else None

    def _near(self, camera: str, way: Way, time: float) -> list[_Found]:
        crossings = self._by_way.get((camera, way), [])
        first = bisect_left(crossings, time - _SAME_TIME, key=_time)
        return crossings[first : bisect_right(crossings, time + _SAME_TIME, key=_time)]


class CrossingReview:
    """The crossings of a file of records or a store, and a person's corrections of them.

    Attributes:
        path: The file of corrections, which `report` and `compare_counts` apply.
        crossings: In order of time.
        classes: The model's.
    """

    @checked
    def __init__(self, records: PathName, time_zone: Text | None = None) -> None:
        self._records = Path(records)
        self.path = corrections_path(self._records)
        sources = read_sources([self._records], time_zone)
        histories, self._zone = sources.histories, sources.zone
        self._stamp: object = None  # of the file, as it was last read
        self._index = _Index(histories)
        self._found = {found.id: found for found in self._index.crossings}
        self.crossings = list(map(self._listed, self._index.crossings))
        names = [name for each in histories for period in each.periods for name in period.classes]
        self.classes = list(dict.fromkeys(names + [each.class_name for each in self.crossings]))

    @property
    def corrections(self) -> dict[str, Correction]:
        """By the crossings' ids, as the file has them now."""
        return {id: _correction(entry) for id, entry in self._entries()[0].items()}

    def correction(self, id: str) -> Correction | None:
        entry = self._entries()[0].get(id)
        return _correction(entry) if entry else None

    @property
    def given_classes(self) -> dict[str, str]:
        """The class that a person last gave each `vehicle`."""
        return {
            self._found[id].passage.vehicle: entry.class_name
            for id, entry in self._entries()[0].items()
            if entry.class_name and entry.verdict == "accepted"
        }

    @property
    def unmatched(self) -> int:
        """How many corrections fit no crossing of these records. They stay in the file."""
        return len(self._entries()[1])

    def correct(self, id: str, correction: Correction | None) -> Correction | None:
        """Save a correction, or with None take it back. Returns the one that it replaces."""
        if (found := self._found.get(id)) is None:
            raise wrong_argument("id", "that of a listed crossing", id)
        matched, unmatched = self._entries()
        earlier, matched = self.correction(id), dict(matched)
        matched.pop(id, None)
        if correction:
            matched[id] = self._index.entry(found, self._spelt(correction))
        text = msgspec.json.encode(_File(FORMAT_VERSION, [*unmatched, *matched.values()]))
        write_file(self.path, msgspec.json.format(text) + b"\n")
        self._stamp, self._stored = file_stamp(self.path), (matched, unmatched)
        return earlier

    def _entries(self) -> tuple[dict[str, _Entry], list[_Entry]]:
        """By id, and those that fit nothing. There may be thousands, and a change a second."""
        if (stamp := file_stamp(self.path)) != self._stamp:
            pairs = [(self._index.find(entry), entry) for entry in _read(self.path)]
            matched = {found.id: entry for found, entry in pairs if found}
            self._stamp, self._stored = stamp, (matched, [e for found, e in pairs if not found])
        return self._stored

    def _spelt(self, correction: Correction) -> Correction:
        """So that "Car" is no second class."""
        if correction.class_name is None:
            return correction
        name = correction.class_name.strip()
        known = {each.casefold(): each for each in [*self.given_classes.values(), *self.classes]}
        return Correction(correction.verdict, known.get(name.casefold(), name))

    def _listed(self, found: _Found) -> ListedCrossing:
        record, time = found.record, found.passage.time
        about = (found.id, found.history.name, record.line, record.direction, record.track)
        crop = self._crop(Path(record.crop)) if record.crop else None
        moment = None if found.history.own_time else datetime.fromtimestamp(time, self._zone)
        more = (record.elapsed, record.speed, crop, found.passage.vehicle, moment)
        return ListedCrossing(*about, record.class_name, time, *more)

    def _crop(self, stated: Path) -> Path | None:
        """It is named as from where `watch` ran, and may have been moved with the records."""
        folder = self._records.parent
        places = (folder / stated, stated, folder / stated.parent.name / stated.name)
        return next((at for at in places if at.suffix == ".jpg" and at.is_file()), None)


def corrections_path(records: Path) -> Path:
    return records.with_name(f"{records.name}.corrections.json")


def apply_corrections(
    paths: Sequence[Path], histories: Sequence[History], warnings: list[str]
) -> list[Reviewed]:
    """Change the histories' crossings, and say for each history what was done."""
    entries = [entry for path in paths for entry in _read(corrections_path(path))]
    index = _Index(histories if entries else [])
    verdicts: dict[int, _Entry] = {}  # by the identity of a passage
    lost = 0
    for entry in entries:
        if found := index.find(entry):
            verdicts[id(found.passage)] = entry
        else:
            lost += histories[0].asked_for(entry.time, entry.time)
    if lost:
        warnings.append(
            f"corrections that fit no crossing of these records were not applied: {lost}"
        )
    return [_correct(history, verdicts) for history in histories]


def _correct(history: History, verdicts: dict[int, _Entry]) -> Reviewed:
    judged = {id(each): each for each in history.passages if id(each) in verdicts}
    classes = {
        judged[key].vehicle: entry.class_name
        for key, entry in verdicts.items()
        if key in judged and entry.class_name and entry.verdict == "accepted"
    }
    reviewed, kept = Reviewed(), []
    for passage in history.passages:
        entry = verdicts.get(id(passage))
        name: str | None = classes.get(passage.vehicle, passage.class_name)
        if entry and entry.verdict == "rejected":
            name = None
        if name:
            kept.append(passage._replace(class_name=name))
        if history.asked_for(passage.time, passage.time):
            reviewed.checked += entry is not None
            reviewed.changes += [Change(passage, name)] if name != passage.class_name else []
    history.passages = kept
    for period in history.periods:
        period.classes = list(dict.fromkeys([*period.classes, *classes.values()]))
    reviewed.changes.sort(key=lambda change: change.passage.time)
    return reviewed


def _correction(entry: _Entry) -> Correction:
    return Correction(entry.verdict, entry.class_name)


def _read(path: Path) -> list[_Entry]:
    try:
        return decode_versioned(path.read_bytes(), _File, FORMAT_VERSION, path).crossings
    except FileNotFoundError:
        return []
    except OSError as error:
        raise EdgecountError(f"{path} cannot be read ({error.strerror}); check it") from error


def _id(passage: Passage, record: Crossing) -> str:
    """The record's own, or for one that has none, what sets it apart."""
    return record.id or f"{record.track}@{passage.time:.3f}"


def _time(found: _Found) -> float:
    return found.passage.time


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
