"""Counting many files, where one bad file does not stop the others."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from edgecount_runtime import Counter, EdgecountError, FileJob, ImageError, count_each, count_record
from edgecount_runtime.images import is_geotiff, list_images
from edgecount_runtime.outputs import PointsWriter
from edgecount_runtime.store import spare_space
from edgecount_runtime.system import PathName, WriteError, as_paths, checked, make_folder

log = logging.getLogger(__name__)

_PICTURE, _DENSITY = ".heatmap.jpg", ".density.tif"


@checked
def count_files(
    counter: Counter,
    inputs: PathName | Iterable[PathName],
    heatmaps: PathName | None = None,
    points: PathName | None = None,
    overwrite: bool = False,
) -> Iterator[dict[str, Any]]:
    """Yield a `count` or an `error` record for each image, as `edgecount count --json` prints.

    Args:
        counter: From `edgecount_runtime.load`.
        inputs: Images, and folders that are searched to any depth.
        heatmaps: A folder for a picture of each count, and for a GeoTIFF's density map.
        points: A folder for each image's objects, as CSV and for a GeoTIFF as GeoJSON too.
        overwrite: Replace files in `points` that were written or changed by someone else.
    """
    if not isinstance(counter, Counter):
        raise EdgecountError(f"`counter` must come from load, and is {counter!r:.60}")
    given = as_paths("inputs", [None] if inputs is None else inputs)
    if counter.zones and not counter.zones.zones:
        log.warning(
            "the zones are all counting lines, which need a video, so whole images are counted; "
            "draw an area as a polygon"
        )
    writer = None
    if points:
        counter.check_finds_points()
        writer = PointsWriter(Path(points), counter.bundle, overwrite)
    if heatmaps:
        make_folder(Path(heatmaps))
        counter.budget.load_opencv()
    images = _expand(given, counter)
    folders = [Path(folder) for folder in (heatmaps, points) if folder]
    return _records(counter, images, Path(heatmaps) if heatmaps else None, writer, folders)


def _records(
    counter: Counter,
    images: list[tuple[Path, str]],
    heatmaps: Path | None,
    writer: PointsWriter | None,
    folders: list[Path],
) -> Iterator[dict[str, Any]]:
    jobs = [_job(path, name, heatmaps) for path, name in images]
    outcomes = count_each(counter, jobs, objects=writer is not None)
    for path, name in images:
        for folder in folders:  # a camera's store on the same disk needs the last of it
            if spare_space(folder) < 0:
                raise WriteError(
                    f"{folder}: the disk is nearly full, so {path} and the images after it are "
                    "not counted; free some space, or write to another disk"
                )
        result = next(outcomes)
        try:
            if path.is_dir():
                raise ImageError(f"{path} holds no images; check the path")
            if isinstance(result, ImageError):
                raise result
            if writer:
                writer.write(name, result)
        except ImageError as error:
            yield {"type": "error", "source": str(path), "error": str(error)}
            continue
        record = count_record(counter, str(path), result)
        del result  # the next image needs the memory of its map and objects
        yield record
    next(outcomes, None)  # so that it can put its engines away for the next list


def _job(path: Path, name: str, heatmaps: Path | None) -> FileJob:
    if heatmaps is None:
        return FileJob(path)
    density = heatmaps / (name + _DENSITY) if is_geotiff(path) else None
    return FileJob(path, heatmaps / (name + _PICTURE), density)


def _expand(inputs: list[Path], counter: Counter) -> list[tuple[Path, str]]:
    """Each image, with a name for its outputs that no other image has."""
    images, taken = [], set()
    for given in inputs:
        # A shell's wildcard takes in an earlier run's maps. One that is named alone is meant.
        if len(inputs) > 1 and given.name.endswith((_PICTURE, _DENSITY)):
            log.warning("%s is an earlier run's output, so it is not counted", given)
            continue
        found = list_images(given) if given.is_dir() else []
        # Neither the zones' mask nor the maps of an earlier run are input.
        found = [path for path in found if not path.name.endswith((_PICTURE, _DENSITY))]
        if counter.zones and counter.zones.path:
            mask = counter.zones.path.resolve()
            found = [path for path in found if path.resolve() != mask]
        for path in found or [given]:
            stem = (path.relative_to(given).parent if found else Path()) / path.stem
            name, copies = str(stem), 1
            while name.casefold() in taken:
                copies += 1
                name = f"{stem}-{copies}"
            taken.add(name.casefold())
            images.append((path, name))
    return images
