"""Where a report's intervals begin: by the local clock, through changes of summer time."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, timezone, tzinfo

import numpy as np

from edgecount.apps.reports.history import History
from edgecount_runtime import EdgecountError
from edgecount_runtime.streams import DEFAULT_INTERVAL

DAY = 86400
LONGEST_INTERVAL = 366 * DAY
_MOST_INTERVALS = 1_000_000
_MOST_EMPTY = 5000  # intervals in a row with no record; more become one, as when a clock is set
_MOST_MULTIPLES = 60
_EPOCH = datetime(1970, 1, 1)


def choose_edges(
    history: History, interval: float | None, zone: tzinfo | None
) -> tuple[float, np.ndarray]:
    """The intervals' length, and their starts with the end of the last.

    No `flow` record may lie in two. Where the local clock does not allow that, they follow UTC.
    """
    starts, ends = np.array([(each.start, each.end) for each in history.flows]).reshape(-1, 2).T
    longest = min(_own_interval(history), LONGEST_INTERVAL)
    # Runs with unlike intervals need a multiple of them all.
    lengths = [interval] if interval else [longest * (n + 1) for n in range(_MOST_MULTIPLES)]
    for length in lengths:
        for clock in [timezone.utc] if history.recorded else [zone, timezone.utc]:
            edges = _edges(history, length, clock)
            if (ends <= edges[interval_at(edges, starts + 1e-3) + 1] + 1e-3).all():
                return length, edges
    raise EdgecountError(
        f"the flow records cover {longest:g} s each, and do not fit into "
        f"intervals of {lengths[0]:g} s; give a multiple of that as `interval`"
    )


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
    moment = local_time(time, zone)
    shown = moment.replace(tzinfo=None)
    return (moment if len(set(_folds(shown, zone))) > 1 else shown).isoformat(" ", timespec)


def _own_interval(history: History) -> float:
    """The one that `watch` had. A recording's last is cut short, and a jump's may be long."""
    flows = [(each.start, round(each.end - each.start, 6)) for each in history.flows]
    lengths = [length for _, length in flows]
    whole = [n for start, n in flows if n and abs(math.remainder(start, n)) < 1e-3]
    return max(whole or sorted(history.unseen)[:1] or lengths or [0]) or DEFAULT_INTERVAL


def _edges(history: History, length: float, zone: tzinfo | None) -> np.ndarray:
    stretches: list[list[float]] = []
    for start, end in sorted(history.spans):
        if stretches and start <= stretches[-1][1] + max(_MOST_EMPTY * length, 3600):
            stretches[-1][1] = max(stretches[-1][1], end)
        else:
            stretches.append([start, end])
    if sum(end - start + 1 for start, end in stretches) > _MOST_INTERVALS * length:
        raise EdgecountError(
            f"the records of {history.name} span over {_MOST_INTERVALS:,} intervals of "
            f"{length:g} s; give a longer `interval`"
        )
    edges = np.concatenate([local_edges(start, end, length, zone) for start, end in stretches])
    if history.recorded and stretches[-1][1] > edges[-2]:
        edges[-1] = stretches[-1][1]
    return edges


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
