"""Zones' states over time, and a whole site's, in which each bay counts once."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta

from edgecount_runtime.store.overlap import agreed, shared_names

Seconds = Annotated[float, Meta(ge=-1e9, le=1e11)]  # since the epoch, that is up to the year 5138
Spaces = Annotated[int, Meta(ge=0, le=10**9)]

_LONGEST_TIE = 60.0  # seconds


class State(NamedTuple):
    """A span of time in which a zone was known, and did not change.

    Attributes:
        zone: Its name. The whole frame's is empty.
        value: The spaces that were taken, or with no capacity the mean count.
        unknown: The spaces that were out of sight.
        began, ended: Whether the change at that end was seen, as both are for a whole stay.
    """

    zone: str
    start: Seconds
    end: Seconds
    value: Annotated[float, Meta(ge=-1e9, le=1e9)]
    unknown: Spaces
    capacity: Spaces | None
    began: bool
    ended: bool


def site_spaces(
    cameras: Mapping[str, tuple[Mapping[str, int | None], Iterable[State]]],
) -> tuple[dict[str, int], list[State]]:
    """The capacities and states of a site's spaces, from each camera's capacities and states.

    A bay that cameras share keeps its name, and any other zone is named CAMERA/ZONE.
    """
    bays = {camera: [z for z in own if own[z] == 1] for camera, (own, _) in cameras.items()}
    shared, capacities = shared_names(bays), dict[str, int]()
    views: dict[str, list[list[State]]] = defaultdict(list)
    for camera, (zones, states) in cameras.items():
        by_zone: dict[str, list[State]] = defaultdict(list)
        for state in states:
            by_zone[state.zone].append(state)
        for zone, capacity in zones.items():
            if capacity:
                name = zone if zone in shared and capacity == 1 else f"{camera}/{zone}"
                own = sorted(State(name, *each[1:]) for each in by_zone[zone] if each.capacity)
                capacities[name] = capacity
                views[name].append(list(disjoint(own)))
    merged = (_merged(each) if name in shared else each[0] for name, each in views.items())
    return capacities, [state for states in merged for state in states]


def mean_spaces(states: Iterable[State], edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean spaces that were taken between each two edges, and those whose state was known.

    For a zone with no capacity, they are its count and 1, times the share of time that was seen.
    """
    rows = [(s.start, s.end, s.value, (s.capacity or 1) - s.unknown) for s in states]
    starts, ends, *figures = np.array(rows or [(0, 0, 0, 0)], float).T
    times = np.concatenate([starts, ends])
    order = np.argsort(times)

    def mean(heights: np.ndarray) -> np.ndarray:
        level = np.concatenate([heights, -heights])[order].cumsum()[:-1]
        areas = np.append(0, (level * np.diff(times[order])).cumsum())
        return (np.diff(np.interp(edges, times[order], areas)) / np.diff(edges)).clip(0)

    return mean(figures[0]), mean(figures[1])


def disjoint(states: Iterable[State]) -> Iterator[State]:
    """When a clock is set back, its times come twice. The earlier state keeps them."""
    reached = -math.inf
    for state in states:
        if state.start >= reached:
            yield state
        elif state.end > reached:
            yield state._replace(start=reached, began=False)
        reached = max(reached, state.end)


def _merged(views: Sequence[list[State]]) -> list[State]:
    """One bay's states, from those of the cameras that see it."""
    steps = sorted(
        (time, is_start, camera, state)
        for camera, view in enumerate(views)
        for state in view
        if state.end > state.start
        for time, is_start in ((state.start, True), (state.end, False))
    )
    merged: list[State] = []
    seeing: dict[int, bool] = {}
    is_open = in_sight = False  # the second since the last state that was agreed on
    for time, group in groupby(steps, lambda step: step[0]):
        for _, is_start, camera, state in group:
            if is_start:
                seeing[camera] = bool(state.value)
            else:
                del seeing[camera]
        taken = agreed(seeing.values())
        if is_open:
            merged[-1] = merged[-1]._replace(end=time)
        # Cameras seldom see a change in the same second, so a short tie breaks no stay.
        follows = in_sight and time - merged[-1].end <= _LONGEST_TIE
        if taken is not None and follows:
            merged[-1] = merged[-1]._replace(end=time, ended=taken != merged[-1].value)
        if taken is not None and (not follows or merged[-1].ended):
            merged.append(State(state.zone, time, time, int(taken), 0, 1, follows, False))
        is_open = taken is not None
        in_sight = is_open or (in_sight and bool(seeing))
    return merged
