"""A camera's history as the rows of three tables, for intervals of one length."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import tzinfo
from itertools import chain, pairwise

import numpy as np

from edgecount.apps.reports.history import History
from edgecount.apps.reports.intervals import choose_edges, interval_at, stamp
from edgecount.apps.reports.records import Way
from edgecount.tables import Record

_HEAD = ("camera", "start", "end")
FLOW_COLUMNS = (*_HEAD, "coverage", "line", "direction", "crossings")
TURN_COLUMNS = (*_HEAD, "from", "from_direction", "to", "to_direction", "class")
LEVEL_COLUMNS = (*_HEAD, "coverage", "what", "mean", "capacity", "free", "unknown")


class Summary:
    """Every interval from the first record to the last has its rows, seen or not.

    Attributes:
        edges: The intervals' starts, and the end of the last.
        coverage: For each line and direction, the share of each interval in which it was watched.
        crossings: Each line and direction's, as intervals × classes.
        overlaps: Whether some time was watched twice.
    """

    def __init__(self, history: History, interval: float | None, zone: tzinfo | None) -> None:
        self.history, self.zone = history, zone
        self.interval, self.edges = choose_edges(history, interval, zone)
        periods, lengths = history.flows + history.tails, np.diff(self.edges)
        names = chain(*(each.classes for each in periods), (p.class_name for p in history.passages))
        self.classes = list(dict.fromkeys(names))
        shape = (len(lengths), len(self.classes))
        self._counted = np.zeros(shape, bool)  # another model may have had other classes
        seen = {way: np.zeros(len(lengths)) for way in history.ways}
        for period in periods:
            first, last = interval_at(self.edges, [period.start, period.end - 1e-4]).tolist()
            rows = slice(first, max(first, last) + 1)
            overlap = np.diff(self.edges[first : rows.stop + 1].clip(period.start, period.end))
            self._counted[rows, [self.classes.index(name) for name in period.classes]] = True
            for way in period.ways:
                seen[way][rows] += period.coverage * overlap
        self.overlaps = any((each > 1.02 * lengths).any() for each in seen.values())
        levels = history.occupancy.levels.values()
        self.overlaps |= any(level.seconds_seen_twice() > 1 for level in levels)
        self.coverage = {way: np.minimum(each / lengths, 1) for way, each in seen.items()}
        self.crossings = {way: np.zeros(shape, int) for way in history.ways}
        indices = interval_at(self.edges, [each.time for each in history.passages]).tolist()
        for index, passage in zip(indices, history.passages, strict=True):
            cell = (index, self.classes.index(passage.class_name))
            self.crossings[passage.way][cell] += passage.vehicles
            self._counted[cell] = True
        licence = " AND ".join(dict.fromkeys(history.models.values()))
        self._heads = [
            {"camera": history.name, "start": start, "end": end, "licence": licence}
            for start, end in pairwise(map(self.stamp, self.edges.tolist()))
        ]

    def share_seen(self, way: Way) -> float:
        return float(np.average(self.coverage[way], weights=np.diff(self.edges)))

    def flow_rows(self) -> Iterator[Record]:
        """What nobody counted has empty cells, and no zeros."""
        for index, head in enumerate(self._heads):
            for way, counts in self.crossings.items():
                coverage = float(self.coverage[way][index])
                row = head | {"coverage": round(coverage, 4), "line": way[0], "direction": way[1]}
                if row["coverage"] or counts[index].any():
                    cells = zip(self.classes, counts[index], self._counted[index], strict=True)
                    classes = {name: int(count) for name, count, counted in cells if counted}
                    row |= {"crossings": sum(classes.values()), "classes": classes}
                yield row

    def turn_rows(self) -> Iterator[Record]:
        turns = self.history.turns
        indices = interval_at(self.edges, [turn.time for turn in turns]).tolist()
        counts = Counter(
            (index, *turn.entered, *turn.left, turn.class_name)
            for index, turn in zip(indices, turns, strict=True)
        )
        for (index, *cells), count in sorted(counts.items()):
            named = dict(zip(TURN_COLUMNS[3:], cells, strict=True))
            yield self._heads[index] | named | {"count": count}

    def level_rows(self) -> Iterator[Record]:
        for name, level in self.history.occupancy.levels.items():
            coverage, means = level.between(self.edges)
            table = np.column_stack([coverage, *means]).tolist()
            for head, (share, mean, unknown, capacity) in zip(self._heads, table, strict=True):
                row = head | {"coverage": round(share, 4), "what": name}
                if math.isnan(mean):
                    row["capacity"] = level.capacity or None
                else:
                    row["mean"] = round(mean, 2)
                if capacity > 0.005:
                    row["capacity"] = f"{round(capacity, 2):g}"
                    row["free"] = round(max(capacity - mean - unknown, 0.0), 2)
                    row["unknown"] = round(unknown, 2)
                yield row

    def turn_table(self) -> dict[Way, Counter[Way]]:
        """Over the whole time: by where they came in, and where they left."""
        table: dict[Way, Counter[Way]] = defaultdict(Counter)
        for turn in self.history.turns:
            table[turn.entered][turn.left] += 1
        return dict(sorted(table.items()))

    def stamp(self, time: float) -> str | float:
        """A recording's seconds, or a local date and time."""
        if self.history.recorded:
            return round(time, 3)
        return stamp(time, self.zone, "milliseconds" if self.interval % 1 else "seconds")
