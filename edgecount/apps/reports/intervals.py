"""Where a report's intervals begin: by the local clock, through changes of summer time."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, timezone, tzinfo

import numpy as np

from edgecount.apps.reports.history import History, Period
from edgecount_runtime import EdgecountError
from edgecount_runtime.streams import DEFAULT_INTERVAL

QUARTER, HOUR, DAY = 900, 3600, 86400
LONGEST_INTERVAL = 366 * DAY
DAY_ZERO = datetime(1899, 12, 30)  # of a spreadsheet's dates
_MOST_INTERVALS = 1_000_000
_MOST_EMPTY = 5000  # intervals in a row with no record; more become one, as when a clock is set
_MOST_MULTIPLES = 60
_LONG = 2 * DAY  # of records; more than this are not given by the minute unless that is asked for
_EPOCH = datetime(1970, 1, 1)


def choose_edges(
    history: History, interval: float | None, zone: tzinfo | None
) -> tuple[float, np.ndarray]:
    """The intervals' length, and their starts with the end of the last.

    No `flow` record may lie in two. Where the local clock does not allow that, they follow UTC.
    """
    longest = min(_own_interval(history), LONGEST_INTERVAL)
    # Runs with unlike intervals need a multiple of them all.
    lengths = [interval] if interval else [longest * (n + 1) for n in range(_MOST_MULTIPLES)]
    recorded_for = sum(end - start for start, end in _asked_spans(history))
    if not interval and longest < QUARTER and recorded_for > _LONG:
        lengths.insert(0, QUARTER)
    if fitted := _fit(history, history.flows, lengths, zone):
        return fitted
    raise EdgecountError(
        f"the flow records cover {longest:g} s each, and do not fit into "
        f"intervals of {lengths[0]:g} s; give a multiple of that as `interval`"
    )


def quarter_edges(history: History, zone: tzinfo | None) -> tuple[float, np.ndarray]:
    """As `choose_edges`, for quarters of an hour wherever the records can be divided into them."""
    whole = [
        period
        for period in history.flows
        if period.end - period.start > DEFAULT_INTERVAL
        and (period.lumped or period.coverage < 0.99)
    ]
    fitted = _fit(history, whole, [QUARTER, 2 * QUARTER, HOUR], zone)
    return fitted or choose_edges(history, None, zone)


def interval_at(edges: np.ndarray, times: np.ndarray | Sequence[float]) -> np.ndarray:
    return (np.searchsorted(edges, np.add(times, 1e-6), "right") - 1).clip(0, len(edges) - 2)


def local_time(time: float, zone: tzinfo | None) -> datetime:
    """With no `zone`, in this machine's."""
    return datetime.fromtimestamp(time, timezone.utc).astimezone(zone)


def local_edges(first: float, last: float, length: float, zone: tzinfo | None) -> np.ndarray:
    """The moments at which the clock shows a multiple of `length`, from `first` to `last`."""
    shifts = [_ahead(time, zone) for time in (first, first + DAY, last - DAY, last)]
    numbers = range(
        math.floor((first + min(shifts)) / length) - 1, math.ceil((last + max(shifts)) / length) + 2
    )
    edges = np.unique([at for n in numbers for at in _moments(n * length, length, zone)])
    begin = int(interval_at(edges, [first])[0])
    return edges[begin : max(int(np.searchsorted(edges, last - 1e-6)), begin + 1) + 1]


def stamp(time: float, zone: tzinfo | None, timespec: str) -> str:
    """As a spreadsheet reads it, with no offset, but for the hour that the clock shows twice."""
    if comes_twice(time, zone):
        return local_time(time, zone).isoformat(" ", timespec)
    return datetime.fromtimestamp(time, zone).replace(tzinfo=None).isoformat(" ", timespec)


def comes_twice(time: float, zone: tzinfo | None) -> bool:
    shown = datetime.fromtimestamp(time, zone)
    return abs(shown.replace(fold=1 - shown.fold).timestamp() - time) > 1


def _fit(
    history: History, periods: Sequence[Period], lengths: Sequence[float], zone: tzinfo | None
) -> tuple[float, np.ndarray] | None:
    """The first of the lengths whose edges cut none of the periods."""
    spans = np.array([(each.start, each.end) for each in periods]).reshape(-1, 2)
    starts, ends = spans.clip(*history.window).T
    for length in lengths:
        for clock in [timezone.utc] if history.own_time else [zone, timezone.utc]:
            edges = _edges(history, length, clock)
            if (ends <= edges[interval_at(edges, starts + 1e-3) + 1] + 1e-3).all():
                return length, edges
    return None


def _asked_spans(history: History) -> list[tuple[float, float]]:
    """Those in the window. An end of it that was given belongs to the report, seen or not."""
    first, last = history.window
    spans = [(at, at) for at in history.window if math.isfinite(at)]
    spans += [(max(a, first), min(b, last)) for a, b in history.spans if history.asked_for(a, b)]
    return sorted(spans)


def _own_interval(history: History) -> float:
    """The one that `watch` had. A recording's last is cut short, and a jump's may be long."""
    lengths = [length for _, length in history.intervals]
    whole = [n for start, n in history.intervals if n and abs(math.remainder(start, n)) < 1e-3]
    return max(whole or sorted(history.unseen)[:1] or lengths or [0]) or DEFAULT_INTERVAL


def _edges(history: History, length: float, zone: tzinfo | None) -> np.ndarray:
    stretches: list[list[float]] = []
    for start, end in _asked_spans(history):
        if stretches and start <= stretches[-1][1] + max(_MOST_EMPTY * length, HOUR):
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    if sum(end - start + 1 for start, end in stretches) > _MOST_INTERVALS * length:
        raise EdgecountError(
            f"the records of {history.name} span over {_MOST_INTERVALS:,} intervals of "
            f"{length:g} s; give a longer `interval`"
        )
    edges = np.concatenate([local_edges(start, end, length, zone) for start, end in stretches])
    if history.own_time and stretches[-1][1] > edges[-2]:
        edges[-1] = stretches[-1][1]
    return np.unique(edges.clip(*history.window))


def _moments(shown: float, length: float, zone: tzinfo | None) -> Iterator[float]:
    """A time that the clock shows twice begins two hours, but only one day."""
    first, second = _folds(_EPOCH + timedelta(seconds=shown), zone)
    yield first
    if second - first >= length:
        yield second


def _folds(shown: datetime, zone: tzinfo | None) -> list[float]:
    return [shown.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1)]


def _ahead(time: float, zone: tzinfo | None) -> float:
    return (local_time(time, zone).utcoffset() or timedelta()).total_seconds()
