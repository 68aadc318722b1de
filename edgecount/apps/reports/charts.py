"""Bars and curves over time, with what was not seen shown behind them."""

import math
from collections.abc import Iterator
from itertools import cycle, groupby

import numpy as np

from edgecount.apps.reports.intervals import DAY, local_edges, local_time
from edgecount.apps.reports.occupancy import Level
from edgecount.apps.reports.summary import Summary
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot

_WIDTH, _HEIGHT = 860, 150
_MOST_BARS, _CURVE_STEPS = 288, 430
_NOT_SEEN, _SEEN_IN_PART, _UNKNOWN = "#c9cfd8", "#fbe9b7", "#9aa4b2"
_MINUTE, _HOUR = 60, 3600
_TICK_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(_MINUTE * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * hours for hours in (1, 2, 3, 6, 12)),
    *(DAY * 2**power for power in range(20)),
)


def flow_charts(summary: Summary) -> Iterator[tuple[str, Plot]]:
    """One for each line and direction, all to one scale. Over a long time, intervals are merged."""
    lengths = np.diff(summary.edges)
    merged = math.ceil(len(lengths) / _MOST_BARS)
    firsts = np.arange(0, len(lengths), merged)
    edges = np.append(summary.edges[firsts], summary.edges[-1])
    sums = {way: np.add.reduceat(counts, firsts) for way, counts in summary.crossings.items()}
    most = max(counts.sum(axis=1).max() for counts in sums.values())
    up = Axis.linear(f"in each {duration(merged * summary.interval)}", max(most, 4))
    colours = dict(zip(summary.classes, cycle(COLOURS), strict=False))
    for (line, direction), counts in sums.items():
        seen = np.add.reduceat(summary.coverage[line, direction] * lengths, firsts)
        plot = _backdrop(summary, up, edges, seen / np.diff(edges))
        for index, kind in np.argwhere(counts).tolist():
            name, count = summary.classes[kind], counts[index, kind]
            (start, end), below = edges[index : index + 2].tolist(), counts[index, :kind].sum()
            margin, title = 0.08 * (end - start), f"From {summary.stamp(start)}: {name} {count}"
            plot.area(
                _box(start + margin, end - margin, below, below + count), colours[name], title
            )
        for name, colour in colours.items():
            plot.explain(name, colour, "square")
        yield f"{line}, {direction}", plot


def level_chart(summary: Summary, level: Level) -> Plot:
    """Unknown spaces hang from the capacity, so that only those known to be free stay white."""
    edges = np.linspace(summary.edges[0], summary.edges[-1], _CURVE_STEPS + 1)
    coverage, (means, unknown, capacity) = level.between(edges)
    most = max(np.nan_to_num([means, capacity]).max(), 4)
    plot = _backdrop(summary, Axis.linear("mean", most), edges, coverage)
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
    for unit, name in ((DAY, "d"), (_HOUR, "h"), (_MINUTE, "min")):
        if seconds >= 2 * unit or (seconds >= unit and seconds % unit == 0):
            return f"{seconds / unit:.3g} {name}"
    return f"{seconds:.3g} s"


def _backdrop(summary: Summary, up: Axis, edges: np.ndarray, shares: np.ndarray) -> Plot:
    """The axes, and the stretches that were seen in part or not at all."""
    plot = Plot(_time_axis(summary), up, _WIDTH, _HEIGHT)
    for colour, text, shaded in (
        (_NOT_SEEN, "not seen", shares < 1e-4),
        (_SEEN_IN_PART, "seen in part", (shares >= 1e-4) & (shares < 0.98)),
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
    return [(edges[index + end], values[index]) for index in steps for end in (0, 1)]


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


def _time_axis(summary: Summary) -> Axis:
    first, last = summary.edges[[0, -1]].tolist()
    step = next(step for step in _TICK_STEPS if (last - first) / step <= 10)
    if summary.history.recorded:
        times = np.arange(math.ceil(first / step) * step, last + 1e-6, step).tolist()
        ticks = {time: f"{time // 60:.0f}:{time % 60:02.0f}" for time in times}
        return Axis("minutes and seconds of the recording", first, last, ticks)
    form = "%d %b" if step >= DAY else "%a %H:%M" if last - first > DAY else "%H:%M"
    form = "%b %Y" if step > 32 * DAY else form + ":%S" * (step < _MINUTE)
    times = [at for at in local_edges(first, last, step, summary.zone) if first <= at <= last]
    return Axis("", first, last, {at: local_time(at, summary.zone).strftime(form) for at in times})
