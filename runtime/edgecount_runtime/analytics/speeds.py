"""Where each track meets the road, and how fast it goes there.

No one point of a box stays on the road: the centre of a lorry's is two metres up, and its lowest
corner changes as it passes. So a vehicle is taken to be a block that stands on the road and points
the way it goes. Each side of each of its boxes is a plane through the camera that touches the
block. For a known heading that is linear in the block's motion and size, which are fitted to all
of its boxes around one moment.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgecount_runtime.analytics.crossings import LONGEST_WAIT
from edgecount_runtime.analytics.tracker import Tracks
from edgecount_runtime.detection.result import Record, Result
from edgecount_runtime.ground import LocalFrame

REACH = 1.5  # seconds either side of a moment, whose boxes have a say in it
KM_PER_HOUR = 3.6  # in a metre a second

_CUT = 0.1  # of a box's side; one that is nearer to the picture's edge may be cut by it
_SIDE_NOISE = 0.08  # of a box's side, and a pixel more: the usual error of one of its edges
_LEAST_NOISE = 0.3  # of that, however well the boxes agree
_OUTLIER = 2.5  # standard errors, at which an edge counts half
_MOST_RATE = 10.0  # boxes a second; more of them repeat each other's errors
# Boxes count less the farther they are in time, and most so in a queue, where speeds change fast.
_FOCUS, _STEADY = 0.4, 5.0  # seconds squared, and the metres a second that add one more
_ROUNDS = 4
_FRESH = 0.25  # seconds for which a fit serves the frames that follow
_FEWEST_BOXES = 4
_FARTHEST_BOX = 1.0  # seconds from the moment to the nearest box
_MOST_ERROR, _SLOW_ERROR = 0.03, 0.2  # the largest standard error: a share, or metres a second
# The unknowns are the place, velocity and acceleration east and north, then length, width, height.
_USUAL = np.array([0, 0, 0, 0, 0, 0, 4.5, 1.9, 1.6])
_SPREAD = np.array([1e3, 1e3, 1e2, 1e2, 1.0, 1.0, 4.0, 0.3, 0.8])


class Motion(NamedTuple):
    """Of the middle of a vehicle's underside, in metres and seconds."""

    time: float
    place: np.ndarray
    velocity: np.ndarray
    error: float  # the standard error of the speed

    @property
    def speed(self) -> float | None:
        """In km/h, or None if the track is too short or too far away to say."""
        speed = float(np.hypot(*self.velocity))
        is_sure = self.error <= max(_MOST_ERROR * speed, _SLOW_ERROR)
        return round(KM_PER_HOUR * speed, 1) if is_sure else None


class _Frame(NamedTuple):
    time: float
    boxes: dict[int, list[float]]  # by track
    projection: np.ndarray


class Paths:
    """The whole boxes that each track has had of late."""

    def __init__(self) -> None:
        self._frames: deque[_Frame] = deque()

    def add(
        self, tracks: Tracks, time: float, size: tuple[int, int], projection: np.ndarray
    ) -> None:
        """Take one frame's tracks. `projection` is a `GroundPlane`'s."""
        # A crossing may settle one long step after its wait is over.
        while self._frames and self._frames[0].time < time - 2 * LONGEST_WAIT - REACH:
            self._frames.popleft()
        low, high = tracks.box[:, :2], tracks.box[:, 2:]
        margin = 1 + _CUT * (high - low)
        whole = ((low > margin) & (high < size - margin)).all(axis=1)  # NaN is not
        boxes = zip(tracks.id[whole].tolist(), tracks.box[whole].tolist(), strict=True)
        self._frames.append(_Frame(time, dict(boxes), projection))

    def motion(self, track: int, time: float) -> Motion | None:
        """None if the track has too few whole boxes on the ground around that time."""
        frames = [f for f in self._frames if track in f.boxes and abs(f.time - time) <= REACH]
        times = np.array([frame.time - time for frame in frames])
        if len(frames) < _FEWEST_BOXES or np.abs(times).min() > _FARTHEST_BOX:
            return None
        boxes = np.array([frame.boxes[track] for frame in frames])
        fitted = _fit(times, boxes, np.array([frame.projection for frame in frames]))
        return fitted and Motion(time, *fitted)

    def speed(self, track: int, time: float) -> float | None:
        motion = self.motion(track, time)
        return motion.speed if motion else None


class RecentMotions:
    """Every track's motion in every frame, for the cost of a fit now and then."""

    def __init__(self) -> None:
        self._fits: dict[int, tuple[float, Motion | None]] = {}

    def at(self, paths: Paths, tracks: list[int], time: float) -> list[Motion | None]:
        self._fits = {n: fit for n, fit in self._fits.items() if abs(time - fit[0]) < _FRESH}
        for track in set(tracks) - self._fits.keys():
            self._fits[track] = time, paths.motion(track, time)
        return [self._fits[track][1] for track in tracks]


class Projections:
    """Each frame's `GroundPlane.projection`: from ground points, a given GSD or a drone's pose."""

    def __init__(self) -> None:
        self.fixed: np.ndarray | None = None  # from ground points
        self._origin: LocalFrame | None = None  # where a drone first was

    def of(self, result: Result, stays: bool, shift: np.ndarray) -> np.ndarray | None:
        """`stays` says that the camera is known to be where it was, but for the view's `shift`."""
        drift = np.eye(3)
        drift[:2, 2] = shift
        if self.fixed is not None:
            return drift @ self.fixed
        plane, size = result.ground, (result.width, result.height)
        if result.gsd and (plane is None or result.gsd_source == "given"):
            # From far above, with north up and the top-left corner as the origin.
            return drift @ [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, result.gsd]] / result.gsd
        if plane is None or (projection := plane.projection(size)) is None:
            return None
        if plane.frame is None:  # with no heading, a flight's own motion cannot be taken out
            return drift @ projection if stays else None
        self._origin = self._origin or plane.frame
        flown = np.eye(4)
        flown[:2, 3] = plane.frame.metres(self._origin.degrees(np.zeros(2)))
        return projection @ flown


def speed_figures(speeds: Sequence[float]) -> Record:
    """The mean and the 85th percentile of those that were measured."""
    if not speeds:
        return {"mean": None, "p85": None, "measured": 0}
    mean, p85 = float(np.mean(speeds)), float(np.percentile(speeds, 85))
    return {"mean": round(mean, 1), "p85": round(p85, 1), "measured": len(speeds)}


def _fit(
    times: np.ndarray, boxes: np.ndarray, cameras: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """The place and velocity at time 0, and the speed's error, from N boxes and projections."""
    count = len(times)
    feet = np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 3], np.ones(count)])
    feet = np.linalg.solve(cameras[:, :, [0, 1, 3]], feet[..., None])[..., 0]
    if not (feet[:, 2] > 0).all() or np.ptp(times) == 0:  # it is above the horizon
        return None
    depths, feet = 1 / feet[:, 2:], feet[:, :2] / feet[:, 2:]
    velocity, start = np.polyfit(times, feet, 1)
    # N×4×4: the planes of the left, top, right and bottom, facing out, in standard errors.
    planes = cameras[:, [0, 1, 0, 1]] - boxes[..., None] * cameras[:, 2:]
    noise = 1 + _SIDE_NOISE * np.tile(boxes[:, 2:] - boxes[:, :2], 2)
    planes *= ((-1, -1, 1, 1) / (depths * noise))[..., None]
    (east, north, up, offset), t = planes.reshape(-1, 4).T, times.repeat(4)
    wanted = -(offset + east * start[0] + north * start[1])
    focus = _FOCUS + np.hypot(*velocity) / _STEADY
    shares = min(_MOST_RATE * np.ptp(times) / (count - 1), 1) * np.exp(-(t**2) / focus)
    found, weights = np.array([0, 0, *velocity, *_USUAL[4:]]), shares
    for _ in range(_ROUNDS):
        heading = np.arctan2(found[3] + t * found[5], found[2] + t * found[4])
        along = east * np.cos(heading) + north * np.sin(heading)
        across = north * np.cos(heading) - east * np.sin(heading)
        moving = [axis * power for power in (1, t, t**2 / 2) for axis in (east, north)]
        rows = np.array([*moving, np.abs(along) / 2, np.abs(across) / 2, np.maximum(up, 0)])
        covariance = np.linalg.inv((rows * weights) @ rows.T + np.diag(_SPREAD**-2))
        found = covariance @ (rows @ (weights * wanted) + _USUAL / _SPREAD**2)
        misses = found @ rows - wanted
        scale = max(1.5 * float(np.median(np.abs(misses))), _LEAST_NOISE)
        weights = shares / (scale**2 + (misses / _OUTLIER) ** 2)
    way = found[2:4] / max(np.hypot(*found[2:4]), 1e-9)
    error = np.sqrt(way @ covariance[2:4, 2:4] @ way)
    return start + found[:2], found[2:4], float(error)
