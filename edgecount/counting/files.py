"""Counting many files, where one bad file does not stop the others."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from edgecount_runtime import Counter, ImageError, Result
from edgecount_runtime.images import list_images
from edgecount_runtime.images.opening import is_geotiff
from edgecount_runtime.outputs.geojson import write_geojson
from edgecount_runtime.prefetch import turns
from edgecount_runtime.records import count_record

_PICTURE, _DENSITY = ".heatmap.jpg", ".density.tif"


def count_files(
    counter: Counter,
    inputs: Iterable[Path],
    heatmaps: Path | None = None,
    points: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield a `count` or an `error` record for each image, and for each in a folder."""
    if points:
        counter.check_finds_points()
    return _records(counter, _expand(inputs, counter), heatmaps, points)


def _records(
    counter: Counter, images: list[tuple[Path, str]], heatmaps: Path | None, points: Path | None
) -> Iterator[dict[str, Any]]:
    if heatmaps:
        counter.load_opencv()
    counts = turns(counter, [path for path, _ in images])
    for (path, name), count in zip(images, counts, strict=True):
        try:
            if path.is_dir():
                raise ImageError(f"{path} holds no images; check the path")
            picture = heatmaps / (name + _PICTURE) if heatmaps else None
            density = heatmaps / (name + _DENSITY) if heatmaps and is_geotiff(path) else None
            result = count(heatmap=picture, density=density)
        except ImageError as error:
            yield {"type": "error", "source": str(path), "error": str(error)}
            continue
        if points:
            _write_positions(points, name, result)
        yield count_record(counter, str(path), result)


def _write_positions(folder: Path, name: str, result: Result) -> None:
    from edgecount.data import write_points

    assert result.points is not None
    write_points(folder / f"{name}.csv", result.points)
    if result.map_points is not None:
        write_geojson(folder / f"{name}.geojson", result.map_points, result.points)


def _expand(inputs: Iterable[Path], counter: Counter) -> list[tuple[Path, str]]:
    """Each image, with a name for its outputs that no other image has."""
    images, taken = [], set()
    for given in inputs:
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
