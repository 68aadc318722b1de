"""Sorting out a real folder: what is a photo to use, of which flight and site, and what is not."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from edgecount.apps.surveys.geotiffs import is_mosaic
from edgecount.apps.surveys.photos import LeftOut, SurveyPhoto, too_low, too_oblique
from edgecount_runtime import EdgecountError
from edgecount_runtime.ground import LOWEST, MOST_TILT, Attitude, LocalFrame
from edgecount_runtime.images import IMAGE_SUFFIXES, is_geotiff
from edgecount_runtime.system import sha256

_VIDEOS = {".mp4", ".mov", ".mkv", ".avi", ".m4v", ".ts"}
_UNREAD = {
    **dict.fromkeys((".dng", ".raw", ".arw", ".cr2", ".cr3", ".nef", ".orf", ".raf"), "RAW"),
    **dict.fromkeys((".rw2", ".iiq", ".3fr", ".gpr"), "RAW"),
    **dict.fromkeys((".heic", ".heif", ".avif"), "HEIF"),
}
_BETWEEN_FLIGHTS = timedelta(minutes=10)  # longer than a change of battery
_BETWEEN_SITES, _CELL = 300.0, 25.0  # metres
_EARTH_RADIUS = 6_371_000


@dataclass
class Files:
    """Each by the name that the outputs give it."""

    photos: dict[str, Path] = field(default_factory=dict)
    videos: dict[str, Path] = field(default_factory=dict)
    orthomosaics: dict[str, Path] = field(default_factory=dict)
    positions: Path | None = None  # a geo.txt
    left_out: list[LeftOut] = field(default_factory=list)


def find_files(source: Path) -> Files:
    """Photos if there are any, or else videos, or else GeoTIFFs: they show the same ground."""
    if not source.exists():
        raise EdgecountError(f"{source}: no such file or folder; check the path")
    files = Files()
    paths = [source]
    if source.is_dir():  # an earlier run may have written into it
        paths = [path for path in _walk(source, files.left_out) if not is_mosaic(path)]
    stems = {path.with_suffix(""): path for path in paths if path.suffix.lower() in IMAGE_SUFFIXES}
    for path in paths:
        name = path.relative_to(source).as_posix() if source.is_dir() else path.name
        suffix, twin = path.suffix.lower(), stems.get(path.with_suffix(""))
        if suffix in IMAGE_SUFFIXES:
            (files.orthomosaics if _is_map(path) else files.photos)[name] = path
        elif suffix in _VIDEOS:
            files.videos[name] = path
        elif suffix in _UNREAD:
            what = f"twin of {twin.name}" if twin else "file, which is not read; save it as JPEG"
            files.left_out.append(LeftOut(name, f"it is a {_UNREAD[suffix]} {what}"))
        elif name.casefold() == "geo.txt":
            files.positions = path
    if files.photos or files.videos:
        _set_aside(files.orthomosaics, "a GeoTIFF", files.left_out)
    if files.photos:
        _set_aside(files.videos, "a video", files.left_out)
    if len(files.orthomosaics) > 1:
        raise EdgecountError(
            f"{source} holds {len(files.orthomosaics)} GeoTIFFs, which may overlap; give one"
        )
    return files


def _walk(folder: Path, left_out: list[LeftOut]) -> list[Path]:
    def unreadable(error: OSError) -> None:
        name = os.path.relpath(error.filename, folder)
        left_out.append(LeftOut(name, f"the folder cannot be read ({error.strerror})"))

    paths, visited = [], set()
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in visited else sorted(n for n in folders if n[0] != ".")
        if real not in visited:
            paths += [Path(parent, name) for name in sorted(names) if name[0] != "."]
        visited.add(real)
    return paths


def _is_map(path: Path) -> bool:
    try:
        return is_geotiff(path)
    except (OSError, EdgecountError):  # it is named when it is read as a photo
        return False


def _set_aside(files: dict[str, Path], what: str, left_out: list[LeftOut]) -> None:
    left_out += [LeftOut(name, f"it is {what}; survey it by itself") for name in files]
    files.clear()


def sort_out(
    photos: list[SurveyPhoto], height: float | None
) -> tuple[list[SurveyPhoto], list[LeftOut]]:
    """The photos that can be placed, and the others. `height` is the user's word."""
    # A camera that is always on the ground does not know its height.
    if all((photo.height or 0) < LOWEST for photo in photos) and (height or len(photos) > 3):
        photos = [replace(photo, height=None) for photo in photos]
    any_colour = any(photo.in_colour for photo in photos)
    usable, left_out = [], []
    for photo in photos:
        if reason := _unusable(photo, any_colour):
            left_out.append(LeftOut(photo.name, reason))
        else:
            usable.append(photo)
    twins = _twins(usable)
    left_out += [LeftOut(name, f"it is the same shot as {kept}") for name, kept in twins.items()]
    return [photo for photo in usable if photo.name not in twins], left_out


def _unusable(photo: SurveyPhoto, any_colour: bool) -> str:
    if any_colour and not photo.in_colour:
        return "it is thermal or a single band, and there are colour photos"
    if photo.longitude is None and photo.no_hemisphere:
        return "its GPS position does not say north or south, east or west; give a `positions` file"
    if photo.longitude is None:
        return "it has no GPS position; give one in a `positions` file"
    tilt = Attitude(0, *photo.pitch_roll).tilt if photo.pitch_roll else 0
    return too_oblique(tilt) if tilt > MOST_TILT else ""


def _twins(photos: list[SurveyPhoto]) -> dict[str, str]:
    """Copies, and other lenses' or formats' takes of one moment, which would each get a vote.

    For each, the name of the one that is kept: the widest view, and then the largest.
    """
    keys = [(photo.longitude, photo.latitude, photo.heading, photo.time) for photo in photos]
    alike, takes = Counter(keys), defaultdict(list)
    for key, photo in zip(keys, photos, strict=True):
        # With no clock or no compass, only the bytes tell a copy from the next photo.
        takes[key, sha256(photo.path) if None in key and alike[key] > 1 else ""].append(photo)
    twins: dict[str, str] = {}
    for group in takes.values():
        kept = min(group, key=_narrowness)
        twins |= {photo.name: kept.name for photo in group if photo is not kept}
    return twins


def _narrowness(photo: SurveyPhoto) -> tuple[float, int, int]:
    zoom = round((photo.focal_length or 0) / max(photo.size), 1)
    return zoom, -max(photo.size), len(photo.path.name)  # a copy's name is the longer


def without_take_offs(site: list[SurveyPhoto]) -> tuple[list[SurveyPhoto], list[LeftOut]]:
    """Leave out each low photo that its flight passes steeply above.

    Other low ones may be of ground that lies below the take-off point, which matching tells.
    """
    heights = np.array([photo.height for photo in site], float)
    flights = np.array([photo.flight for photo in site])
    places = LocalFrame(*site[0].place).metres([photo.place for photo in site])
    left_out = {}
    for low in np.flatnonzero(heights < LOWEST):
        clear = heights - heights[low] > LOWEST + np.hypot(*(places - places[low]).T)
        if clear[flights == flights[low]].any():
            left_out[site[low].name] = LeftOut(site[low].name, too_low(heights[low]))
    return [photo for photo in site if photo.name not in left_out], list(left_out.values())


def into_sites(photos: list[SurveyPhoto]) -> list[list[SurveyPhoto]]:
    """The photos of each place, numbered by flight and in the order in which they were taken."""
    sites = defaultdict(list)
    for number, photo in zip(site_numbers(photos), photos, strict=True):
        sites[number].append(photo)
    return [list(_numbered_by_flight(site)) for site in sites.values()]


def site_numbers(photos: list[SurveyPhoto]) -> np.ndarray:
    longitudes, latitudes = np.radians([photo.place for photo in photos]).T
    ring = np.cos(latitudes)
    sphere = np.column_stack(
        [ring * np.cos(longitudes), ring * np.sin(longitudes), np.sin(latitudes)]
    )
    cells, homes = np.unique((sphere * _EARTH_RADIUS / _CELL).round(), axis=0, return_inverse=True)
    near = KDTree(cells).query_pairs(_BETWEEN_SITES / _CELL, output_type="ndarray")
    return linked_groups(len(cells), near)[homes.ravel()]


def linked_groups(count: int, pairs: ArrayLike) -> np.ndarray:
    """The same number for all of `count` things that pairs of indices link, directly or not."""
    ends = np.array(pairs, int).reshape(-1, 2)
    graph = sparse.coo_matrix((np.ones(len(ends)), tuple(ends.T)), (count, count))
    return connected_components(graph, directed=False)[1]


def _numbered_by_flight(photos: list[SurveyPhoto]) -> Iterable[SurveyPhoto]:
    """A pause starts a new flight, and so does a new folder where there is no clock."""
    flight, last = 0, None
    for photo in sorted(photos, key=lambda photo: photo.order):
        if last and last.time and photo.time:
            flight += photo.time - last.time > _BETWEEN_FLIGHTS
        elif last:
            flight += photo.path.parent != last.path.parent
        last = photo
        yield replace(photo, flight=flight)
