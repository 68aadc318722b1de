"""The one way in which an image's pixels reach the ground."""

from abc import ABC, abstractmethod

import numpy as np

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground.earth import LocalFrame

_STEPS_PER_EDGE, _MOST_CORNERS = 16, 1024
_FEWEST_SIZES = 5  # objects; fewer may all be lorries, or false


class GroundPlane(ABC):
    """The ground as one image shows it. A new kind needs only `to_ground` and `to_pixels`.

    Attributes:
        frame: Where on the Earth its metres start. Without one they give only distances.
    """

    frame: LocalFrame | None = None

    @abstractmethod
    def to_ground(self, pixels: np.ndarray) -> np.ndarray:
        """N×2 of metres east and north, from x and y. NaN where a pixel shows no ground."""

    @abstractmethod
    def to_pixels(self, ground: np.ndarray) -> np.ndarray:
        """The inverse of `to_ground`."""

    def projection(self, size: tuple[int, int]) -> np.ndarray | None:
        """3×4, from east, north, up and 1 to x, y and 1 times a depth, where there is a lens."""
        return None

    def pixel_size(self, x: float, y: float) -> tuple[float, float]:
        """This pixel's width and height in metres."""
        corners = self.to_ground(np.array([[x, y], [x + 1, y], [x, y + 1]], float))
        width, height = np.linalg.norm(corners[1:] - corners[0], axis=1).tolist()
        return width, height

    def degrees(self, pixels: np.ndarray) -> np.ndarray:
        """N×2 of longitude and latitude, from x and y."""
        return self._placed().degrees(self.to_ground(pixels))

    def ring_pixels(self, ring: np.ndarray, crs: str | None = None) -> np.ndarray:
        """A polygon's corners in pixels, from degrees or else from the coordinates of `crs`.

        A straight edge may bend on the way, so it is cut up.
        """
        steps = _STEPS_PER_EDGE if len(ring) < _MOST_CORNERS else 1
        shares = np.arange(steps)[:, None] / steps
        # Weighted alike from either end, so that neighbours get the same points on their border.
        cut = ring[:, None] * (1 - shares) + np.roll(ring, -1, axis=0)[:, None] * shares
        return self._from_map(cut.reshape(-1, 2), crs)

    def _from_map(self, points: np.ndarray, crs: str | None) -> np.ndarray:
        if crs:
            raise EdgecountError(f"only a GeoTIFF takes {crs}; give longitude and latitude")
        return self.to_pixels(self._placed().metres(points))

    def _placed(self) -> LocalFrame:
        if self.frame is None:
            raise EdgecountError("this ground has no place on the Earth; use pixels or metres")
        return self.frame


def size_error(
    sizes: np.ndarray,
    gsd: float | np.ndarray,
    learnt: tuple[float, float, float] | None,
    model_gsd: float | None,
) -> float | None:
    """How many times too large a ground sample distance is, by the objects that were found at it.

    Objects vary, so this tells only a gross error, as when the ground is far from the level of a
    drone's take-off point. It is 1 if they bear the distance out, and None if they cannot tell.

    Args:
        sizes: N×2 of the objects' widths and heights in pixels.
        gsd: Metres per pixel, for all of them or for each.
        learnt: The 5th, 50th and 95th percentile of the sizes that the model learnt.
        model_gsd: The metres per pixel at which it learnt them.
    """
    metres = np.sqrt(sizes.prod(axis=1)) * gsd
    if not (learnt and model_gsd) or np.isfinite(metres).sum() < _FEWEST_SIZES:
        return None
    small, usual, large = np.multiply(learnt, model_gsd)
    lower, median, upper = np.nanpercentile(metres, (25, 50, 75))
    fits = upper >= min(small, usual / 2) and lower <= max(large, usual * 2)
    return 1.0 if fits else float(median / usual)
