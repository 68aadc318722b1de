"""How spaces were used: occupancy, length of stay, turnover and overstays."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from edgecount.apps.reports.history import History
from edgecount.apps.reports.intervals import DAY, HOUR
from edgecount.apps.reports.occupancy import TAKEN, Level
from edgecount.apps.reports.summary import Timeline
from edgecount.tables import Record
from edgecount_runtime.store import State, site_spaces
from edgecount_runtime.system import natural_order

DEFAULT_MAX_STAY = 2.0  # hours
USE_COLUMNS = (
    *("level", "camera", "bay", "capacity", "occupancy", "unknown_share", "unknown_hours"),
    *("arrivals", "turnover_per_day", "whole_stays", "mean_stay_minutes", "median_stay_minutes"),
    *("longest_stay_minutes", "overstays"),
)
OVERSTAY_COLUMNS = ("camera", "bay", "arrived", "left", "minutes", "arrival_seen", "leaving_seen")

_LONGEST_BLINK = 300.0  # seconds out of sight after which a bay may hold another vehicle


class Stay(NamedTuple):
    """Where an end was not seen, it lasted at least this long."""

    start: float
    end: float
    began: bool
    ended: bool


@dataclass
class Use:
    """Of one zone or of many. Only bays have stays.

    Attributes:
        taken, known, asked: Seconds times spaces: taken, with a known state, and in all.
        bays_known: The part of `known` that is bays'.
        lengths: Of the stays that began in the period, and were seen from end to end.
    """

    spaces: int = 0
    taken: float = 0.0
    known: float = 0.0
    asked: float = 0.0
    bays_known: float = 0.0
    arrivals: int = 0
    lengths: list[float] = field(default_factory=list)
    overstays: list[Stay] = field(default_factory=list)

    @classmethod
    def total(cls, uses: Iterable["Use"]) -> "Use":
        total = cls()
        for use in uses:
            for name, value in vars(use).items():
                vars(total)[name] += value
        return total

    def figures(self) -> Record:
        """Shares and rates are of the time that was known. What cannot be said is None."""
        minutes = np.array(self.lengths) / 60
        unknown = max(self.asked - self.known, 0)
        figures: dict[str, float | None] = dict.fromkeys(USE_COLUMNS[3:])
        figures |= {
            "capacity": self.spaces,
            "occupancy": round(self.taken / self.known, 4) if self.known else None,
            "unknown_share": round(unknown / self.asked, 4),
            "unknown_hours": round(unknown / self.spaces / HOUR, 2),
        }
        if self.bays_known:
            figures |= {
                "arrivals": self.arrivals,
                "turnover_per_day": round(self.arrivals * DAY / self.bays_known, 2),
                "whole_stays": len(minutes),
                "overstays": len(self.overstays),
            }
        if len(minutes):
            lengths = {
                "mean": minutes.mean(),
                "median": np.median(minutes),
                "longest": minutes.max(),
            }
            figures |= {f"{name}_stay_minutes": round(float(n), 1) for name, n in lengths.items()}
        return figures


class Parking:
    """The spaces of one camera, or of the site, from a timeline's first record to its last.

    Attributes:
        zones: Each zone's use, sorted by name.
    """

    def __init__(self, timeline: Timeline, span: tuple[float, float], max_stay: float) -> None:
        self.timeline, self.span, self.max_stay = timeline, span, max_stay
        occupancy = timeline.history.occupancy
        states = defaultdict(list)
        for state in occupancy.states:
            states[state.zone].append(state)
        self.zones = {
            name: self._use(states[name], occupancy.capacities[name])
            for name in sorted(occupancy.capacities, key=natural_order)
        }
        self.total = Use.total(self.zones.values())

    def _use(self, states: Sequence[State], capacity: int) -> Use:
        first, last = self.span
        use = Use(capacity, asked=capacity * (last - first))
        for _, start, end, taken, unknown, size, _, _ in states:
            if end > first and start < last:
                seconds = min(end, last) - max(start, first)
                use.taken += taken * seconds
                use.known += ((size or 0) - unknown) * seconds
        if capacity != 1:
            return use
        use.bays_known = use.known
        for stay in _stays(states):
            if stay.began and first <= stay.start < last:
                use.arrivals += 1
                use.lengths += [stay.end - stay.start] if stay.ended else []
            if stay.end - stay.start > self.max_stay and stay.end > first and stay.start < last:
                use.overstays.append(stay)
        return use


class CarPark:
    """The cameras that have spaces, and the site that they make where they share a clock.

    Attributes:
        site: None with fewer than two such cameras.
        shared: The bays that several cameras see, with those cameras' names.
    """

    def __init__(
        self, timelines: Sequence[Timeline], site: Timeline | None, max_stay: float
    ) -> None:
        self.site = Parking(site, _span(site.history), max_stay) if site else None
        self.cameras = []
        for timeline in timelines:
            history = timeline.history
            span = self.site.span if self.site and not history.own_time else _span(history)
            if history.occupancy.capacities and span[1] > span[0]:
                self.cameras.append(Parking(timeline, span, max_stay))
        self.shared: dict[str, list[str]] = defaultdict(list)
        for camera in self.cameras:
            for name in camera.zones:
                if self._is_shared(camera, name):
                    self.shared[name].append(camera.timeline.history.name)

    @property
    def names(self) -> list[str]:
        return [camera.timeline.history.name for camera in self.cameras]

    def camera_totals(self) -> dict[str, Use]:
        return {camera.timeline.history.name: camera.total for camera in self.cameras}

    def own_zones(self, camera: Parking) -> dict[str, Use]:
        return {
            name: use for name, use in camera.zones.items() if not self._is_shared(camera, name)
        }

    def shared_zones(self) -> dict[str, Use]:
        zones = self.site.zones if self.site else {}
        return {name: use for name, use in zones.items() if name in self.shared}

    def use_rows(self) -> Iterator[Record]:
        """The site's, each camera's, and then each bay's once."""
        sites = [self.site] if self.site else self.cameras if len(self.cameras) == 1 else []
        for site in sites:
            yield {"level": "site", **site.total.figures()}
        for name, use in self.camera_totals().items():
            yield {"level": "camera", "camera": name, **use.figures()}
        for _, cameras, name, use in self._zones():
            level = "bay" if use.spaces == 1 else "zone"
            yield {"level": level, "camera": cameras, "bay": name, **use.figures()}

    def overstay_rows(self) -> Iterator[Record]:
        for parking, cameras, name, use in self._zones():
            stamp = parking.timeline.stamp
            for start, end, began, ended in use.overstays:
                cells = (cameras, name, stamp(start), stamp(end), round((end - start) / 60, 1))
                yield dict(zip(OVERSTAY_COLUMNS, (*cells, began, ended), strict=True))

    def _zones(self) -> Iterator[tuple[Parking, str, str, Use]]:
        for name, use in self.shared_zones().items():
            yield self.site or self.cameras[0], " + ".join(self.shared[name]), name, use
        for camera in self.cameras:
            for name, use in self.own_zones(camera).items():
                yield camera, camera.timeline.history.name, name, use

    def _is_shared(self, camera: Parking, name: str) -> bool:
        history = camera.timeline.history
        if not self.site or history.own_time:
            return False
        return name in self.site.zones and f"{history.name}/{name}" not in self.site.zones


def site_history(histories: Sequence[History]) -> History | None:
    """The spaces of several cameras as those of one, which has no name."""
    parts = [each for each in histories if each.occupancy.capacities and not each.own_time]
    if len(parts) < 2:
        return None
    site = History("", False, window=parts[0].window)
    site.spans = list(chain(*(each.spans for each in parts)))
    site.models = {name: licence for each in parts for name, licence in each.models.items()}
    spaces = site.occupancy
    spaces.capacities, spaces.states = site_spaces(
        {each.name: (each.occupancy.capacities, each.occupancy.states) for each in parts}
    )
    level = Level.of_spaces(spaces.states, sum(spaces.capacities.values()))
    spaces.levels[f"the site's {TAKEN}"] = level
    return site if _span(site)[1] > _span(site)[0] else None


def _span(history: History) -> tuple[float, float]:
    """The window, or where that is open, as far as the records go."""
    first, last = history.window
    return (
        first if math.isfinite(first) else min(start for start, _ in history.spans),
        last if math.isfinite(last) else max(end for _, end in history.spans),
    )


def _stays(states: Sequence[State]) -> list[Stay]:
    """A bay's. A short time out of sight, as behind a bus or in a restart, breaks none."""
    stays: list[Stay] = []
    seen_until, was_taken = -math.inf, False
    for _, start, end, taken, _, _, began, ended in states:
        follows = start - seen_until <= _LONGEST_BLINK
        if taken and was_taken and follows and not began:
            stays[-1] = stays[-1]._replace(end=end, ended=ended)
        elif taken:
            stays.append(Stay(start, end, began or follows, ended))
        elif was_taken and follows and not stays[-1].ended:
            stays[-1] = stays[-1]._replace(ended=True)
        seen_until, was_taken = end, bool(taken)
    return stays
