"""What the photos' tags say of their poses, and how far to believe each."""

from collections.abc import Hashable, Iterable

import numpy as np

from edgecount.apps.surveys.adjustment import GPS_ERROR, Tags
from edgecount.apps.surveys.cameras import Cameras
from edgecount.apps.surveys.fixes import NOISE
from edgecount.apps.surveys.photos import SurveyPhoto
from edgecount_runtime.ground import LOWEST, focal_pixels

_USUAL_LENS = 24.0  # mm. It is only where the fit starts: GPS must then give the scale


def lenses_of(photos: list[SurveyPhoto]) -> Cameras:
    """Cameras that have no poses yet."""
    lenses = [photo.focal_length or focal_pixels(_USUAL_LENS, photo.size) for photo in photos]
    sizes, count = np.array([photo.size for photo in photos], float), len(photos)
    return Cameras(np.zeros((count, 6)), np.array(lenses), sizes, np.zeros(count), np.zeros(2))


def tags_of(
    photos: list[SurveyPhoto],
    positions: np.ndarray,
    sound: np.ndarray,
    blocks: np.ndarray,
    height: float | None,
) -> Tags:
    """`sound` tells which positions to believe, and `height` is the user's word."""
    values, errors = np.zeros((len(photos), 6)), np.full((len(photos), 6), np.inf)
    values[:, :2], errors[sound, :2] = positions, GPS_ERROR
    heights = _heights(photos, on_the_ground(photos, positions, blocks), height)
    for row, photo in enumerate(photos):
        altitude = photo.altitude if photo.height is None else photo.height
        if np.isfinite(heights[row]):
            values[row, 2], errors[row, 2] = heights[row], 0.5 + 0.02 * abs(heights[row])
        elif altitude is not None:
            values[row, 2], errors[row, 2] = altitude, 2 * GPS_ERROR
        if photo.heading is not None:
            values[row, 3], errors[row, 3] = np.radians([photo.heading, 5])
        values[row, 4:] = np.radians(photo.pitch_roll or (0, 0))
        errors[row, 4:] = np.radians(3 if photo.pitch_roll else 15)
    levels = _numbered(
        (photo.flight, "ground" if known else "sea" if photo.height is None else "take-off")
        for photo, known in zip(photos, np.isfinite(heights), strict=True)
    )
    # The ground's distance also takes up an error of the lens.
    shares = [0.1 if photo.focal_length else 0.5 for photo in photos]
    level_errors = np.bincount(levels, np.maximum(heights, LOWEST) * shares) / np.bincount(levels)
    lenses = _numbered((photo.size, round(photo.focal_length or 0)) for photo in photos)
    return Tags(values, errors, levels, np.where(level_errors > 0, level_errors, np.inf), lenses)


def on_the_ground(
    photos: list[SurveyPhoto], positions: np.ndarray, blocks: np.ndarray
) -> np.ndarray:
    """Whether each photo is as low as the take-off point, and is of no flight over lower ground."""
    low = np.array([photo.height for photo in photos], float) < LOWEST
    return low & (spreads(positions, blocks) < NOISE)


def group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each photo, the mean over its group."""
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def spreads(positions: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each photo, how far those of its group lie from their middle."""
    middles = np.column_stack([group_means(axis, groups) for axis in positions.T])
    return np.sqrt(group_means(((positions - middles) ** 2).sum(axis=1), groups))


def _heights(photos: list[SurveyPhoto], grounded: np.ndarray, given: float | None) -> np.ndarray:
    """Above the ground, or NaN. A flight keeps its ups and downs around a height that is given."""
    heights = np.array([photo.height for photo in photos], float)
    flights = np.array([photo.flight for photo in photos])
    for flight in np.unique(flights):
        flying = (flights == flight) & ~grounded & np.isfinite(heights)
        if (heights[flying] < LOWEST).any():  # so the ground is not at the take-off point's level
            heights[flights == flight] = np.nan
        elif given and flying.any():
            heights[flying] += given - np.median(heights[flying])
    return np.nan_to_num(heights, nan=given or np.nan)


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
