"""Where a drone's camera is, which way it looks, and so which ground a pixel shows.

Angles are those of an aircraft with a camera fixed to look straight down, the top of the picture
towards the nose. Unlike a gimbal's own angles, they have no singularity in a downward view.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime.ground.earth import LocalFrame
from edgecount_runtime.ground.plane import GroundPlane

MOST_TILT = 25.0  # degrees from straight down; beyond it the far side is at quite another scale
LOWEST = 5.0  # metres; a lower height says more about the take-off point than about the ground
_FILM_WIDTH = 34.6  # mm: that of a 4:3 sensor with the diagonal of 35 mm film


class Attitude(NamedTuple):
    """In degrees."""

    heading: float  # of the top of the picture, clockwise from north; NaN if unknown
    pitch: float = 0.0  # towards the top of the picture
    roll: float = 0.0  # towards its left

    @classmethod
    def of_gimbal(cls, yaw: float, pitch: float, roll: float) -> "Attitude":
        """From a gimbal's angles, in which a pitch of -90 is straight down."""
        return cls.of_gimbal_rotation(rotations(np.radians([yaw, pitch, roll])))

    @classmethod
    def of_gimbal_rotation(cls, gimbal: np.ndarray) -> "Attitude":
        """From the matrix that turns a gimbal's axes, the first along its view, into NED."""
        body = gimbal @ rotations([0, math.pi / 2, 0])
        heading = math.atan2(body[1, 0], body[0, 0])
        pitch = math.atan2(-body[2, 0], math.hypot(body[2, 1], body[2, 2]))
        return cls(*np.degrees([heading, pitch, math.atan2(body[2, 1], body[2, 2])]).tolist())

    @property
    def tilt(self) -> float:
        """From straight down."""
        pitch, roll = math.radians(self.pitch), math.radians(self.roll)
        return math.degrees(math.acos(math.cos(pitch) * math.cos(roll)))


@dataclass(frozen=True, eq=False)
class CameraPlane(GroundPlane):
    """Flat ground under a camera. Arrays with leading axes hold a camera for each point."""

    position: np.ndarray  # …×3: metres east, north, and above the ground
    turn: np.ndarray  # …×3×3, from `rotations`
    focal_length: np.ndarray  # …, in pixels
    size: np.ndarray  # …×2: the picture's width and height
    distortion: np.ndarray | float = 0.0  # k of the division model; below zero for a barrel
    slope: np.ndarray | tuple[float, float] = (0.0, 0.0)  # the rise for each metre east and north
    least_dip: float = 0.0  # if set, a ray that dips less is taken to meet the ground even so
    frame: LocalFrame | None = None

    def to_ground(self, pixels: np.ndarray) -> np.ndarray:
        points = (pixels - self.size / 2) / self.focal_length[..., None]
        points = points / (1 + self.distortion * _squares(points)).clip(0.1)[..., None]
        ray = rays(self.turn, points)
        dip = ray[..., 2] + ray[..., :2] @ self.slope
        dip = np.where(dip > self.least_dip, dip, self.least_dip or np.nan)
        return self.position[..., :2] + ray[..., :2] * (self.position[..., 2] / dip)[..., None]

    def to_pixels(self, ground: np.ndarray) -> np.ndarray:
        offset = ground - self.position[..., :2]
        down = self.position[..., 2] - offset @ self.slope
        body = (
            self.turn[..., 0, :] * offset[..., 1:]
            + self.turn[..., 1, :] * offset[..., :1]
            + self.turn[..., 2, :] * down[..., None]
        )
        points = body[..., [1, 0]] * (1, -1) / body[..., 2:].clip(1e-3)
        root = np.sqrt((1 - 4 * self.distortion * _squares(points)).clip(0))
        factor = 2 / (1 + root) * self.focal_length
        return points * factor[..., None] + self.size / 2

    def projection(self, size: tuple[int, int]) -> np.ndarray:
        """For a single camera with a perfect lens, over level ground."""
        forward, right, down = self.turn[[1, 0, 2]].T * (1, 1, -1)
        (x, y), focal = self.size / 2, self.focal_length
        rows = np.array([focal * right + x * down, y * down - focal * forward, down])
        return np.column_stack([rows, -rows @ self.position])


class Pose(NamedTuple):
    """Where a camera is, and which way it looks."""

    longitude: float
    latitude: float
    height: float  # metres above the ground
    attitude: Attitude

    def gsd(self, focal_length: float) -> float:
        """Metres per pixel in the middle of the picture. The focal length is in pixels."""
        return self.height / math.cos(math.radians(self.attitude.tilt)) / focal_length

    def plane(self, size: tuple[int, int], focal_length: float) -> CameraPlane:
        """Level ground, as a picture of this size shows it. It needs a heading to be on a map."""
        heading, pitch, roll = self.attitude
        placed = math.isfinite(heading)
        return CameraPlane(
            np.array([0, 0, self.height]),
            rotations(np.radians([heading if placed else 0, pitch, roll])),
            np.array(focal_length),
            np.array(size),
            frame=LocalFrame(self.longitude, self.latitude) if placed else None,
        )


def rotations(angles: ArrayLike) -> np.ndarray:
    """…×3×3 from …×3 radians of yaw, pitch and roll: forward, right, down into NED."""
    yaw_pitch_roll = np.moveaxis(np.asarray(angles, float), -1, 0)
    (cy, cp, cr), (sy, sp, sr) = np.cos(yaw_pitch_roll), np.sin(yaw_pitch_roll)
    rows = [
        [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
        [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
        [-sp, cp * sr, cp * cr],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def rays(turn: np.ndarray, points: np.ndarray) -> np.ndarray:
    """…×3 of east, north and down, for …×2 points in focal lengths from the picture's middle."""
    north_east_down = turn[..., 1] * points[..., :1] - turn[..., 0] * points[..., 1:] + turn[..., 2]
    return north_east_down[..., [1, 0, 2]]


def focal_pixels(equivalent: float, size: tuple[int, int]) -> float:
    """A 35 mm equivalent focal length in pixels, for a picture as wide as its sensor."""
    return max(size) * equivalent / _FILM_WIDTH


def _squares(points: np.ndarray) -> np.ndarray:
    return points[..., 0] ** 2 + points[..., 1] ** 2
