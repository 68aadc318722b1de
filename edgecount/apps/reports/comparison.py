"""`evaluate RECORDS --truth`: the crossings of a stream against a count that people made."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgecount.apps.reports.cameras import Camera, revised_cameras
from edgecount.apps.reports.intervals import HOUR
from edgecount.apps.reports.manual import Tally, read_manual
from edgecount.apps.reports.manual_times import ManualClock, Span
from edgecount.apps.reports.places import Place, Places
from edgecount.apps.reports.scheme import plain
from edgecount.apps.reports.sources import Sources, read_sources
from edgecount.apps.reports.summary import Summary
from edgecount.apps.reports.traffic import ENOUGH
from edgecount.tables import Record
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import PathName, Text, as_paths, checked

log = logging.getLogger(__name__)

ALL = "all"
GOOD_GEH = 5.0


@dataclass(frozen=True)
class Comparison:
    """Every row has `manual`, `counted`, `error`, `relative_error` and `geh`.

    Attributes:
        summary: Those figures for all vehicles, and for each of the `classes` and `places`.
        intervals: A row for each interval, place and class, and one with the class "all".
    """

    summary: Record
    intervals: list[Record]


class _Compared(NamedTuple):
    span: Span
    place: Place
    manual: Counter[str]
    counted: Counter[str]
    coverage: float


@checked
def compare_counts(
    records: PathName | Sequence[PathName],
    truth: PathName,
    time_zone: Text | None = None,
    *,
    scheme: PathName | None = None,
) -> Comparison:
    """Compare the crossings of `watch` with a manual count, by interval and class.

    Corrections that lie beside the records are applied. Intervals of which under 90% was seen are
    left out of the summary, unless there are no others.

    Args:
        records: Files of JSON Lines, or a store.
        truth: A CSV file. A row has an interval's start, where it was counted, and either a class
            and its count, or a count for each class or place.
        time_zone: That of the file's times. By default as in `report`.
        scheme: As in `report`, where the manual count has a survey's classes.
    """
    sources = read_sources(as_paths("records", records), time_zone)
    cameras = [camera for camera in revised_cameras(sources, scheme) if camera.history.ways]
    if not cameras:
        raise EdgecountError(f"{sources.name} has no crossings; give edgecount watch a line")
    places, classes = Places(cameras), _Classes(cameras)
    tallies = read_manual(Path(truth), classes.knows, places.knows)
    groups = _grouped(tallies, places, classes, sources)
    summaries = {
        id(camera): Summary(camera, HOUR, np.unique(spans), sources.zone)
        for camera in cameras
        if (spans := [span for span, place in groups if place.camera is camera])
    }
    rows = [_compare(summaries[id(key[1].camera)], *key, manual) for key, manual in groups.items()]
    scored = _scored(rows, truth, sources)
    names = _class_names(scored, classes, sources.warnings)
    for warning in sources.warnings:
        log.warning("%s", warning)
    intervals = [
        each for row in rows for each in _interval_rows(row, names, summaries[id(row.place.camera)])
    ]
    return Comparison(_summary(scored, len(rows), names, cameras), intervals)


def geh(counted: float, manual: float, seconds: float) -> float:
    """The GEH statistic of two counts over the same time, as flows in an hour."""
    both = counted + manual
    return math.sqrt(2 * (counted - manual) ** 2 / both * HOUR / seconds) if both else 0.0


class _Classes:
    """The records' name for what a person wrote."""

    def __init__(self, cameras: Sequence[Camera]) -> None:
        self._scheme = cameras[0].scheme
        self.counted = self._scheme.in_order([name for name in self._scheme.sources if name])
        self._names = {plain(name): name for name in self.counted}

    def knows(self, name: str) -> bool:
        return plain(name) in self._names or self._scheme.knows(name)

    def name(self, written: str) -> str | None:
        name = self._names.get(plain(written)) or self._scheme.survey_class(written)
        return name and self._names.setdefault(plain(name), name)


def _grouped(
    tallies: Sequence[Tally], places: Places, classes: _Classes, sources: Sources
) -> dict[tuple[Span, Place], Counter[str]]:
    """The manual count of each interval and place, by class."""
    by_camera: dict[int, list[tuple[Tally, Place]]] = defaultdict(list)
    for tally in tallies:
        place = places.find(tally)
        by_camera[id(place.camera)].append((tally, place))
    groups: dict[tuple[Span, Place], Counter[str]] = defaultdict(Counter)
    lines: dict[object, int] = {}
    for placed in by_camera.values():
        history = placed[0][1].camera.history
        whole = (min(a for a, _ in history.spans), max(b for _, b in history.spans))
        clock = ManualClock(whole, bool(history.own_time), sources.zone)
        spans = clock.intervals([tally.when for tally, _ in placed])
        for tally, place in placed:
            key, line = (spans[tally.when[1:]], place), tally.row.line
            earlier = lines.setdefault((key, plain(tally.class_name or ALL)), line.number)
            if earlier != line.number:
                raise line.error(
                    f"line {earlier} has this interval, place and class already; remove one, or "
                    "tell them apart in a column named date, line, direction, from, to or class"
                )
            if name := classes.name(tally.class_name) if tally.class_name else ALL:
                groups[key][name] += tally.vehicles
    return dict(sorted(groups.items(), key=lambda group: group[0][0]))


def _compare(summary: Summary, span: Span, place: Place, manual: Counter[str]) -> _Compared:
    rows = slice(*np.searchsorted(summary.edges, span).tolist())
    for period in summary.lumped:
        if any(period.start + 1e-3 < edge < period.end - 1e-3 for edge in span):
            raise EdgecountError(
                f"the records have only sums for {summary.span(period.start, period.end)}, which "
                "the manual count divides; give records with their crossings, or longer intervals"
            )
    counts, coverage = place.tables(summary)
    vehicles = np.nansum(counts[rows], axis=0).astype(int).tolist()
    counted = Counter(dict(zip(summary.classes, vehicles, strict=True)))
    counted[ALL], manual[ALL] = sum(vehicles), manual.get(ALL, manual.total())
    seen = float(np.average(coverage[rows], weights=summary.lengths[rows]))
    return _Compared(span, place, manual, counted, round(seen, 4))


def _scored(rows: Sequence[_Compared], truth: PathName, sources: Sources) -> list[_Compared]:
    seen = [row for row in rows if row.coverage or row.counted[ALL]]
    if not seen:
        history = sources.histories[0]
        remedy = "check its dates, and `time_zone`"
        if history.own_time:
            remedy = (
                "the recording has no clock, so count it again with edgecount watch --start TIME"
            )
        raise EdgecountError(f"{truth} has no interval that the records saw; {remedy}")
    scored = [row for row in seen if row.coverage >= ENOUGH]
    if not scored:
        sources.warnings.append("every interval was seen only in part, and nothing is scaled up")
    return scored or seen


def _class_names(rows: Sequence[_Compared], classes: _Classes, warnings: list[str]) -> list[str]:
    """A count that has no classes is compared only as a whole."""
    written = list(dict.fromkeys(name for row in rows for name in row.manual if name != ALL))
    if unknown := [name for name in written if name not in classes.counted]:
        warnings.append(
            f"the records have no class {', '.join(unknown)}; a `scheme` maps the classes of both "
            "counts to one set"
        )
    counted = [n for n in classes.counted if n in written or any(row.counted[n] for row in rows)]
    if written and (missing := [name for name in counted if name not in written]):
        warnings.append(f"the manual count has no {', '.join(missing)}, which is taken as none")
    return [*counted, *unknown] if written else []


def _figures(rows: Iterable[_Compared], name: str) -> Record:
    rows = list(rows)
    manual, counted = sum(r.manual[name] for r in rows), sum(r.counted[name] for r in rows)
    seconds, reached = 0.0, -math.inf
    for start, end in sorted({row.span for row in rows}):
        seconds, reached = seconds + max(end - max(start, reached), 0), max(reached, end)
    return {
        "manual": manual,
        "counted": counted,
        "error": counted - manual,
        "relative_error": round((counted - manual) / manual, 4) if manual else None,
        "geh": round(geh(counted, manual, seconds), 2),
    }


def _interval_rows(row: _Compared, names: Sequence[str], summary: Summary) -> list[Record]:
    start, end = map(summary.stamp, row.span)
    head = {"start": start, "end": end, "place": row.place.name, "coverage": row.coverage}
    unknown = dict.fromkeys(("counted", "error", "relative_error", "geh"))
    unknown = {} if row.coverage or row.counted[ALL] else unknown
    return [{**head, "class": name, **_figures([row], name), **unknown} for name in (*names, ALL)]


def _summary(
    rows: Sequence[_Compared], stated: int, names: Sequence[str], cameras: Sequence[Camera]
) -> Record:
    places = dict.fromkeys(row.place for row in rows)
    good = sum(_figures([row], ALL)["geh"] < GOOD_GEH for row in rows)
    return {
        "type": "comparison",
        **_figures(rows, ALL),
        "compared": len(rows),
        "left_out": stated - len(rows),
        "geh_under_5": round(good / len(rows), 4),
        "corrected": sum(len(camera.reviewed.changes) for camera in cameras),
        "classes": {name: _figures(rows, name) for name in names},
        "places": {p.name: _figures((r for r in rows if r.place == p), ALL) for p in places},
    }
