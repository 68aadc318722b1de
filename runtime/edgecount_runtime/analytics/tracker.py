"""Following objects from frame to frame.

Each track is a constant-velocity Kalman filter. Distances are measured in the object's own width
and height, so one set of constants serves near and far objects, at any resolution. Detections are
matched in two rounds, as ByteTrack does: a weak one may carry a track on, and never starts one.

A track is affected only by what is near it, so a crowd elsewhere costs time and no crossings.
"""

from dataclasses import dataclass, fields

import numpy as np

from edgecount_runtime.analytics.overlaps import boxes_around, overlapping
from edgecount_runtime.geometry.objects import Objects

LONGEST_STEP = 2.0  # seconds between frames; after more, nothing can be recognised again
MOVING = 0.3  # sizes a second; a standing track wobbles more slowly

# Variances, in the object's sizes and seconds.
_POSITION_NOISE = 0.12**2  # of a detection's centre
_FIRST_SPEED = 3.0**2  # of the speed of an object that has been seen once
_ACCELERATION = 1.0  # what each second adds to the variance of the speed
_SIZE_NOISE = 0.35**2  # of the logarithm of a detection's size

_GATE = 12.0  # the most that a match's squared errors may be, over their variances
_FARTHEST = 2.5  # sizes from where a track was expected, however uncertain that is
_FARTHEST_WEAK = 0.6
_LANE = 0.75  # sizes that a confirmed track may be off its course
_SWERVE = 0.5  # and more, for each size that it has gone since it was found
_SIZE_GAIN = 0.3  # the share of a detection's size that a track takes on
_SAME_OBJECT = 0.4  # boxes whose intersection over union is greater show one object
_PATIENCE, _TENTATIVE_PATIENCE = 1.2, 0.25  # seconds that a track outlives its last detection
_CONFIRMING_HITS = 3  # frames in which a track must be found before it is believed
_LEAST_TRAVEL = 0.6  # sizes from where it was first seen: standing traffic has not come this far
_EDGE = 0.6  # sizes from the picture's edge, within which a vehicle is only partly in view
_LONGEST_EXIT = 0.5  # sizes that a hidden track may go before it reaches the edge
_COURSE_SECONDS = 1.0  # over which a track's velocity is averaged
_COURSE_GAIN = 0.3  # the most that one frame counts in that average
_TURNED_BACK = -0.1  # velocity times course, in sizes a second: no vehicle turns so sharply


@dataclass(eq=False)
class Tracks:
    """Parallel arrays with one row for each track, oldest first. Positions are in pixels."""

    id: np.ndarray  # from 1, never used twice
    xy: np.ndarray  # N×2: where it is, or is expected while it is hidden
    velocity: np.ndarray  # N×2, in pixels a second
    course: np.ndarray  # N×2: its velocity of late
    size: np.ndarray  # N×2 widths and heights
    box: np.ndarray  # N×4: this frame's detection, from the left and top, or NaN if it has none
    variance: np.ndarray  # N×3: of the position, of position with speed, and of the speed
    origin: np.ndarray  # N×2: where it was first seen, or the place beyond the edge it came from
    arriving: np.ndarray  # whether it may yet turn out to have come in over the edge
    seen: np.ndarray  # when it was last detected
    hits: np.ndarray  # how often it has been detected
    votes: np.ndarray  # N×classes: the sum of its detections' scores

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: np.ndarray) -> "Tracks":
        return Tracks(*(getattr(self, name)[rows] for name in _COLUMNS))

    def __add__(self, other: "Tracks") -> "Tracks":
        pairs = ((getattr(self, name), getattr(other, name)) for name in _COLUMNS)
        return Tracks(*map(np.concatenate, pairs))

    @property
    def confirmed(self) -> np.ndarray:
        return self.hits >= _CONFIRMING_HITS

    @property
    def under_way(self) -> np.ndarray:
        """Whether it is confirmed, and has come farther than standing traffic wobbles."""
        return self.confirmed & (_length((self.xy - self.origin) / self.size) >= _LEAST_TRAVEL)

    @property
    def turned_back(self) -> np.ndarray:
        against = (self.velocity * self.course / self.size**2).sum(axis=1) < _TURNED_BACK
        return self.confirmed & against

    @property
    def class_id(self) -> np.ndarray:
        return self.votes.argmax(axis=1)

    @property
    def speed(self) -> np.ndarray:
        """In the object's own sizes a second."""
        return _length(self.velocity / self.size)


_COLUMNS = tuple(column.name for column in fields(Tracks))


class Tracker:
    """Gives the objects of a stream's frames lasting identities.

    Args:
        threshold: The score from which a detection is strong, and may start a track.
        classes: How many classes the model has.

    Attributes:
        frame_size: The picture's width and height, over whose edges vehicles come and go.
    """

    def __init__(self, threshold: float, classes: int, frame_size: tuple[int, int]) -> None:
        self._threshold, self._classes, self.frame_size = threshold, classes, frame_size
        self._next_id = 1
        self.reset()

    def reset(self) -> None:
        """Forget every track, as after a gap."""
        self._time = -np.inf
        self._tracks = self._started(Objects.of())

    @property
    def tracks(self) -> Tracks:
        return self._tracks

    def shift(self, offset: np.ndarray) -> None:
        """The whole picture has moved by so many pixels, and the tracks go with it."""
        self._tracks.xy += offset
        self._tracks.origin += offset

    def trace_back(self, origins: dict[int, np.ndarray]) -> None:
        """These tracks turn out to have come from those places, unseen."""
        for track, origin in origins.items():
            self._tracks.origin[self._tracks.id == track] = origin

    def update(self, objects: Objects, time: float) -> Tracks:
        """Take one frame's objects, which need sizes, and its time in seconds.

        Returns the tracks that are alive, and for a last time those that have just left the
        picture, as if they were found beyond its edge. The next call may change them in place.
        """
        step = time - self._time
        if not (continues := 0 <= step <= LONGEST_STEP):
            self.reset()
            step = 0.0
        self._time = time
        self._predict(step)
        rows, columns = self._match(objects)
        self._correct(rows, objects[columns])
        self._trace_arrivals(step)
        departed, tracks = self._see_off(step), self._tracks
        # Such a track has passed to an oncoming vehicle, which gets one of its own.
        turned_back = tracks.turned_back
        patience = np.where(tracks.confirmed, _PATIENCE, _TENTATIVE_PATIENCE)
        alive = ~turned_back & (time - tracks.seen <= patience)
        if not (staying := alive & ~departed).all():
            self._tracks = tracks[staying]
        shown = tracks[alive] if departed.any() else self._tracks
        taken, spare = columns[~turned_back[rows]], objects.score >= self._threshold
        spare[taken] = False
        if not spare.any():
            return shown
        new = self._newcomers(_distinct(objects[spare], objects[taken]), may_arrive=continues)
        self._tracks += new
        return shown + new

    def _predict(self, step: float) -> None:
        tracks, added = self._tracks, _ACCELERATION * step
        tracks.xy += tracks.velocity * step
        tracks.box[:] = np.nan
        position, both, speed = tracks.variance.T
        position += 2 * step * both + step**2 * (speed + added / 3)
        both += step * (speed + added / 2)
        speed += added

    def _match(self, objects: Objects) -> tuple[np.ndarray, np.ndarray]:
        """Rows of tracks and of objects: strong objects first, and the likeliest pair first."""
        tracks = self._tracks
        reach = _LANE + _SWERVE * tracks.speed * (self._time - tracks.seen)
        reach = np.where(tracks.confirmed, np.minimum(reach, _FARTHEST), _FARTHEST)
        around = boxes_around(tracks.xy, reach[:, None] * tracks.size)
        rows, columns = overlapping(around, boxes_around(objects.xy, 0))
        distance = _length((objects.xy[columns] - tracks.xy[rows]) / tracks.size[rows])
        weak = objects.score[columns] < self._threshold
        spread = tracks.variance[rows, 0] + _POSITION_NOISE
        growth = np.log(objects.size[columns].prod(axis=1) / tracks.size[rows].prod(axis=1)) / 2
        error = distance**2 / spread + growth**2 / _SIZE_NOISE
        # Twice the negative log-likelihood, so a vague track does not take a sure one's object.
        order = np.lexsort((columns, rows, error + 2 * np.log(spread), weak))
        possible = (error <= _GATE) & (distance <= np.where(weak, _FARTHEST_WEAK, reach[rows]))
        order = order[possible[order]]
        matched: dict[int, int] = {}
        taken = set()
        for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            if row not in matched and column not in taken:
                matched[row] = column
                taken.add(column)
        return np.array(list(matched), int), np.array(list(matched.values()), int)

    def _correct(self, rows: np.ndarray, found: Objects) -> None:
        tracks = self._tracks
        position, both, speed = tracks.variance[rows].T
        gain, speed_gain = np.array([position, both]) / (position + _POSITION_NOISE)
        error = found.xy - tracks.xy[rows]
        tracks.xy[rows] += gain[:, None] * error
        tracks.velocity[rows] += speed_gain[:, None] * error
        share = np.minimum((self._time - tracks.seen[rows]) / _COURSE_SECONDS, _COURSE_GAIN)
        tracks.course[rows] += share[:, None] * (tracks.velocity[rows] - tracks.course[rows])
        variance = (position * (1 - gain), both * (1 - gain), speed - speed_gain * both)
        tracks.variance[rows] = np.transpose(variance)
        tracks.size[rows] += _SIZE_GAIN * (found.size - tracks.size[rows])
        tracks.box[rows], tracks.seen[rows] = found.xyxy, self._time
        tracks.hits[rows] += 1
        tracks.votes[rows, found.class_id] += found.score

    def _trace_arrivals(self, step: float) -> None:
        """Once a track's heading is clear, follow it back from where it was first seen."""
        tracks = self._tracks
        if not tracks.arriving.any():
            return
        rows = np.flatnonzero(tracks.arriving & tracks.under_way & (tracks.seen == self._time))
        tracks.arriving[rows] = False
        origin, reach = tracks.origin[rows], _EDGE + tracks.speed[rows] * step
        before = _ahead(origin, origin - tracks.xy[rows], tracks.size[rows], reach)
        outside = self._is_outside(before)
        tracks.origin[rows[outside]] = before[outside]

    def _see_off(self, step: float) -> np.ndarray:
        """Which tracks were lost as they drove over the edge. They are put beyond it."""
        tracks, hidden_for = self._tracks, self._time - self._tracks.seen
        if not (departed := hidden_for > 0).any():
            return departed
        speed = tracks.speed
        departed &= (speed > MOVING) & (speed * (hidden_for - step) <= _LONGEST_EXIT)
        departed &= tracks.under_way
        rows = np.flatnonzero(departed)
        beyond = _ahead(tracks.xy[rows], tracks.velocity[rows], tracks.size[rows], _EDGE)
        departed[rows] = self._is_outside(beyond)
        tracks.xy[departed], tracks.seen[departed] = beyond[departed[rows]], self._time
        return departed

    def _is_outside(self, xy: np.ndarray) -> np.ndarray:
        outside = (xy < 0) | (xy > self.frame_size)
        return outside[:, 0] | outside[:, 1]

    def _newcomers(self, objects: Objects, may_arrive: bool) -> Tracks:
        new = self._started(objects)
        new.arriving[:] = may_arrive
        # One that covers a known track is a second look at something that was in view already.
        known = boxes_around(self._tracks.xy[self._tracks.confirmed], 0)
        new.arriving[overlapping(boxes_around(new.xy, new.size / 2), known)[0]] = False
        return new

    def _started(self, objects: Objects) -> Tracks:
        count, first = len(objects), self._next_id
        self._next_id += count
        votes = np.zeros((count, self._classes))
        votes[np.arange(count), objects.class_id] = objects.score
        return Tracks(
            id=np.arange(first, first + count),
            xy=objects.xy.astype(float),
            velocity=np.zeros((count, 2)),
            course=np.zeros((count, 2)),
            size=objects.size.astype(float),
            box=objects.xyxy.astype(float),
            variance=np.tile([_POSITION_NOISE, 0.0, _FIRST_SPEED], (count, 1)),
            origin=objects.xy.astype(float),
            arriving=np.zeros(count, bool),
            seen=np.full(count, self._time),
            hits=np.ones(count, int),
            votes=votes,
        )


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.hypot(vectors[:, 0], vectors[:, 1])


def _ahead(
    xy: np.ndarray, heading: np.ndarray, size: np.ndarray, sizes: np.ndarray | float
) -> np.ndarray:
    """The points that lie so many sizes along each heading."""
    return xy + heading * (sizes / _length(heading / size))[:, None]


def _distinct(spare: Objects, matched: Objects) -> Objects:
    """The spare objects, best first, less those that repeat a matched or a better one."""
    spare = spare[np.argsort(-spare.score, kind="stable")]
    boxes, others = spare.xyxy, np.concatenate([matched.xyxy, spare.xyxy])
    rows, columns = overlapping(boxes, others)
    pairs = np.array([boxes[rows], others[columns]])
    shared = (pairs[..., 2:].min(axis=0) - pairs[..., :2].max(axis=0)).prod(axis=1)
    union = (pairs[..., 2:] - pairs[..., :2]).prod(axis=2).sum(axis=0) - shared
    repeats = (shared > _SAME_OBJECT * union) & (columns < len(matched) + rows)
    return spare[~np.bincount(rows[repeats], minlength=len(spare)).astype(bool)]
