"""Between metres and degrees of longitude and latitude."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_EQUATOR_RADIUS, _ECCENTRICITY_SQUARED = 6378137.0, 0.00669437999014  # WGS 84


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


def _wrapped(degrees: np.ndarray) -> np.ndarray:
    return degrees - 360 * np.round(degrees / 360)
