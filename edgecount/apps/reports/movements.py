"""A junction's arms, which way each of them leads in, and the movements of its vehicles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from edgecount.apps.reports.history import History, Passage
from edgecount.apps.reports.records import View, Way

_LONGEST_TURN = 300.0  # seconds from one line to the next, red lights included
_LEAST_LINKED = 0.2  # the share of crossings that tracks must join, or the lines are no junction
_MOST_ARMS = 12


class Arm(NamedTuple):
    name: str
    inward: Way
    outward: Way


class Movement(NamedTuple):
    """Vehicles from one arm to another. An end that nobody saw is None."""

    time: float  # of entering, if that was seen
    origin: Arm | None
    destination: Arm | None
    class_name: str
    vehicles: int = 1


class Junction:
    """What a camera's lines make together.

    Attributes:
        arms: The lines at which tracks begin or end. There are none for a single line.
        movements: Each crossing of an arm is in exactly one.
        is_linked: Whether enough vehicles cross two arms for the lines to be one junction.
    """

    def __init__(self, history: History) -> None:
        tracks = _tracks(history.passages)
        self.arms = _arms(history, tracks)
        ends = {way: (arm, way == arm.inward) for arm in self.arms for way in arm[1:]}
        history.ways |= dict.fromkeys(ends)
        self.movements = [each for track in tracks for each in _movements(track, ends)]
        linked = sum(
            bool(each.origin and each.destination and each.origin != each.destination)
            for each in self.movements
        )
        crossings = sum(each.vehicles for each in history.passages if each.way in ends)
        self.is_linked = len(self.arms) <= _MOST_ARMS and 2 * linked > _LEAST_LINKED * crossings


def line_middles(view: View, names: Sequence[str]) -> np.ndarray | None:
    """Where lines lie, with y downwards: on the ground if that is known, or else in the picture."""
    if not set(names) <= set(view.lines):
        return None
    lines = [view.lines[name] for name in names]
    if all(line.metres for line in lines):
        return np.array([np.mean(line.metres or (), axis=0) * (1, -1) for line in lines])
    return np.array([np.mean(line.points, axis=0) for line in lines])


def forward_heading(points: Sequence[tuple[float, float]]) -> np.ndarray:
    """The unit step in the picture that crosses a line forwards."""
    along = np.subtract(points[-1], points[0])
    return np.array([-along[1], along[0]]) / max(np.hypot(*along), 1e-9)


def _tracks(passages: Sequence[Passage]) -> list[list[Passage]]:
    tracks: list[list[Passage]] = []
    latest: dict[str, list[Passage]] = {}
    for passage in sorted(passages, key=lambda passage: passage.time):
        track = latest.get(passage.vehicle) if passage.vehicle else None
        if track is None or passage.time > track[-1].time + _LONGEST_TURN:
            tracks.append(track := [])
            latest[passage.vehicle] = track
        track.append(passage)
    return tracks


def _arms(history: History, tracks: Sequence[list[Passage]]) -> list[Arm]:
    """A vehicle that crosses two lines comes in by the first, and leaves by the last."""
    votes, passed = Counter[Way](), Counter[str]()
    for first, *middle, last in (t for t in tracks if t[0].way[0] != t[-1].way[0]):
        votes[first.way] += 1
        votes[last.way] -= 1
        passed.update({each.way[0] for each in middle} - {first.way[0], last.way[0]})
    lines: dict[str, list[Way]] = defaultdict(list)
    for way in history.ways:
        lines[way[0]].append(way)
    # A line that vehicles pass on their way, such as a stop line, is no arm.
    names = [name for name in lines if passed[name] <= sum(abs(votes[w]) for w in lines[name])]
    arms = []
    for name in names if len(names) > 1 else []:
        facing = _facing(history, name, names)
        ways = sorted(_both(lines[name]), key=lambda way: (-votes[way], way != facing))
        arms.append(Arm(name, ways[0], ways[-1]))
    return arms


def _both(ways: list[Way]) -> list[Way]:
    """Records that hold only crossings do not name a direction that nobody took."""
    line, direction = ways[0]
    return (
        ways
        if len(ways) > 1
        else [*ways, (line, "backward" if direction != "backward" else "forward")]
    )


def _facing(history: History, name: str, names: Sequence[str]) -> Way | None:
    """The direction that leads towards the other lines, for an arm that no track tells of."""
    lines = history.views[-1].lines if history.views else {}
    others = [np.mean(lines[n].points, axis=0) for n in names if n != name and n in lines]
    if name not in lines or not others:
        return None
    line = lines[name]
    ahead = (np.mean(others, axis=0) - np.mean(line.points, axis=0)) @ forward_heading(line.points)
    return name, line.forward_name if ahead > 0 else line.backward_name


def _movements(track: Sequence[Passage], ends: dict[Way, tuple[Arm, bool]]) -> Iterator[Movement]:
    """In and then out is one vehicle. Out and then in is two, whatever the track says."""
    waiting: Movement | None = None
    for passage in track:
        if passage.way not in ends:
            continue
        arm, is_inward = ends[passage.way]
        if is_inward:
            if waiting:
                yield waiting
            waiting = Movement(passage.time, arm, None, passage.class_name, passage.vehicles)
        elif waiting:
            # The later class was chosen from more of the track.
            yield waiting._replace(destination=arm, class_name=passage.class_name)
            waiting = None
        else:
            yield Movement(passage.time, None, arm, passage.class_name, passage.vehicles)
    if waiting:
        yield waiting
