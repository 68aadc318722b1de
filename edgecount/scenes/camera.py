"""A pinhole camera above a flat world. The world is in metres, with z up."""

import cv2
import numpy as np

CAR_METRES = 4.5
# From this far, in metres, no part of a layout is behind the camera.
_NEAREST = 110


class Camera:
    """Looks at the origin, where a car is `car_length` pixels long.

    `tilt` is in radians from straight down. `distance` is in image sides: the smaller it is, the
    more things lean away from the middle of the image. It is at least `nearest` metres away.
    """

    def __init__(
        self,
        width: int,
        height: int,
        car_length: float,
        yaw: float,
        tilt: float,
        distance: float,
        nearest: float = _NEAREST,
    ) -> None:
        self.width, self.height, self.tilt = width, height, tilt
        self.pixels_per_metre = car_length / CAR_METRES
        self._focal = max(distance * max(width, height), nearest * self.pixels_per_metre)
        self._middle = np.array([width / 2, height / 2])
        right = np.array([np.cos(yaw), np.sin(yaw), 0])
        forward = np.array([-np.sin(yaw) * np.sin(tilt), np.cos(yaw) * np.sin(tilt), -np.cos(tilt)])
        self.right, self.down = right, np.cross(forward, right)
        self._axes = np.stack([self.right, self.down, forward], axis=1)
        self.position = -forward * self._focal / self.pixels_per_metre
        lens = np.array([[self._focal, 0, width / 2], [0, self._focal, height / 2], [0, 0, 1]])
        self._matrix = lens @ np.column_stack([self._axes.T, -self.position @ self._axes])

    def project(self, points: np.ndarray) -> np.ndarray:
        """…×3 world points as …×2 pixels."""
        pixels = cv2.perspectiveTransform(points.reshape(1, -1, 3), self._matrix)
        return pixels.reshape(*points.shape[:-1], 2)

    def depths(self, points: np.ndarray) -> np.ndarray:
        """The metres by which …×3 points lie before the camera."""
        return (points - self.position) @ self._axes[:, 2]

    def at_depth(self, pixels: np.ndarray, depth: float) -> np.ndarray:
        """The N×3 world points so many metres before the camera, that show at these N×2 pixels."""
        rays = np.column_stack([(pixels - self._middle) / self._focal, np.ones(len(pixels))])
        return self.position + depth * rays @ self._axes.T

    def sees(self, x: float, y: float, radius: float) -> bool:
        """Whether something within `radius` metres of a ground point may be in the image."""
        across, down, depth = (np.array([x, y, 0]) - self.position) @ self._axes
        reach = depth / self._focal / 2
        return bool(
            abs(across) < self.width * reach + radius and abs(down) < self.height * reach + radius
        )

    def ground_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and greatest x, y of the ground in view."""
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * self._middle
        rays = np.column_stack([corners, np.full(4, self._focal)]) @ self._axes.T
        hits = self.position[:2] - rays[:, :2] * self.position[2] / rays[:, 2:]
        return hits.min(axis=0), hits.max(axis=0)
