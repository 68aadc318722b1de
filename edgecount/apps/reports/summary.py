"""A camera's history as the rows of three tables, for intervals of one length."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime, tzinfo

import numpy as np

from edgecount.apps.reports.history import History
from edgecount.tables import Record
from edgecount_runtime import EdgecountError
from edgecount_runtime.streams import DEFAULT_INTERVAL

FLOW_COLUMNS = ("camera", "start", "end", "coverage", "line", "direction", "crossings")
TURN_COLUMNS = ("camera", "start", "end", "from", "from_direction", "to", "to_direction", "class")
LEVEL_COLUMNS = ("camera", "start", "end", "coverage", "what", "mean", "capacity")
_MOST_INTERVALS = 1_000_000


class Summary:
    """Every interval from the first record to the last has its rows, seen or not.

    Attributes:
        edges: The intervals' starts, and the end of the last.
        coverage: The share of each that the `flow` records saw.
        crossings: Each line and direction's, as intervals × classes.
    """

    def __init__(self, history: History, interval: float | None, zone: tzinfo | None) -> None:
        self.history, self._zone, self.classes = history, zone, list(history.classes)
        lengths = [period.end - period.start for period in history.periods.values()]
        self.interval = interval or round(max(lengths, default=DEFAULT_INTERVAL), 3) or 1
        self.edges = self._edges()
        seen = np.zeros(len(self.edges) - 1)
        self.crossings = {
            way: np.zeros((len(seen), len(self.classes)), int) for way in history.ways
        }
        for period in history.periods.values():
            index = self._index(period.start)
            if period.end > self.edges[index + 1] + 1e-3:
                raise EdgecountError(
                    f"the flow records cover {max(lengths):g} s each, and do not fit into "
                    f"intervals of {self.interval:g} s; give a multiple of that as `interval`"
                )
            seen[index] += period.seen
            for (line, direction, name), count in period.counts.items():
                self.crossings[line, direction][index, self.classes.index(name)] += count
        self.coverage = seen / np.maximum(np.diff(self.edges), 1e-9)
        self.share_seen = seen.sum() / max(self.edges[-1] - self.edges[0], 1e-9)

    def flow_rows(self) -> Iterator[Record]:
        """An interval that nobody saw has empty cells, and no zeros."""
        for index, coverage in enumerate(self.coverage.tolist() if self.crossings else []):
            for (line, direction), counts in self.crossings.items():
                row = self._head(index) | {"coverage": round(coverage, 4)}
                row |= {"line": line, "direction": direction}
                if coverage or counts[index].any():
                    classes = dict(zip(self.classes, counts[index].tolist(), strict=True))
                    row |= {"crossings": sum(classes.values()), "classes": classes}
                yield row

    def turn_rows(self) -> Iterator[Record]:
        turns = Counter(
            (self._index(turn.time), *turn.entered, *turn.left, turn.class_name)
            for turn in self.history.turns
        )
        for (index, *cells), count in sorted(turns.items()):
            yield (
                self._head(index)
                | dict(zip(TURN_COLUMNS[3:], cells, strict=True))
                | {"count": count}
            )

    def level_rows(self) -> Iterator[Record]:
        for name, level in self.history.levels.items():
            seen, means = level.between(self.edges)
            shares = seen / np.maximum(np.diff(self.edges), 1e-9)
            for index, (share, mean) in enumerate(
                zip(shares.tolist(), means.tolist(), strict=True)
            ):
                row = {"coverage": round(share, 4), "what": name, "capacity": level.capacity}
                yield (
                    self._head(index) | row | {"mean": None if math.isnan(mean) else round(mean, 2)}
                )

    def turn_table(self) -> dict[tuple[str, str], Counter[tuple[str, str]]]:
        """Over the whole time: by where they came in, and where they left."""
        table: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        for turn in self.history.turns:
            table[turn.entered][turn.left] += 1
        return dict(sorted(table.items()))

    def stamp(self, time: float) -> str | float:
        """As a spreadsheet reads it: a recording's seconds, or a date and time with no offset."""
        if self.history.recorded:
            return round(time, 3)
        whole = self.interval == round(self.interval)
        local = self.local(time).replace(tzinfo=None)
        return local.isoformat(" ", "seconds" if whole else "milliseconds")

    def local(self, time: float) -> datetime:
        return datetime.fromtimestamp(time, self._zone).astimezone(self._zone)

    def _edges(self) -> np.ndarray:
        """Hours and days begin where the local clock has them, if the records allow it."""
        history, origin = self.history, 0.0
        if not history.recorded and (offset := self.local(history.first).utcoffset()):
            origin = -offset.total_seconds()
            if any(
                abs(math.remainder(origin, p.end - p.start)) > 1e-3
                for p in history.periods.values()
            ):
                origin = 0.0
        first = math.floor((history.first - origin) / self.interval + 1e-9)
        last = max(math.ceil((history.last - origin) / self.interval - 1e-9), first + 1)
        if last - first > _MOST_INTERVALS:
            raise EdgecountError(
                f"the records of {history.name} span {last - first:,} intervals; "
                "give a longer `interval`, or remove those from before its clock was set"
            )
        edges = origin + self.interval * np.arange(first, last + 1.0)
        if history.recorded and history.last > edges[-2]:
            edges[-1] = history.last
        return edges

    def _index(self, time: float) -> int:
        index = int((time - self.edges[0]) / self.interval + 1e-6)
        return min(max(index, 0), len(self.edges) - 2)

    def _head(self, index: int) -> dict[str, object]:
        start, end = map(self.stamp, self.edges[index : index + 2].tolist())
        return {"camera": self.history.name, "start": start, "end": end}
