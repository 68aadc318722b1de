"""Where a drone's camera is, which way it looks, and so which ground a pixel shows.

Angles are those of an aircraft with a camera fixed to look straight down, the top of the picture
towards the nose. Unlike a gimbal's own angles, they have no singularity in a downward view.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime.errors import EdgecountError

MOST_TILT = 25.0  # degrees from straight down; beyond it the far side is at quite another scale
LOWEST = 5.0  # metres; a lower height says more about the take-off point than about the ground
USUAL_LENS = 24.0  # mm, 35 mm equivalent: that of most drones
_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 0.00669437999014  # WGS 84
_FILM_WIDTH = 34.6  # mm: that of a 4:3 sensor with the diagonal of 35 mm film


class NoPose(EdgecountError):
    """The camera's pose at some moment is not known. `status` says why in a word or two."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class Attitude(NamedTuple):
    """In degrees."""

    heading: float  # of the top of the picture, clockwise from north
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


class LocalFrame(NamedTuple):
    """Metres east and north of a place, for the few kilometres around it."""

    longitude: float
    latitude: float

    def metres(self, degrees: ArrayLike) -> np.ndarray:
        """From …×2 of longitude and latitude."""
        return _wrapped(np.asarray(degrees, float) - self) * self._metres_per_degree()

    def degrees(self, metres: ArrayLike) -> np.ndarray:
        return _wrapped(np.asarray(metres, float) / self._metres_per_degree() + self)

    def _metres_per_degree(self) -> np.ndarray:
        latitude = math.radians(self.latitude)
        bend = 1 - _ECCENTRICITY_SQUARED * math.sin(latitude) ** 2
        east = _EQUATOR_RADIUS / bend**0.5 * math.cos(latitude)
        north = _EQUATOR_RADIUS * (1 - _ECCENTRICITY_SQUARED) / bend**1.5
        return np.radians([east, north])


class Pose(NamedTuple):
    longitude: float
    latitude: float
    height: float  # metres above the ground
    attitude: Attitude

    def gsd(self, focal_length: float) -> float:
        """Metres per pixel in the middle of the picture. The focal length is in pixels."""
        return self.height / math.cos(math.radians(self.attitude.tilt)) / focal_length

    def locate(self, xy: np.ndarray, size: tuple[int, int], focal_length: float) -> np.ndarray:
        """The longitude and latitude of N×2 pixels on level ground; NaN above the horizon."""
        turn = rotations(np.radians(self.attitude))
        east, north, down = rays(turn, (xy - np.divide(size, 2)) / focal_length).T
        reach = self.height / np.where(down > 0, down, np.nan)
        offsets = np.column_stack([east * reach, north * reach])
        return LocalFrame(self.longitude, self.latitude).degrees(offsets)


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


def _wrapped(degrees: np.ndarray) -> np.ndarray:
    return (degrees + 180) % 360 - 180
