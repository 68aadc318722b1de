"""A camera's history in intervals, and as the rows of three tables."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from functools import cached_property
from itertools import chain, pairwise, product
from typing import TypeVar

import numpy as np

from edgecount.apps.reports.cameras import Camera
from edgecount.apps.reports.history import History, Lapse, Passage
from edgecount.apps.reports.intervals import DAY, interval_at, local_time, stamp
from edgecount.apps.reports.movements import Arm, Movement
from edgecount.apps.reports.occupancy import Level
from edgecount.apps.reports.records import Way
from edgecount.tables import Record

_Key = TypeVar("_Key")

_HEAD = ("camera", "start", "end")
FLOW_COLUMNS = (*_HEAD, "coverage", "line", "direction", "crossings")
TURN_COLUMNS = (*_HEAD, "from", "from_direction", "to", "to_direction", "class")
LEVEL_COLUMNS = (*_HEAD, "coverage", "what", "mean", "capacity", "free", "unknown")


class Timeline:
    """Every interval from a history's first record to its last, seen or not.

    Attributes:
        edges: The intervals' starts, and the end of the last.
    """

    def __init__(
        self, history: History, interval: float, edges: np.ndarray, zone: tzinfo | None
    ) -> None:
        self.history, self.interval, self.edges, self.zone = history, interval, edges, zone
        self.lengths = np.diff(edges)

    @cached_property
    def lapses(self) -> list[Lapse]:
        first, last = self.edges[[0, -1]].tolist()
        cut = (Lapse(max(a, first), min(b, last), why) for a, b, why in self.history.lapses)
        return sorted(lapse for lapse in cut if lapse.end > lapse.start)

    def lapse_totals(self) -> list[tuple[str, float]]:
        """The seconds for each reason, the longest first."""
        totals: dict[str, float] = defaultdict(float)
        for start, end, reason in self.lapses:
            totals[reason] += end - start
        return sorted(totals.items(), key=lambda total: -total[1])

    def stamp(self, time: float) -> str | float:
        """A recording's seconds, or a local date and time."""
        if self.history.own_time:
            return round(time, 3)
        return stamp(time, self.zone, "milliseconds" if self.interval % 1 else "seconds")

    def clock(self, time: float, dated: bool = False) -> str:
        """A time as people write it."""
        whole = round(time)
        if self.history.own_time:
            return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
        form = "%a %d %b %Y, " * dated + "%H:%M" + ":%S" * bool(whole % 60)
        return local_time(whole, self.zone).strftime(form)

    def span(self, start: float, end: float, dated: bool | None = None) -> str:
        """By default it has a date if the timeline has several."""
        if dated is None:
            dated = not self._same_day(self.edges[0], self.edges[-1])
        twice = dated and not self._same_day(start, end)
        return f"{self.clock(start, dated)} to {self.clock(end, twice)}"

    def clock_name(self) -> str:
        if self.history.own_time:
            return "time from the start of the recording"
        return f"local time ({self.zone or local_time(self.edges[0], None).tzname()})"

    def counted_by(self) -> str:
        return " with ".join(filter(None, ("edgecount", ", ".join(self.history.models))))

    def licence(self) -> str:
        return " AND ".join(dict.fromkeys(self.history.models.values()))

    def level_rows(self) -> Iterator[Record]:
        for name, level in self.history.occupancy.levels.items():
            yield from self._level_rows(name, level)

    def _same_day(self, start: float, end: float) -> bool:
        days = {local_time(at, self.zone).date() for at in (start, max(start, end - 1))}
        return len(days) == 1 and end - start < DAY

    @cached_property
    def _heads(self) -> list[Record]:
        licence = self.licence()
        return [
            {"camera": self.history.name, "start": start, "end": end, "licence": licence}
            for start, end in pairwise(map(self.stamp, self.edges.tolist()))
        ]

    def _level_rows(self, name: str, level: Level) -> Iterator[Record]:
        coverage, means = level.between(self.edges)
        table = np.column_stack([coverage, *means]).tolist()
        for head, (share, mean, unknown, capacity) in zip(self._heads, table, strict=True):
            row = {**head, "coverage": round(share, 4), "what": name}
            if math.isnan(mean):
                row["capacity"] = level.capacity or None
            else:
                row["mean"] = round(mean, 2)
            if capacity > 0.005:
                row["capacity"] = f"{round(capacity, 2):g}"
                row["free"] = round(max(capacity - mean - unknown, 0.0), 2)
                row["unknown"] = round(unknown, 2)
            yield row


class Summary(Timeline):
    """A camera's vehicles, as tables of intervals × classes in which NaN is what nobody counted.

    Attributes:
        passages: Those that lie between the edges.
        coverage: For each line and direction, the share of each interval in which it was watched.
        crossings: Each line and direction's table.
        overlaps: Whether some time was watched twice.
    """

    def __init__(
        self, camera: Camera, interval: float, edges: np.ndarray, zone: tzinfo | None
    ) -> None:
        super().__init__(history := camera.history, interval, edges, zone)
        self.camera = camera
        self.passages = [each for each in history.passages if self._holds(each.time)]
        self.periods = [p for p in history.periods if p.end > edges[0] and p.start < edges[-1]]
        self.lumped = [period for period in self.periods if period.lumped]
        self._moved = [each for each in camera.junction.movements if self._holds(each.time)]
        names = chain(
            *(period.classes for period in self.periods),
            (passage.class_name for passage in self.passages),
            (movement.class_name for movement in self._moved),
        )
        self.classes = camera.scheme.in_order(list(dict.fromkeys(names)))
        self._columns = {name: column for column, name in enumerate(self.classes)}
        changes = camera.reviewed.changes
        self._added = {camera.scheme.survey_class(new) for _, new in changes if new}
        # Another model may have had other classes.
        self._counted = np.zeros((len(self.lengths), len(self.classes)), bool)
        seen = self._seconds_seen()
        self.overlaps = any((each > 1.02 * self.lengths).any() for each in seen.values())
        levels = history.occupancy.levels.values()
        self.overlaps |= any(level.seconds_seen_twice() > 1 for level in levels)
        self.coverage = {way: np.minimum(each / self.lengths, 1) for way, each in seen.items()}
        tallies = self._tally((each.way, each) for each in self.passages)
        self.crossings = {
            way: self._known(tallies[way], self.coverage[way], [way[0]]) for way in seen
        }

    def movement(
        self, origin: Arm | None, destination: Arm | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Its table, and the coverage of the arm that was seen the less."""
        lines = {arm.name for arm in (origin, destination) if arm}
        coverage = np.min([each for way, each in self.coverage.items() if way[0] in lines], axis=0)
        return self._known(self._movements[origin, destination], coverage, lines), coverage

    def flow_rows(self) -> Iterator[Record]:
        """What nobody counted has empty cells, and no zeros."""
        for index, head in enumerate(self._heads if self.crossings else []):
            for way, counts in self.crossings.items():
                coverage = round(float(self.coverage[way][index]), 4)
                row = {**head, "coverage": coverage, "line": way[0], "direction": way[1]}
                if classes := self._cells(counts[index]):
                    row |= {"crossings": sum(classes.values()), "classes": classes}
                yield row

    def turn_rows(self) -> Iterator[Record]:
        """What was seen, with zeros too unless hardly a vehicle joins the lines."""
        junction = self.camera.junction
        pairs = [
            pair
            for pair in product(junction.arms, repeat=2)
            if junction.is_linked or pair in self._movements
        ]
        tables = [self.movement(*pair)[0] for pair in pairs]
        for index, head in enumerate(self._heads if pairs else []):
            for (origin, destination), counts in zip(pairs, tables, strict=True):
                for name, count in self._cells(counts[index]).items():
                    if count or junction.is_linked:
                        about = (*origin.inward, *destination.outward, name)
                        named = dict(zip(TURN_COLUMNS[3:], about, strict=True))
                        yield {**head, **named, "count": count}

    @cached_property
    def _movements(self) -> dict[tuple[Arm | None, Arm | None], np.ndarray]:
        return self._tally(((each.origin, each.destination), each) for each in self._moved)

    def _holds(self, time: float) -> bool:
        return bool(self.edges[0] <= time + 1e-6 < self.edges[-1])

    def _seconds_seen(self) -> dict[Way, np.ndarray]:
        seen = {way: np.zeros(len(self.lengths)) for way in self.history.ways}
        for period in self.periods:
            if period.lumped and period.start < self.edges[0] - 1e-3:  # its vehicles are left out
                continue
            first, last = interval_at(self.edges, [period.start, period.end - 1e-4]).tolist()
            rows = slice(first, max(first, last) + 1)
            overlap = np.diff(self.edges[first : rows.stop + 1].clip(period.start, period.end))
            self._counted[rows, [self._columns[name] for name in period.classes]] = True
            for way in period.ways:
                seen[way][rows] += period.coverage * overlap
        return seen

    def _tally(self, keyed: Iterable[tuple[_Key, Passage | Movement]]) -> dict[_Key, np.ndarray]:
        items = list(keyed)
        tables: dict[_Key, np.ndarray] = defaultdict(lambda: np.zeros(self._counted.shape))
        indices = interval_at(self.edges, [each.time for _, each in items]).tolist()
        for index, (key, each) in zip(indices, items, strict=True):
            cell = (index, self._columns[each.class_name])
            tables[key][cell] += each.vehicles
            self._counted[cell] = True
        return tables

    def _known(self, counts: np.ndarray, coverage: np.ndarray, lines: Iterable[str]) -> np.ndarray:
        seen = (coverage >= 5e-5) | counts.any(axis=1)
        counted = self._counted & seen[:, None]
        drawn = self.history.views[-1].lines if self.history.views else {}
        for name in lines:  # a line may count only some classes
            if name in drawn and (own := drawn[name].classes):
                names = list(map(self.camera.scheme.survey_class, own))
                others = [n for n in self.classes if n not in names and n not in self._added]
                counted &= counts.any(axis=0) | ~np.isin(self.classes, others)
        return np.where(counted, counts, np.nan)

    def _cells(self, counts: np.ndarray) -> dict[str, int]:
        cells = zip(self.classes, counts.tolist(), strict=True)
        return {name: int(count) for name, count in cells if not math.isnan(count)}
