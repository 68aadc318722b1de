"""A file of the photos' positions, as OpenDroneMap's geo.txt.

The first line names the projection. Each other line is `name x y [z [yaw pitch roll ...]]`.
"""

import math
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgecount.apps.surveys.photos import SurveyPhoto
from edgecount_runtime.errors import EdgecountError, one_line, require
from edgecount_runtime.ground import Attitude, LocalFrame

_NUMBER = r"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan)"
_ROW = re.compile(rf"(.+?\.[a-z]\w*)((?:\s+{_NUMBER}(?!\S)){{2,}})(?:\s.*)?", re.IGNORECASE)
_IN_DEGREES = re.compile(r"(.*(EPSG:+4326|CRS84)|WGS ?84|\+proj=(longlat|latlong).*WGS84.*)", re.I)
_FAR = 1000.0  # metres


class Position(NamedTuple):
    longitude: float
    latitude: float
    altitude: float | None
    attitude: Attitude | None


def read_positions(path: Path) -> dict[str, Position]:
    """By the photos' names, in lower case."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if len(lines) < 2:
        raise EdgecountError(
            f"{path} holds no positions; write a projection such as EPSG:4326 on the first line, "
            "and then a line like 'DJI_0001.JPG -91.9942 46.8425 198.6' for each photo"
        )
    rows: dict[str, list[float]] = {}
    for number, line in lines[1:]:
        found = _ROW.fullmatch(line[:1000])
        if not found:
            raise EdgecountError(
                f"{path}, line {number}: not a photo's name, x and y; write it like "
                "'DJI_0001.JPG -91.9942 46.8425 198.6', with spaces between and decimal points"
            )
        name = found[1].replace("\\", "/").casefold()
        if name in rows:
            raise EdgecountError(
                f"{path}, line {number}: {found[1]} comes twice; put its folder before its name"
            )
        rows[name] = [*map(float, found[2].split()), *[math.nan] * 4]
    places = to_degrees(np.array([row[:2] for row in rows.values()]), lines[0][1], path).tolist()
    return {
        name: Position(x, y, row[2] if math.isfinite(row[2]) else None, _attitude(*row[3:6]))
        for (name, row), (x, y) in zip(rows.items(), places, strict=True)
    }


def with_positions(photos: list[SurveyPhoto], path: Path) -> list[SurveyPhoto]:
    """What the file states takes the place of a photo's own tags."""
    positions = read_positions(path)
    namesakes = Counter(photo.path.name.casefold() for photo in photos)

    def moved(photo: SurveyPhoto) -> SurveyPhoto:
        bare = photo.path.name.casefold()
        found = positions.get(photo.name.casefold())
        if not found and bare in positions and namesakes[bare] > 1:
            raise EdgecountError(
                f"{path}: several photos are named {photo.path.name}; write it like {photo.name}"
            )
        found = found or positions.get(bare)
        if not found:
            return photo
        photo = replace(photo, longitude=found.longitude, latitude=found.latitude)
        if found.altitude is not None:
            photo = replace(photo, altitude=found.altitude)
        return photo.facing(found.attitude)

    placed = [moved(photo) for photo in photos]
    if photos and all(new is old for new, old in zip(placed, photos, strict=True)):
        raise EdgecountError(f"{path} names none of the photos; name them like {photos[0].name}")
    return placed


def compare_with_tags(tagged: list[SurveyPhoto], moved: list[SurveyPhoto], path: Path) -> list[str]:
    """Refuse a file that has latitude first, and warn of one that is far from the photos' tags."""
    pairs = [
        (LocalFrame(*old.place), new.place)
        for old, new in zip(tagged, moved, strict=True)
        if old.longitude is not None and new is not old
    ]
    if not pairs:
        return []
    as_given, swapped = np.median(
        [np.hypot(*frame.metres([place, place[::-1]]).T) for frame, place in pairs], axis=0
    )
    if swapped < _FAR < as_given:
        raise EdgecountError(f"{path} has latitude first; give longitude and then latitude")
    far = f"{path.name} puts the photos {as_given / 1000:,.0f} km from where their own tags do"
    return [f"{far}; check its projection"] if as_given > _FAR else []


def to_degrees(points: np.ndarray, projection: str, path: Path) -> np.ndarray:
    """N×2 of longitude and latitude, from coordinates that the file at `path` holds."""
    if not _IN_DEGREES.fullmatch(projection):
        require("rasterio", "geo")
        from edgecount_runtime.ground import reproject

        try:
            points = reproject(points, projection)
        except ValueError as error:
            raise EdgecountError(
                f"{path}: cannot convert from {one_line(projection, 60)!r} ({error}); "
                "name the projection like EPSG:4326 or WGS84 UTM 16N"
            ) from error
    if not (np.abs(points) <= (180, 90)).all():
        raise EdgecountError(
            f"{path}: a position is not on the Earth; give longitude and then latitude, "
            "or name the right projection"
        )
    return points


def _attitude(yaw: float, pitch: float, roll: float) -> Attitude | None:
    """Three zeros stand for unknown. Straight down is 0, though logs of DJI's gimbals have -90."""
    if not math.isfinite(yaw + pitch + roll) or yaw == pitch == roll == 0:
        return None
    return Attitude.of_gimbal(yaw, pitch, roll) if pitch < -45 else Attitude(yaw, pitch, roll)
