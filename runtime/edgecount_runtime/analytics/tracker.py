"""Following objects from frame to frame.

Each track is a constant-velocity Kalman filter. Distances are measured in the object's own width
and height, so one set of constants serves near and far objects, at any resolution. Detections are
matched in two rounds, as ByteTrack does: a weak one may carry a track on, and never starts one.
"""

from dataclasses import dataclass, fields

import numpy as np

from edgecount_runtime.geometry.objects import Objects

LONGEST_STEP = 2.0  # seconds between frames; after more, nothing can be recognised again
CONFIRMING_HITS = 3  # frames in which a track must be found before it is believed

# Variances, in the object's sizes and seconds.
_POSITION_NOISE = 0.12**2  # of a detection's centre
_FIRST_SPEED = 3.0**2  # of the speed of an object that has been seen once
_ACCELERATION = 1.0  # what each second adds to the variance of the speed
_SIZE_NOISE = 0.35**2  # of the logarithm of a detection's size

_GATE = 12.0  # the most that a match's squared errors may be, over their variances
_FARTHEST = 2.5  # sizes from where a track was expected, however uncertain that is
_FARTHEST_WEAK = 0.6
_SIZE_GAIN = 0.3  # the share of a detection's size that a track takes on
_SAME_OBJECT = 0.4  # boxes whose intersection over union is greater show one object
_PATIENCE, _TENTATIVE_PATIENCE = 1.2, 0.25  # seconds that a track outlives its last detection
_MOST_TRACKS = 1000


@dataclass(eq=False)
class Tracks:
    """Parallel arrays with one row for each track, oldest first. Positions are in pixels."""

    id: np.ndarray  # from 1, never used twice
    xy: np.ndarray  # N×2: where it is, or is expected while it is hidden
    velocity: np.ndarray  # N×2, in pixels a second
    size: np.ndarray  # N×2 widths and heights
    variance: np.ndarray  # N×3: of the position, of position with speed, and of the speed
    origin: np.ndarray  # N×2: where it was first seen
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
        return self.hits >= CONFIRMING_HITS

    @property
    def class_id(self) -> np.ndarray:
        return self.votes.argmax(axis=1)

    @property
    def speed(self) -> np.ndarray:
        """In the object's own sizes a second."""
        return np.hypot(*(self.velocity / self.size).T)


_COLUMNS = tuple(column.name for column in fields(Tracks))


class Tracker:
    """Gives the objects of a stream's frames lasting identities.

    Args:
        threshold: The score from which a detection is strong, and may start a track.
        classes: How many classes the model has.
    """

    def __init__(self, threshold: float, classes: int = 1) -> None:
        self._threshold, self._classes = threshold, classes
        self._time, self._next_id = 0.0, 1
        self._tracks = self._started(Objects.of())

    def reset(self) -> None:
        """Forget every track, as after a gap."""
        self._tracks = self._started(Objects.of())

    def update(self, objects: Objects, time: float) -> Tracks:
        """Take one frame's objects, which need sizes, and its time in seconds.

        Returns the tracks that are alive. The next call may change them in place.
        """
        step, self._time = time - self._time, time
        if not 0 <= step <= LONGEST_STEP:
            self.reset()
        if len(objects) > _MOST_TRACKS:
            objects = objects[np.sort(np.argsort(-objects.score, kind="stable")[:_MOST_TRACKS])]
        self._predict(step)
        rows, columns = self._match(objects)
        self._correct(rows, objects[columns])
        tracks = self._tracks
        patience = np.where(tracks.confirmed, _PATIENCE, _TENTATIVE_PATIENCE)
        if (lost := time - tracks.seen > patience).any():
            self._tracks = tracks[~lost]
        spare = objects.score >= self._threshold
        spare[columns] = False
        if spare.any():
            new = _distinct(objects[spare], objects[columns])
            self._tracks += self._started(new[: _MOST_TRACKS - len(self._tracks)])
        return self._tracks

    def _predict(self, step: float) -> None:
        tracks, added = self._tracks, _ACCELERATION * step
        tracks.xy += tracks.velocity * step
        position, both, speed = tracks.variance.T
        position += 2 * step * both + step**2 * (speed + added / 3)
        both += step * (speed + added / 2)
        speed += added

    def _match(self, objects: Objects) -> tuple[np.ndarray, np.ndarray]:
        """Rows of tracks and of objects: strong objects first, and the likeliest pair first."""
        tracks = self._tracks
        across = (objects.xy[:, 0] - tracks.xy[:, :1]) / tracks.size[:, :1]
        down = (objects.xy[:, 1] - tracks.xy[:, 1:]) / tracks.size[:, 1:]
        squares = across * across + down * down
        weak = objects.score < self._threshold
        rows, columns = np.nonzero(squares <= np.where(weak, _FARTHEST_WEAK, _FARTHEST) ** 2)
        spread = tracks.variance[rows, 0] + _POSITION_NOISE
        growth = np.log(objects.size[columns].prod(axis=1) / tracks.size[rows].prod(axis=1)) / 2
        error = squares[rows, columns] / spread + growth**2 / _SIZE_NOISE
        # Twice the negative log-likelihood, so a vague track does not take a sure one's object.
        order = np.lexsort((error + 2 * np.log(spread), weak[columns]))
        order = order[error[order] <= _GATE]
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
        variance = (position * (1 - gain), both * (1 - gain), speed - speed_gain * both)
        tracks.variance[rows] = np.transpose(variance)
        tracks.size[rows] += _SIZE_GAIN * (found.size - tracks.size[rows])
        tracks.seen[rows] = self._time
        tracks.hits[rows] += 1
        tracks.votes[rows, found.class_id] += found.score

    def _started(self, objects: Objects) -> Tracks:
        count, first = len(objects), self._next_id
        self._next_id += count
        votes = np.zeros((count, self._classes))
        votes[np.arange(count), objects.class_id] = objects.score
        return Tracks(
            id=np.arange(first, first + count),
            xy=objects.xy.astype(float),
            velocity=np.zeros((count, 2)),
            size=objects.size.astype(float),
            variance=np.tile([_POSITION_NOISE, 0.0, _FIRST_SPEED], (count, 1)),
            origin=objects.xy.astype(float),
            seen=np.full(count, self._time),
            hits=np.ones(count, int),
            votes=votes,
        )


def _distinct(spare: Objects, matched: Objects) -> Objects:
    """The spare objects, best first, less those that repeat a matched or a better one."""
    spare = spare[np.argsort(-spare.score, kind="stable")]
    boxes, others = spare.xyxy[:, None], np.concatenate([matched.xyxy, spare.xyxy])
    sides = np.minimum(boxes[..., 2:], others[:, 2:]) - np.maximum(boxes[..., :2], others[:, :2])
    shared = np.maximum(sides[..., 0], 0) * np.maximum(sides[..., 1], 0)
    areas = (others[:, 2] - others[:, 0]) * (others[:, 3] - others[:, 1])
    repeats = shared > _SAME_OBJECT * (areas[len(matched) :, None] + areas - shared)
    return spare[~np.tril(repeats, len(matched) - 1).any(axis=1)]
