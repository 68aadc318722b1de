"""A camera's traffic count as it is handed over: by quarters of an hour, with peaks and speeds."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from itertools import groupby, product
from typing import Literal, NamedTuple

import numpy as np

from edgecount.apps.reports.cameras import Camera
from edgecount.apps.reports.history import Passage
from edgecount.apps.reports.intervals import HOUR, QUARTER, interval_at, local_time, quarter_edges
from edgecount.apps.reports.movements import Arm
from edgecount.apps.reports.records import View, Way
from edgecount.apps.reports.summary import Summary

Units = Literal["metric", "imperial"]

WHOLE = 0.98  # the share of an interval from which it is not marked as seen in part
ENOUGH = 0.9  # the share of each of its intervals that must be seen for an hour to be whole
NO_EXIT, NO_ENTRY = "exit not seen", "entry not seen"
_UNITS = {"metric": ("km/h", 1.0, 10), "imperial": ("mph", 1.609344, 5)}  # in km/h, a band's width
_MOST_BANDS = 16
_MOST_EMPTY_CLASSES = 8  # a detector of eighty classes would bury the few that pass
_CLOCKS = {
    "start": "its start was given by the user",
    "tag": "its start is from the recording's own tag",
    "name": "its start is from the file's name",
}


def known_sum(values: np.ndarray | Sequence[np.ndarray], axis: int | None = None) -> np.ndarray:
    """The sum of what is known, or NaN if nothing is."""
    return np.where(np.isnan(values).all(axis), np.nan, np.nansum(values, axis))


@dataclass(eq=False)
class Flow:
    """One row of the count: a movement, or a direction over a line.

    Attributes:
        counts: Intervals × classes, with NaN where nobody counted.
        coverage: The share of each interval that was seen.
    """

    names: tuple[str, str]
    counts: np.ndarray
    coverage: np.ndarray

    def classes(self, rows: slice = slice(None)) -> np.ndarray:
        return known_sum(self.counts[rows], 0)

    def total(self, rows: slice = slice(None)) -> float:
        return float(known_sum(self.counts[rows]))


class Peak(NamedTuple):
    name: str
    among: slice  # the intervals at which the hours begin that it was chosen from
    rows: slice
    vehicles: float
    factor: float | None  # the hour's vehicles over four times those of its busiest quarter


class Speeds(NamedTuple):
    names: tuple[str, str]
    crossings: int
    values: np.ndarray

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self.values) else math.nan

    @property
    def p85(self) -> float:
        return float(np.percentile(self.values, 85)) if len(self.values) else math.nan


class TrafficCount(Summary):
    """The rows that the workbook and the page show.

    Attributes:
        arms: The junction's. There are none where the lines stand alone.
        lines: The crossings of each line in each direction.
        turns: Every movement by its arms, with None for an end that was not seen.
        flows: What `all` is the sum of. At a junction, each vehicle is in it as it enters.
        exits: Vehicles that were seen only as they left. Most are in `flows` too, with no exit.
        rows: All these, in the order in which they are shown.
        hourly: For each interval, the vehicles of the hour that begins with it, if that was seen,
            or if what was seen of it outnumbers every hour that was.
        peaks: The busiest hour of all, and then each morning's and afternoon's.
    """

    def __init__(self, camera: Camera, zone: tzinfo | None, units: Units) -> None:
        super().__init__(camera, *quarter_edges(camera.history, zone), zone)
        self.unit, self._unit_size, self.speed_band = _UNITS[units]
        passed = {passage.class_name for passage in self.passages}
        many = len(self.classes) - len(passed) > _MOST_EMPTY_CLASSES and passed
        self._shown = [n for n, name in enumerate(self.classes) if name in passed or not many]
        self.columns = [self.classes[n] for n in self._shown]
        self.factors = np.array([camera.scheme.pcu(name) for name in self.columns])
        self.arms = camera.junction.arms if camera.junction.is_linked else []
        self.lines = {
            way: Flow(self.way_names(way), self.crossings[way][:, self._shown], self.coverage[way])
            for way in dict.fromkeys(
                [way for arm in self.arms for way in arm[1:]] + [*self.crossings]
            )
        }
        ends = [*self.arms, None]
        self.turns = {pair: self._turn(*pair) for pair in product(ends, ends) if any(pair)}
        entering = [flow for (origin, _), flow in self.turns.items() if origin]
        self.flows = entering or list(self.lines.values())
        self.exits = [flow for (origin, _), flow in self.turns.items() if not origin]
        self.all = Flow(
            ("All vehicles", "entering" if self.arms else "both ways"),
            known_sum([flow.counts for flow in self.flows], 0),
            np.mean([flow.coverage for flow in self.flows], axis=0),
        )
        self.rows, self.whole = [*self.flows, self.all, *self.exits], slice(0, len(self.lengths))
        self._is_full = np.abs(self.lengths - self.interval) <= (1 - ENOUGH) * self.interval
        self._is_whole = self._is_full & (
            self.all.coverage * self.lengths >= ENOUGH * self.interval
        )
        self.hourly = self._rolling_hours()
        self.peaks = self._peaks()
        self.speeds = self._speeds()

    @property
    def peak(self) -> Peak | None:
        return self.peaks[0] if self.peaks else None

    @property
    def view(self) -> View | None:
        """The one nearest to the peak hour, or else to the middle of the count."""
        rows = self.peak.rows if self.peak else self.whole
        time = (self.edges[rows.start] + self.edges[rows.stop]) / 2
        views, own_time = self.history.views, self.history.own_time
        return min(
            views, key=lambda v: (not v.picture, abs(v.seconds(own_time) - time)), default=None
        )

    def way_names(self, way: Way) -> tuple[str, str]:
        """An arm's directions are "in" and "out", however it was drawn."""
        arm = next((arm for arm in self.arms if arm.name == way[0]), None)
        return (way[0], "in" if way == arm.inward else "out") if arm else way

    def pcu(self, classes: np.ndarray) -> float:
        return float(known_sum(classes * self.factors))

    def seen(self, flow: Flow, rows: slice = slice(None)) -> float:
        return float(np.average(flow.coverage[rows], weights=self.lengths[rows]))

    @staticmethod
    def shade(seen: float) -> str:
        return "unseen" if seen < 5e-5 else "partial" if seen < WHOLE else ""

    def hours(self) -> list[slice]:
        """The intervals of each hour of the clock."""
        starts = self.edges[:-1].tolist()
        if self.history.own_time:
            return _runs([start // HOUR for start in starts])
        times = (local_time(start, self.zone) for start in starts)
        return _runs([(time.date(), time.hour, time.utcoffset()) for time in times])

    def describe(self, rows: slice) -> str:
        return self.span(self.edges[rows.start], self.edges[rows.stop])

    def headline(self) -> str:
        """What the diagram shows."""
        if peak := self.peak:
            seen = self.seen(self.all, peak.rows)
            part = f", {seen:.0%} seen" if seen < WHOLE else ""
            return f"Vehicles in the peak hour, {self.describe(peak.rows)}{part}"
        return "Vehicles in the whole count"

    def why_no_peak(self) -> str:
        if HOUR % self.interval:
            return (
                f"There is no peak hour, as the records come in intervals of {self.interval:g} s."
            )
        if np.isnan(self.hourly).all():
            return "There is no peak hour, as no whole hour was seen."
        return "There is no peak hour, as no vehicle passed in a whole hour that was seen."

    def no_movement_note(self) -> str:
        lost = np.nansum([self.turns[arm, None].total() for arm in self.arms])
        left = np.nansum([flow.total() for flow in self.exits])
        return (
            f"Vehicles with no movement, seen to enter and not to leave: {lost:,.0f} "
            f"({lost / max(self.all.total(), 1):.1%}), which are in the total. Seen only as they "
            f"left: {left:,.0f}. These are mostly the same vehicles, and are not added again."
        )

    def facts(self) -> dict[str, str]:
        """What a reader must know of how the count was made."""
        history, reviewed = self.history, self.camera.reviewed
        first = max(min((p.start for p in self.periods), default=-math.inf), self.edges[0])
        last = min(max((p.end for p in self.periods), default=math.inf), self.edges[-1])
        seen = float(self.all.coverage @ self.lengths)
        share = min(seen / (last - first), 1) if last > first else 0
        scheme = self.camera.scheme
        lacking = ", ".join(name for name in scheme.classes if name not in scheme.sources)
        facts = {
            "Period": self.span(first, last, dated=True),
            "Clock": "; ".join(filter(None, (self.clock_name(), _CLOCKS.get(history.clock or "")))),
            "Seen": f"{share:.1%} of the period. What passed unseen is not estimated."
            if share < 0.9995
            else "the whole period",
            "Counted by": self.counted_by(),
            "Corrected": reviewed.describe(),
            "Left out": ", ".join(scheme.sources.get(None, [])),
            "Not counted": lacking and f"{lacking}, for which the model has no class",
        }
        return {name: text for name, text in facts.items() if text}

    def interval_speeds(self, way: Way) -> list[Speeds]:
        passages = [each for each in self.passages if each.way == way]
        groups = defaultdict(list)
        indices = interval_at(self.edges, [each.time for each in passages]).tolist()
        for index, passage in zip(indices, passages, strict=True):
            groups[index].append(passage)
        return [self._measured(way, groups[index]) for index in range(len(self.lengths))]

    def charted_speeds(self) -> list[Speeds]:
        """The directions in which speeds were measured. At a junction, those on the way in."""
        measured = [each for each in self.speeds if len(each.values)]
        return [each for each in measured if self.arms and each.names[1] == "in"] or measured

    def speed_bands(self) -> list[int]:
        """Their lower ends. The last has no upper end."""
        fastest = max(each.values.max(initial=0) for each in self.speeds)
        bands = min(int(fastest // self.speed_band) + 1, _MOST_BANDS)
        return [number * self.speed_band for number in range(bands)]

    def _turn(self, origin: Arm | None, destination: Arm | None) -> Flow:
        counts, coverage = self.movement(origin, destination)
        to = destination.name if destination else NO_EXIT
        names = (origin.name if origin else NO_ENTRY, to + " (U-turn)" * (origin == destination))
        return Flow(names, counts[:, self._shown], coverage)

    def _rolling_hours(self) -> np.ndarray:
        """An hour that was seen in part had at least its vehicles, so a lesser one is no peak."""
        totals = np.nansum(self.all.counts, 1)
        whole, partial = (
            self._by_hour(np.where(known, totals, np.nan))
            for known in (self._is_whole, self._is_full)
        )
        hourly = whole.copy()
        for half in self._halves() if not np.isnan(whole).all() else []:
            most = np.nanmax(whole if np.isnan(whole[half]).all() else whole[half])
            hourly[half] = np.where(partial[half] > most, partial[half], whole[half])
        return hourly

    def _by_hour(self, totals: np.ndarray) -> np.ndarray:
        hourly = np.full(len(totals), np.nan)
        if HOUR % self.interval == 0 and (steps := int(HOUR // self.interval)) <= len(totals):
            hourly[: len(totals) - steps + 1] = np.convolve(totals, np.ones(steps), "valid")
        return hourly

    def _halves(self) -> list[slice]:
        """The intervals of each morning and afternoon."""
        if self.history.own_time:
            return [self.whole]
        times = (local_time(start, self.zone) for start in self.edges[:-1].tolist())
        return _runs([(time.date(), time.hour < 12) for time in times])

    def _peaks(self) -> list[Peak]:
        halves = [half for half in self._halves() if (self.hourly[half] > 0).any()]
        peaks = [self._peak("Peak hour", self.whole)] if halves else []
        for half in halves if len(halves) > 1 else []:
            is_morning = local_time(self.edges[half.start], self.zone).hour < 12
            peaks.append(self._peak("AM peak" if is_morning else "PM peak", half))
        return peaks

    def _peak(self, name: str, among: slice) -> Peak:
        first = among.start + int(np.nanargmax(self.hourly[among]))
        rows, vehicles = slice(first, first + int(HOUR // self.interval)), float(self.hourly[first])
        busiest = float(known_sum(self.all.counts[rows], 1).max())
        has_factor = self.interval == QUARTER and self._is_whole[rows].all()
        factor = vehicles / (4 * busiest) if has_factor else None
        return Peak(name, among, rows, vehicles, factor)

    def _speeds(self) -> list[Speeds]:
        """Each line and direction's, or none at all where no speed was measured."""
        speeds = [
            self._measured(way, [each for each in self.passages if each.way == way])
            for way in self.lines
        ]
        return speeds if any(len(each.values) for each in speeds) else []

    def _measured(self, way: Way, passages: Sequence[Passage]) -> Speeds:
        speeds = [p.record.speed for p in passages if p.record and p.record.speed is not None]
        crossings = sum(each.vehicles for each in passages)
        return Speeds(self.way_names(way), crossings, np.array(speeds) / self._unit_size)


def band_counts(speeds: Speeds, bands: Sequence[int]) -> list[int]:
    return np.histogram(speeds.values, np.append(bands, np.inf))[0].tolist()


def _runs(keys: Sequence[object]) -> list[slice]:
    runs = (list(run) for _, run in groupby(range(len(keys)), keys.__getitem__))
    return [slice(run[0], run[-1] + 1) for run in runs]
