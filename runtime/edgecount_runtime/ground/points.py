"""The ground from four or more points whose pixels and metres are both known."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground.plane import GroundPlane

Size = tuple[int, int]

_FEWEST, _MOST = 4, 100
_FARTHEST = 1e8  # metres or pixels; a national grid's coordinates are under it
_DEGREES = 0.01  # of latitude are a kilometre
_THIN = 0.015  # of the points' length: less width than this is a line
_THIN_BUT_ONE = 0.08  # likewise for all but one, once the whole set is made as wide as it is long
_CLICK = 2.0  # pixels by which a careful person misses
_SLACK, _SLACK_SHARE = 0.25, 0.01  # metres, and of the points' span: a map's error, and a lens's
_LENSES = (0.3, 30.0)  # the least and greatest focal length, in picture widths
_GRID_LINES = 16


class GroundPointError(EdgecountError):
    """Ground points that give no plane. `point` is the index of the worst, if one is to blame."""

    def __init__(self, message: str, point: int | None = None) -> None:
        super().__init__(message)
        self.point = point


class Grid(NamedTuple):
    step: float  # metres between lines
    lines: np.ndarray  # K×2×2: the ends of each, in pixels


class PointsPlane(GroundPlane):
    """Flat ground, fitted to points. Their metres may start anywhere, and point any way.

    Args:
        pixels: N×2 of x and y.
        metres: N×2 of east and north.
        size: The picture's width and height, which help to tell which point is wrong.

    Attributes:
        errors: The metres by which the plane misses each point. Four points always fit.

    Raises:
        GroundPointError: If they are too few, nearly in a line, out of order, or disagree.
    """

    def __init__(self, pixels: ArrayLike, metres: ArrayLike, size: Size | None = None) -> None:
        self.pixels, self.metres = _pairs(pixels, metres)
        if 0 < np.ptp(self.metres, axis=0).max() < _DEGREES:
            raise GroundPointError(
                "the ground points lie within a centimetre; give metres east and north, not degrees"
            )
        if fault := _in_a_line(self.pixels, self.metres):
            raise self._error(*fault)
        self._origin = self.metres.mean(axis=0)  # a national grid's millions would cost precision
        self._matrix = _fit(self.pixels, self.metres - self._origin)
        self.errors = np.hypot(*(self.to_ground(self.pixels) - self.metres).T)
        if not _misfit(self._matrix, self.pixels, self.metres - self._origin) <= 1:
            raise self._disagreement(size)

    def to_ground(self, pixels: np.ndarray) -> np.ndarray:
        return _mapped(np.linalg.inv(self._matrix), pixels) + self._origin

    def to_pixels(self, ground: np.ndarray) -> np.ndarray:
        return _mapped(self._matrix, ground - self._origin)

    def projection(self, size: Size) -> np.ndarray:
        shift = np.eye(4)
        shift[:2, 3] = -self._origin
        return _camera(self._matrix, size)[0] @ shift

    def grid(self, step: float | None = None) -> Grid:
        """Lines of equal east and of equal north, over the points and somewhat beyond them."""
        low, high = self.metres.min(axis=0), self.metres.max(axis=0)
        span = float((high - low).max())
        if step is None:
            power = 10.0 ** math.floor(math.log10(span / _GRID_LINES))
            step = next(n * power for n in (1, 2, 5, 10) if n * power >= span / _GRID_LINES)
        elif not span / 1000 <= step < _FARTHEST:
            raise EdgecountError(f"`step` must be at least {span / 1000:.2g} metres")
        first, last = np.floor(low / step) - 2, np.ceil(high / step) + 2
        east, north = (np.arange(a, b + 1) * step for a, b in zip(first, last, strict=True))
        ends = [[(x, north[0]), (x, north[-1])] for x in east]
        ends += [[(east[0], y), (east[-1], y)] for y in north]
        return Grid(step, self.to_pixels(self._before_the_camera(np.array(ends))))

    def _before_the_camera(self, ends: np.ndarray) -> np.ndarray:
        """Segments, cut off well short of the camera's feet, behind which nothing has a pixel."""
        row, origin = self._matrix[2], self._origin
        least = ((self.metres - origin) @ row[:2] + row[2]).min() / 4
        short = least - ((ends - origin) @ row[:2] + row[2])
        kept = (short < 0).any(axis=1)
        ends, short = ends[kept], short[kept]
        share = np.divide(short, short - short[:, ::-1], np.zeros_like(short), where=short > 0)
        return ends + share[..., None] * (ends[:, ::-1] - ends)

    def _disagreement(self, size: Size | None) -> GroundPointError:
        """The worst point is the one without which the rest fit best, as a real camera's would."""
        pixels, metres = self.pixels, self.metres - self._origin
        if len(pixels) == _FEWEST:
            depths = metres @ self._matrix[2, :2] + self._matrix[2, 2]
            return self._error(
                int(depths.argmin()),
                "lies in another order round the others in metres than in the picture; "
                "check whether two points' metres are swapped",
            )
        doubts = []
        for point in range(len(pixels)):
            rest = np.delete(pixels, point, axis=0), np.delete(metres, point, axis=0)
            if _in_a_line(*rest):
                doubts.append(math.inf)
                continue
            matrix = _fit(*rest)
            doubts.append(_misfit(matrix, *rest) + (_camera(matrix, size)[1] if size else 0))
        # Any four fit, so among five that are as likely, the one that is missed most is blamed.
        worst = int(
            np.argmin(np.nan_to_num(doubts, nan=math.inf) - 1e-6 * self.errors.argsort().argsort())
        )
        sure = "" if len(pixels) > _FEWEST + 1 else " (a sixth point would tell for certain)"
        return self._error(
            worst,
            f"disagrees most with the others{sure}; "
            "correct its pixel or its metres, and keep every point on the road's surface",
        )

    def _error(self, point: int, fault: str) -> GroundPointError:
        x, y = self.pixels[point]
        return GroundPointError(f"ground point {point + 1}, at pixel {x:g}, {y:g}, {fault}", point)


def _pairs(pixels: ArrayLike, metres: ArrayLike) -> np.ndarray:
    try:
        both = np.array([pixels, metres], float)
    except (TypeError, ValueError, OverflowError):
        both = np.zeros(())
    if both.ndim > 1 and not _FEWEST <= both.shape[1] <= _MOST:
        raise GroundPointError(
            f"there are {both.shape[1]} ground points; give from {_FEWEST} to {_MOST}"
        )
    if both.shape[2:] != (2,):
        raise GroundPointError("each ground point needs two numbers of pixels, and two of metres")
    for point in np.flatnonzero(~(np.abs(both) < _FARTHEST).all(axis=(0, 2))).tolist():
        raise GroundPointError(f"ground point {point + 1} is not a finite place; correct it", point)
    return both


def _in_a_line(pixels: np.ndarray, metres: np.ndarray) -> tuple[int, str] | None:
    """The worst point and its fault, unless there are four of which no three are in a line."""
    for points, least in ((pixels, _CLICK), (metres, 0.01)):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        for later, earlier in np.argwhere(np.tril(apart < least, -1)).tolist():
            return later, f"is in the same place as point {earlier + 1}; move it, or remove it"
    fault = "is nearly in a line with others; spread the points over both sides of the road"
    evened, (length, width), _ = np.linalg.svd(metres - metres.mean(axis=0), full_matrices=False)
    if width < _THIN * length:
        return _middle(metres), fault
    for left_out in range(len(metres)):
        rest = np.delete(np.arange(len(metres)), left_out)
        length, width = _spread(evened[rest])
        if width < _THIN_BUT_ONE * length or _spread(pixels[rest])[1] < _CLICK:
            return int(rest[_middle(metres[rest])]), fault
    return None


def _spread(points: np.ndarray) -> np.ndarray:
    return np.linalg.svd(points - points.mean(axis=0), compute_uv=False)


def _middle(points: np.ndarray) -> int:
    return int(np.hypot(*(points - points.mean(axis=0)).T).argmin())


def _fit(pixels: np.ndarray, metres: np.ndarray) -> np.ndarray:
    """The 3×3 homography from metres to pixels, by Hartley's normalised linear transform."""
    (image, to_image), (ground, to_ground) = _normalised(pixels), _normalised(metres)
    rows = [np.hstack([ground, 0 * ground, -image[:, :1] * ground])]
    rows += [np.hstack([0 * ground, ground, -image[:, 1:2] * ground])]
    matrix = np.linalg.svd(np.vstack(rows))[2][-1].reshape(3, 3)
    matrix *= math.copysign(1, np.median(ground @ matrix[2]))  # depths are positive
    return np.linalg.solve(to_image, matrix @ to_ground)


def _normalised(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """N×3 points around the origin and about 1 from it, and the matrix that puts them there."""
    middle = points.mean(axis=0)
    scale = 1 / (points - middle).std()
    matrix = np.array([[scale, 0, -scale * middle[0]], [0, scale, -scale * middle[1]], [0, 0, 1]])
    return points @ matrix[:, :2].T + matrix[:, 2], matrix


def _mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """NaN beyond the horizon, or behind the camera."""
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[..., :2] / np.where(mapped[..., 2:] > 0, mapped[..., 2:], np.nan)


def _misfit(matrix: np.ndarray, pixels: np.ndarray, metres: np.ndarray) -> float:
    """Over 1 if a point is missed by too much, both in pixels and in metres. NaN if it folds."""
    slack = _SLACK + _SLACK_SHARE * np.ptp(metres, axis=0).max()
    in_pixels = np.hypot(*(_mapped(matrix, metres) - pixels).T) / _CLICK
    in_metres = np.hypot(*(_mapped(np.linalg.pinv(matrix), pixels) - metres).T) / slack
    return float(np.minimum(in_pixels, in_metres).max())


def _camera(matrix: np.ndarray, size: Size) -> tuple[np.ndarray, float]:
    """The 3×4 projection that shows the ground so, and from 0 to 1 how unlike a camera's it is.

    A lens looks through the picture's middle, and its focal length is the one at which east and
    north are as long as each other and at right angles (Zhang, 2000). A view from straight above
    does not tell it, and is taken to have a usual lens.
    """
    lens = np.array([[max(size), 0, size[0] / 2], [0, max(size), size[1] / 2], [0, 0, 1]])
    east, north, _ = np.linalg.solve(lens, matrix).T
    both = (east + 1j * north) / np.linalg.norm([east, north])
    flat, deep = both[0] ** 2 + both[1] ** 2, both[2] ** 2
    squared = (1e-6 - (flat * deep.conjugate()).real) / (1e-6 + abs(deep) ** 2)
    focal = np.clip(math.sqrt(squared), *_LENSES) if squared > 0 else 1.0
    lens[:2, :2] *= focal
    east, north, origin = np.linalg.solve(lens, matrix).T
    up = np.cross(east, north)
    up *= -math.copysign(1, up @ origin) / math.sqrt(np.linalg.norm(up))  # towards the camera
    both = east + 1j * north
    return np.insert(matrix, 2, lens @ up, axis=1), abs(both @ both) / np.vdot(both, both).real
