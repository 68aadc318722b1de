"""Counting the tracks that cross a line, once for each real crossing.

A track's steps over a line are added up, +1 forwards and -1 backwards, so wobbling cancels out.
What is left counts when the track is clear of the line, or ends when it is surely past. It is
reported a little later, so that the rest of the track has a say in its class.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from edgecount_runtime.analytics.overlaps import boxes_around, overlapping
from edgecount_runtime.analytics.tracker import MOVING, Tracks

LONGEST_WAIT = 3.0  # seconds from a crossing's time until it is reported

# Distances are in the object's own sizes.
_CLEARANCE = 0.3  # beyond the line
_SURELY_PAST = 0.1  # more than a standing track wobbles
_SAME_LANE = 0.35  # sideways, between two parts of one vehicle
_SHORTEST_HEADWAY = 0.5  # seconds; no driver follows more closely
_LONG_OVERLAP = 0.85  # between the centres of two parts of a long vehicle


@dataclass
class Crossing:
    """One object over one line. `frame` and `time` say when its centre passed."""

    line: int  # an index into the counter's lines
    direction: int  # +1 is forward, and -1 backward
    track: int
    class_id: int
    frame: int
    time: float
    speed: float | None = None  # in km/h, once somebody has measured it


@dataclass
class _Passage:
    """What one track has done at one line."""

    steps: int = 0  # over the line and not yet counted
    frame: int = 0  # of the last such step
    time: float = 0.0
    leaving: bool = False  # it would count, if the track ended now
    class_id: int = 0
    counted: int = 0  # the direction in which it last counted
    counted_time: float = 0.0


class LineCounter:
    """Turns a tracker's output into crossings.

    Args:
        lines: Each a K×2 array of corners in pixels. Forward is towards (−Δy, Δx).
        long_classes: The classes whose objects may be long enough to be seen as two.
        counted: Classes × lines: whether each line counts each class. By default all do.

    Attributes:
        totals: Lines × 2 crossings so far, forward and backward, those still waiting included.
            A line that counts only some classes must wait for the class, and so lags.
    """

    def __init__(
        self,
        lines: Sequence[np.ndarray],
        long_classes: Collection[int] = (),
        counted: np.ndarray | None = None,
    ) -> None:
        self.totals = np.zeros((len(lines), 2), int)
        self._long_classes = long_classes
        self._filters = {
            line: classes
            for line, classes in enumerate([] if counted is None else counted.T)
            if not classes.all()
        }
        self._ids = np.zeros(0, int)
        self._paths = np.zeros((0, 2, 2))  # each track's origin, and where it was last detected
        self._passages: dict[tuple[int, int], _Passage] = {}  # by track and line
        self._waiting: list[Crossing] = []
        self.move_lines(lines)

    def move_lines(self, lines: Sequence[np.ndarray]) -> None:
        """Put the same lines somewhere else, as on a frame of another size."""
        self._lines = [np.asarray(line, float) for line in lines]
        self._starts = np.concatenate([np.zeros((0, 2)), *(line[:-1] for line in self._lines)])
        self._ends = np.concatenate([np.zeros((0, 2)), *(line[1:] for line in self._lines)])
        self._boxes = _bounds(self._starts, self._ends)
        self._owners = np.repeat(np.arange(len(lines)), [len(line) - 1 for line in lines])

    def shift(self, offset: np.ndarray) -> None:
        """The whole picture has moved by so many pixels, and lines and tracks go with it."""
        self.move_lines([line + offset for line in self._lines])
        self._paths += offset

    @property
    def earliest(self) -> float:
        """The time of the earliest crossing that may yet be reported, or infinity."""
        open_times = [passage.time for passage in self._passages.values() if passage.steps]
        return min(open_times + [crossing.time for crossing in self._waiting], default=np.inf)

    @property
    def pending(self) -> set[tuple[int, int]]:
        """The track and frame of each crossing that may yet be reported."""
        steps = {(track, each.frame) for (track, _), each in self._passages.items() if each.steps}
        return steps | {(crossing.track, crossing.frame) for crossing in self._waiting}

    def near(self, tracks: Tracks, sizes: float) -> Tracks:
        """The tracks within so many sizes of the box around any segment."""
        rows, _ = overlapping(boxes_around(tracks.xy, sizes * tracks.size), self._boxes)
        return tracks[np.unique(rows)]

    def update(self, tracks: Tracks, frame: int, time: float) -> list[Crossing]:
        """Take the tracks of one frame, and return the crossings that are now settled."""
        rows = {track: row for row, track in enumerate(tracks.id.tolist())}
        self._add_steps(tracks, frame, time)
        under_way = tracks.under_way
        for (track, line), passage in sorted(self._passages.items()):
            if track not in rows:
                self._end(track, line)
            elif passage.steps:
                if time - passage.time > LONGEST_WAIT:  # it stands on the line
                    passage.frame, passage.time = frame, time
                if tracks.seen[rows[track]] == time:
                    passage.leaving = False
                    if under_way[rows[track]]:
                        self._judge(tracks, rows, track, line)
        settled: list[Crossing] = []
        waiting: list[Crossing] = []
        for crossing in self._waiting:
            if alive := crossing.track in rows:
                crossing.class_id = int(tracks.votes[rows[crossing.track]].argmax())
            (waiting if alive and time - crossing.time < LONGEST_WAIT else settled).append(crossing)
        self._waiting = waiting
        return self._filtered(settled)

    def finish(self) -> list[Crossing]:
        """End every track, as at a gap or the end of the stream, and return what was left."""
        for track, line in sorted(self._passages):
            self._end(track, line)
        self._ids, self._paths = self._ids[:0], self._paths[:0]
        settled, self._waiting = self._waiting, []
        return self._filtered(settled)

    def _filtered(self, settled: list[Crossing]) -> list[Crossing]:
        kept = []
        for crossing in settled:
            classes = self._filters.get(crossing.line)
            if classes is None or classes[crossing.class_id]:
                self.totals[crossing.line, int(crossing.direction < 0)] += classes is not None
                kept.append(crossing)
        return kept

    def _add_steps(self, tracks: Tracks, frame: int, time: float) -> None:
        """A hidden track stays where it was last detected, and makes one long step later.

        A track whose origin has moved beyond the edge steps from there to its old origin too.
        """
        origin, last = tracks.origin.copy(), tracks.xy.copy()
        _, old, new = np.intersect1d(self._ids, tracks.id, True, return_indices=True)
        origin[new], last[new] = self._paths[old, 0], self._paths[old, 1]
        now = np.where((tracks.seen == time)[:, None], tracks.xy, last)
        self._ids, self._paths = tracks.id.copy(), np.stack([tracks.origin, now], axis=1)
        before, after = np.concatenate([tracks.origin, last]), np.concatenate([origin, now])
        rows, segments = overlapping(_bounds(before, after), self._boxes)
        if not len(rows):
            return
        before, after = before[rows], after[rows]
        starts, ends = self._starts[segments], self._ends[segments]
        is_past = _is_past(starts, ends, after)
        cuts = _is_past(starts, ends, before) != is_past
        cuts &= _is_past(before, after, starts) != _is_past(before, after, ends)
        ids, lines = tracks.id[rows[cuts] % len(tracks)], self._owners[segments[cuts]]
        for track, line, forward in zip(ids.tolist(), lines.tolist(), is_past[cuts], strict=True):
            passage = self._passages.setdefault((track, line), _Passage())
            passage.steps += 1 if forward else -1
            passage.frame, passage.time = frame, time

    def _judge(self, tracks: Tracks, rows: dict[int, int], track: int, line: int) -> None:
        passage, row = self._passages[track, line], rows[track]
        xy, size = tracks.xy[row], tracks.size[row]
        passage.class_id = int(tracks.votes[row].argmax())
        away = _from_line((self._lines[line] - xy) / size)
        clearance = np.hypot(*away)
        clear = clearance >= _CLEARANCE
        if clearance < _SURELY_PAST and away @ (tracks.velocity[row] / size) <= MOVING * clearance:
            return
        if self._has_counted_twin(tracks, rows, track, line):
            if clear:
                passage.steps = 0
        elif clear:
            self._count(track, line)
        else:
            passage.leaving = True

    def _has_counted_twin(
        self, tracks: Tracks, rows: dict[int, int], track: int, line: int
    ) -> bool:
        """Whether another part of the same vehicle has been counted."""
        passage, row = self._passages[track, line], rows[track]
        for other_track, other_row in rows.items():
            other = self._passages.get((other_track, line))
            if not other or other.counted * passage.steps <= 0 or other_track == track:
                continue
            pair = [row, other_row]
            size = tracks.size[pair].mean(axis=0)
            x, y = (tracks.xy[pair[1]] - tracks.xy[row]) / size
            across, down = tracks.velocity[row] / size
            if abs(x * down - y * across) > _SAME_LANE * np.hypot(across, down):
                continue
            apart = max(abs(x), abs(y))  # the boxes touch at 1
            close_behind = abs(passage.time - other.counted_time) < _SHORTEST_HEADWAY
            long = all(int(tracks.votes[part].argmax()) in self._long_classes for part in pair)
            if (close_behind and apart < 1) or (long and apart < _LONG_OVERLAP):
                return True
        return False

    def _count(self, track: int, line: int) -> None:
        passage = self._passages[track, line]
        direction = 1 if passage.steps > 0 else -1
        passage.steps, passage.leaving = 0, False
        passage.counted, passage.counted_time = direction, passage.time
        self.totals[line, int(direction < 0)] += line not in self._filters
        self._waiting.append(
            Crossing(line, direction, track, passage.class_id, passage.frame, passage.time)
        )

    def _end(self, track: int, line: int) -> None:
        passage = self._passages[track, line]
        if passage.steps and passage.leaving:
            self._count(track, line)
        del self._passages[track, line]


def _bounds(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=1)


def _is_past(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Whether points are on the forward side of the lines from `start` through `end`."""
    along, offset = end - start, point - start
    return along[..., 0] * offset[..., 1] > along[..., 1] * offset[..., 0]


def _from_line(corners: np.ndarray) -> np.ndarray:
    """The way to (0, 0) from the nearest point of a line."""
    starts, along = corners[:-1], np.diff(corners, axis=0)
    shares = -(starts * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-12)
    points = starts + shares.clip(0, 1)[:, None] * along
    return -points[(points * points).sum(axis=1).argmin()]
