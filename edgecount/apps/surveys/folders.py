"""Sorting out a real folder: what is a photo to use, of which flight and site, and what is not."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from edgecount.apps.surveys.shots import LeftOut, Shot, too_low, too_oblique
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.ground import LOWEST, MOST_TILT, Attitude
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
    paths = _walk(source, files.left_out) if source.is_dir() else [source]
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


def sort_out(shots: list[Shot], height: float | None) -> tuple[list[Shot], list[LeftOut]]:
    """The photos that can be placed, and the others. `height` serves those that state none."""
    # A camera that is always on the ground does not know its height.
    if all(shot.height is None or shot.height < LOWEST for shot in shots) and len(shots) > 3:
        shots = [replace(shot, height=None) for shot in shots]
    any_colour = any(shot.in_colour for shot in shots)
    usable, left_out = [], []
    for shot in shots:
        if reason := _unusable(shot, any_colour):
            left_out.append(LeftOut(shot.name, reason))
        else:
            usable.append(replace(shot, height=height) if shot.height is None else shot)
    twins = _twins(usable)
    left_out += [LeftOut(name, f"it is the same shot as {kept}") for name, kept in twins.items()]
    return [shot for shot in usable if shot.name not in twins], left_out


def _unusable(shot: Shot, any_colour: bool) -> str:
    if any_colour and not shot.in_colour:
        return "it is thermal or a single band, and there are colour photos"
    if shot.longitude is None:
        return "it has no GPS position; give one in a `positions` file"
    if shot.height is not None and shot.height < LOWEST:
        return too_low(shot.height)
    tilt = Attitude(0, *shot.pitch_roll).tilt if shot.pitch_roll else 0
    return too_oblique(tilt) if tilt > MOST_TILT else ""


def _twins(shots: list[Shot]) -> dict[str, str]:
    """Copies, and other lenses' or formats' takes of one moment, which would each get a vote.

    For each, the name of the one that is kept: the widest view, and then the largest.
    """
    alike = defaultdict(list)
    for shot in shots:
        alike[shot.longitude, shot.latitude, shot.heading, shot.time].append(shot)
    takes = defaultdict(list)
    for key, group in alike.items():
        for shot in group if len(group) > 1 else []:
            # With no clock or no compass, only the bytes tell a copy from the next photo.
            takes[key, sha256(shot.path) if None in key else ""].append(shot)
    twins: dict[str, str] = {}
    for group in takes.values():
        kept = min(group, key=_narrowness)
        twins |= {shot.name: kept.name for shot in group if shot is not kept}
    return twins


def _narrowness(shot: Shot) -> tuple[float, int, int]:
    zoom = round((shot.focal_length or 0) / max(shot.size), 1)
    return zoom, -max(shot.size), len(shot.path.name)  # a copy's name is the longer


def into_sites(shots: list[Shot]) -> list[list[Shot]]:
    """The photos of each place, numbered by flight and in the order in which they were taken."""
    longitudes, latitudes = np.radians([(shot.longitude, shot.latitude) for shot in shots]).T  # type: ignore[arg-type]
    ring = np.cos(latitudes)
    sphere = np.column_stack(
        [ring * np.cos(longitudes), ring * np.sin(longitudes), np.sin(latitudes)]
    )
    cells, homes = np.unique((sphere * _EARTH_RADIUS / _CELL).round(), axis=0, return_inverse=True)
    near = KDTree(cells).query_pairs(_BETWEEN_SITES / _CELL, output_type="ndarray")
    graph = sparse.coo_matrix((np.ones(len(near)), tuple(near.T)), (len(cells), len(cells)))
    labels = connected_components(graph, directed=False)[1][homes.ravel()]
    sites = defaultdict(list)
    for label, shot in zip(labels, shots, strict=True):
        sites[label].append(shot)
    return [list(_numbered_by_flight(site)) for site in sites.values()]


def _numbered_by_flight(shots: list[Shot]) -> Iterable[Shot]:
    """A pause starts a new flight, and so does a new folder where there is no clock."""
    flight, last = 0, None
    for shot in sorted(shots, key=lambda shot: (shot.time or datetime.min, shot.path)):
        if last and last.time and shot.time:
            flight += shot.time - last.time > _BETWEEN_FLIGHTS
        elif last:
            flight += shot.path.parent != last.path.parent
        last = shot
        yield replace(shot, flight=flight)
