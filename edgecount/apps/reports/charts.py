"""Bars and curves over time, with what was not seen shown behind them."""

import math
from collections.abc import Iterator
from itertools import cycle, groupby

import numpy as np

from edgecount.apps.reports.history import Level
from edgecount.apps.reports.summary import Summary
from edgecount_runtime.outputs.pages import COLOURS, Axis, Plot

_WIDTH, _HEIGHT = 860, 150
_MOST_BARS, _CURVE_STEPS = 288, 430
_NOT_SEEN, _SEEN_IN_PART = "#c9cfd8", "#fbe9b7"
_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TICK_STEPS = (
    *(1, 2, 5, 10, 15, 30),
    *(_MINUTE * minutes for minutes in (1, 2, 5, 10, 15, 30)),
    *(_HOUR * hours for hours in (1, 2, 3, 6, 12)),
    *(_DAY * 2**power for power in range(16)),
)


def flow_charts(summary: Summary) -> Iterator[tuple[str, Plot]]:
    """One for each line and direction, all to one scale. Over a long time, intervals are merged."""
    merged = math.ceil(len(summary.coverage) / _MOST_BARS)
    firsts = np.arange(0, len(summary.coverage), merged)
    edges = np.append(summary.edges[firsts], summary.edges[-1])
    seen = np.add.reduceat(summary.coverage * np.diff(summary.edges), firsts)
    sums = {way: np.add.reduceat(counts, firsts) for way, counts in summary.crossings.items()}
    most = max(counts.sum(axis=1).max() for counts in sums.values())
    up = Axis.linear(f"in each {duration(merged * summary.interval)}", max(most, 4))
    colours = dict(zip(summary.classes, cycle(COLOURS), strict=False))
    for (line, direction), counts in sums.items():
        plot = _backdrop(summary, up, edges, seen)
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
    edges = np.linspace(summary.edges[0], summary.edges[-1], _CURVE_STEPS + 1)
    seen, means = level.between(edges)
    most = max(level.capacity or 0, np.nan_to_num(means).max(), 4)
    plot = _backdrop(summary, Axis.linear("mean", most), edges, seen)
    for unknown, run in groupby(range(_CURVE_STEPS), lambda index: math.isnan(means[index])):
        if not unknown:
            steps = [(edges[index + end], means[index]) for index in run for end in (0, 1)]
            plot.area([(steps[0][0], 0), *steps, (steps[-1][0], 0)], COLOURS[0] + "33")
            plot.line(steps, COLOURS[0])
    if level.capacity:
        plot.line([(edge, level.capacity) for edge in edges[[0, -1]]], COLOURS[4])
        plot.explain(f"capacity, {level.capacity:g}", COLOURS[4], "line")
    return plot


def duration(seconds: float) -> str:
    for unit, name in ((_DAY, "d"), (_HOUR, "h"), (_MINUTE, "min")):
        if seconds >= 2 * unit or (seconds >= unit and seconds % unit == 0):
            return f"{seconds / unit:.3g} {name}"
    return f"{seconds:.3g} s"


def _backdrop(summary: Summary, up: Axis, edges: np.ndarray, seen: np.ndarray) -> Plot:
    """The axes, and the stretches that were seen in part or not at all."""
    plot = Plot(_time_axis(summary), up, _WIDTH, _HEIGHT)
    shares = seen / np.maximum(np.diff(edges), 1e-9)
    colours = np.select([shares < 1e-4, shares < 0.98], [_NOT_SEEN, _SEEN_IN_PART], "").tolist()
    for colour, run in groupby(range(len(colours)), colours.__getitem__):
        if colour:
            steps = list(run)
            plot.area(_box(edges[steps[0]], edges[steps[-1] + 1], 0, up.high), colour)
    for colour, text in ((_NOT_SEEN, "not seen"), (_SEEN_IN_PART, "seen in part")):
        if colour in colours:
            plot.explain(text, colour, "square")
    return plot


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


def _time_axis(summary: Summary) -> Axis:
    first, last = summary.edges[[0, -1]].tolist()
    step = next(step for step in _TICK_STEPS if (last - first) / step <= 10)
    if summary.history.recorded:
        times = np.arange(math.ceil(first / step) * step, last + 1e-6, step).tolist()
        ticks = {time: f"{time // 60:.0f}:{time % 60:02.0f}" for time in times}
        return Axis("minutes and seconds of the recording", first, last, ticks)
    offset = summary.local(first).utcoffset()
    ahead = offset.total_seconds() if offset else 0
    times = np.arange(math.ceil((first + ahead) / step) * step - ahead, last + 1e-6, step).tolist()
    form = "%d %b" if step >= _DAY else "%a %H:%M" if last - first > _DAY else "%H:%M"
    form += ":%S" * (step < _MINUTE)
    return Axis("", first, last, {time: summary.local(time).strftime(form) for time in times})
