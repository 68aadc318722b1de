"""Bars and curves over time, with what was not seen shown behind them."""

import math
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby

import numpy as np

from edgecount.apps.reports.intervals import DAY, HOUR, local_edges, local_time
from edgecount.apps.reports.occupancy import IN_VIEW, Level
from edgecount.apps.reports.summary import Summary, Timeline
from edgecount.apps.reports.traffic import WHOLE, Speeds, TrafficCount, band_counts
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot

_WIDTH, _HEIGHT = 860, 150
_MOST_BARS, _CURVE_STEPS = 288, 430
_NOT_SEEN, _SEEN_IN_PART, _UNKNOWN = "#c9cfd8", "#fbe9b7", "#9aa4b2"
_PEAK, _CLASS_COLOURS = "#2166c026", (*COLOURS, "#00a3a3", "#c2569a", "#8a6d1f")
_MINUTE, _FEWEST_BARS, MOST_LEVELS = 60, 3, 24
_STAY_BANDS = [HOUR * hours for hours in (0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 24)]
_TICK_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(_MINUTE * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(HOUR * hours for hours in (1, 2, 3, 6, 12)),
    *(DAY * 2**power for power in range(20)),
)


def flow_chart(count: TrafficCount, finer: Summary) -> Plot | None:
    """All vehicles by class. A short count is shown in the `finer` intervals, or not at all."""
    summary = count if len(count.lengths) > 4 or count.interval < finer.interval else finer
    ways = [arm.inward for arm in count.arms] or list(summary.crossings)
    counts = np.nansum([summary.crossings[way] for way in ways], axis=0)
    if len(counts) < _FEWEST_BARS or not counts.any():
        return None
    merged = math.ceil(len(counts) / _MOST_BARS)
    firsts = np.arange(0, len(counts), merged)
    edges, counts = (
        np.append(summary.edges[firsts], summary.edges[-1]),
        np.add.reduceat(counts, firsts),
    )
    seen = np.mean([summary.coverage[way] for way in ways], axis=0) * summary.lengths
    title = f"in each {duration(merged * summary.interval)}"
    up = Axis.linear(title, max(counts.sum(axis=1).max(), 4))
    plot = _backdrop(summary, up, edges, np.add.reduceat(seen, firsts) / np.diff(edges))
    if count.peak and merged == 1:
        start, end = count.edges[[count.peak.rows.start, count.peak.rows.stop]].tolist()
        plot.area(_box(start, end, 0, up.high), _PEAK)
        plot.explain("peak hour", _PEAK, "square")
    colours = dict(
        zip(np.flatnonzero(counts.sum(axis=0)).tolist(), cycle(_CLASS_COLOURS), strict=False)
    )
    for index, kind in np.argwhere(counts).tolist():
        (start, end), below = edges[index : index + 2].tolist(), counts[index, :kind].sum()
        title = f"From {summary.clock(start)}: {summary.classes[kind]} {counts[index, kind]:.0f}"
        plot.area(_bar(start, end, below, below + counts[index, kind]), colours[kind], title)
    for kind, colour in colours.items():
        plot.explain(summary.classes[kind], colour, "square")
    return plot


def speed_charts(count: TrafficCount) -> Iterator[tuple[Speeds, Plot]]:
    """Each has a line at the 85th percentile."""
    bands, width = count.speed_bands(), count.speed_band
    step = 1 + len(bands) // 10
    ticks = {float(at): f"{at:g}" for at in np.append(bands, bands[-1] + width)[::step]}
    for speeds in count.charted_speeds():
        counts = band_counts(speeds, bands)
        up = Axis.linear("vehicles", max(1.1 * max(counts), 4))
        plot = Plot(Axis(count.unit, 0, bands[-1] + width, ticks), up, 360, 110)
        for low, vehicles in zip(bands, counts, strict=True):
            plot.area(_bar(low, low + width, 0, vehicles), COLOURS[0], f"From {low}: {vehicles}")
        p85 = min(speeds.p85, plot.x.high)
        plot.line([(p85, 0), (p85, up.high)], COLOURS[4])
        yield speeds, plot


def stay_chart(lengths: Sequence[float]) -> Plot | None:
    if not lengths:
        return None
    stays = np.histogram(lengths, [0, *_STAY_BANDS, np.inf])[0].tolist()
    names = [f"to {duration(end)}" for end in _STAY_BANDS] + ["longer"]
    across = Axis("", 0, len(names), {number + 0.5: name for number, name in enumerate(names)})
    shares = [100 * each / len(lengths) for each in stays]
    plot = Plot(across, Axis.linear("% of stays", max(shares)), _WIDTH + 240, _HEIGHT)
    for number, (share, each) in enumerate(zip(shares, stays, strict=True)):
        plot.area(_bar(number, number + 1, 0, share), COLOURS[0], f"{each:,}")
    return plot


def level_charts(timeline: Timeline) -> list[tuple[str, Plot]]:
    """Of the first levels that have something to show. What is in view says little of a road."""
    levels = list(timeline.history.occupancy.levels.items())[:MOST_LEVELS]
    wanted = (each for each in levels if each[0] != IN_VIEW or not timeline.history.ways)
    return [(name, plot) for name, level in wanted if (plot := _level_chart(timeline, level))]


def _level_chart(timeline: Timeline, level: Level) -> Plot | None:
    """Unknown spaces hang from the capacity, so that only those known to be free stay white."""
    edges = np.linspace(timeline.edges[0], timeline.edges[-1], _CURVE_STEPS + 1)
    coverage, (means, unknown, capacity) = level.between(edges)
    if not (most := np.nan_to_num([means, capacity]).max()):
        return None
    plot = _backdrop(timeline, Axis.linear("mean", max(float(most), 4)), edges, coverage)
    for steps in _stretches(~np.isnan(means)):
        curve = _curve(edges, means, steps)
        plot.area([(curve[0][0], 0), *curve, (curve[-1][0], 0)], COLOURS[0] + "33")
        plot.line(curve, COLOURS[0])
    for steps in (hidden := _stretches(unknown > 0.005)):
        low, high = _curve(edges, capacity - unknown, steps), _curve(edges, capacity, steps)
        plot.area(low + high[::-1], _UNKNOWN)
    for steps in (limited := _stretches(capacity > 0.005)):
        plot.line(_curve(edges, capacity, steps), COLOURS[4])
    if limited:
        plot.explain(f"capacity, {np.nanmax(capacity):.0f}", COLOURS[4], "line")
    if hidden:
        plot.explain("unknown spaces", _UNKNOWN, "square")
    return plot


def duration(seconds: float) -> str:
    for unit, name in ((DAY, "d"), (HOUR, "h"), (_MINUTE, "min")):
        if seconds >= 2 * unit or (seconds >= unit and seconds % unit == 0):
            return f"{round(seconds / unit, 1):g} {name}"
    return f"{seconds:.3g} s"


def _backdrop(timeline: Timeline, up: Axis, edges: np.ndarray, shares: np.ndarray) -> Plot:
    """The axes, and the stretches that were seen in part or not at all."""
    plot = Plot(_time_axis(timeline), up, _WIDTH, _HEIGHT)
    for colour, text, shaded in (
        (_NOT_SEEN, "not seen", shares < 1e-4),
        (_SEEN_IN_PART, "seen in part", (shares >= 1e-4) & (shares < WHOLE)),
    ):
        for steps in _stretches(shaded):
            plot.area(_box(edges[steps[0]], edges[steps[-1] + 1], 0, up.high), colour)
        if shaded.any():
            plot.explain(text, colour, "square")
    return plot


def _stretches(chosen: np.ndarray) -> list[list[int]]:
    """The indices of each run of true values."""
    return [list(run) for true, run in groupby(range(len(chosen)), chosen.__getitem__) if true]


def _curve(edges: np.ndarray, values: np.ndarray, steps: list[int]) -> list[tuple[float, float]]:
    times, heights = edges.tolist(), values.tolist()
    return [(times[index + end], heights[index]) for index in steps for end in (0, 1)]


def _bar(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    margin = 0.08 * (right - left)
    return _box(left + margin, right - margin, low, high)


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


def _time_axis(timeline: Timeline) -> Axis:
    first, last = timeline.edges[[0, -1]].tolist()
    step = next(step for step in _TICK_STEPS if (last - first) / step <= 10)
    if timeline.history.own_time:
        times = np.arange(math.ceil(first / step) * step, last + 1e-6, step).tolist()
        ticks = {time: f"{time // 60:.0f}:{time % 60:02.0f}" for time in times}
        return Axis("minutes and seconds of the recording", first, last, ticks)
    form = "%d %b" if step >= DAY else "%a %H:%M" if last - first > DAY else "%H:%M"
    form = "%b %Y" if step > 32 * DAY else form + ":%S" * (step < _MINUTE)
    times = [at for at in local_edges(first, last, step, timeline.zone) if first <= at <= last]
    return Axis("", first, last, {at: local_time(at, timeline.zone).strftime(form) for at in times})
