"""Label Studio's JSON and JSON-MIN: a list of tasks, with shapes in percent of the image."""

from pathlib import PurePosixPath
from typing import Any
from urllib.parse import parse_qs, urlsplit

import msgspec
import numpy as np

from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.zones.annotation_tools.figures import (
    Figure,
    Kind,
    Page,
    ellipse,
    naming,
    rectangle,
    stated_size,
    turned,
)

Region = dict[str, Any]  # all that is said about one shape
_GEOMETRY = ("x", "points", "rle", "vertices", "imageDataURL", "sequence")


class _Result(msgspec.Struct, rename={"parent": "parentID"}):
    value: dict[str, Any] = {}
    id: str | int | None = None
    from_name: str = ""
    original_width: float | None = None
    original_height: float | None = None
    parent: str | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    created_at: str | float | None = None


class _Task(msgspec.Struct):
    data: dict[str, Any]
    annotations: list[_Annotation] = []


def recognises(document: Any) -> bool:
    task = document[0] if isinstance(document, list) and document else document
    return isinstance(task, dict) and ({"data", "annotations"} <= set(task) or _is_minimal(task))


def pages(document: Any) -> list[Page]:
    found: dict[str, Page] = {}
    for number, task in enumerate(document if isinstance(document, list) else [document], 1):
        with naming(f"task {number}"):
            task = msgspec.convert(task, dict[str, Any])
            data, regions = _minimal(task) if _is_minimal(task) else _full(task)
            # JSON-MIN repeats a task for each of its annotations, the newest first.
            found.setdefault(str(task.get("id", number)), _page(_image(data), regions))
    return list(found.values())


def _is_minimal(task: dict[str, Any]) -> bool:
    return "annotation_id" in task and "annotations" not in task


def _full(given: dict[str, Any]) -> tuple[dict[str, Any], list[Region] | None]:
    task = msgspec.convert(given, _Task, strict=False)
    done = [annotation for annotation in task.annotations if not annotation.was_cancelled]
    if not done:
        return task.data, None
    chosen = max(done, key=lambda annotation: (annotation.ground_truth, str(annotation.created_at)))
    # A shape, its label and any text about it are separate results that share an id.
    regions: dict[object, Region] = {}
    for number, result in enumerate(chosen.result):
        if result.parent and "keypointlabels" in result.value:  # a joint of an object
            continue
        size = {"original_width": result.original_width, "original_height": result.original_height}
        region = regions.setdefault(result.id or (number,), size)
        region |= result.value | {result.from_name: _text(result.value)}
    return task.data, list(regions.values())


def _minimal(task: dict[str, Any]) -> tuple[dict[str, Any], list[Region] | None]:
    regions: dict[object, Region] = {}
    for values in (values for values in task.values() if isinstance(values, list)):
        for value in (value for value in values if isinstance(value, dict)):
            geometry = repr([value.get(key) for key in (*_GEOMETRY, "y", "width", "height")])
            regions.setdefault(geometry, {}).update(value)
    return task, list(regions.values()) if task["annotation_id"] else None


def _text(value: dict[str, Any]) -> Any:
    given = value.get("text") or value.get("choices") or value.get("number")
    return given[0] if isinstance(given, list) else given


def _image(data: dict[str, Any]) -> str:
    for value in (data.get("image"), *data.values()):
        if isinstance(value, str):
            address = urlsplit(value)
            path = parse_qs(address.query).get("d", [address.path])[0]  # local storage's form
            if PurePosixPath(path).suffix.lower() in IMAGE_SUFFIXES:
                return path
    if isinstance(address_only := data.get("image"), str):  # with no suffix to know it by
        return urlsplit(address_only).path
    raise ValueError("its data names no image")


def _page(image: str, regions: list[Region] | None) -> Page:
    if regions is None:
        return Page(image, None)
    figures, size = [], None
    for number, region in enumerate((r for r in regions if r.keys() & _GEOMETRY), 1):
        with naming(f"region {number}"):
            size = stated_size(region["original_width"], region["original_height"])
            if size is None:
                raise ValueError("it does not state the image's size")
            outline = _outline(region, np.divide(size, 100))
            labels = (v for k, v in region.items() if k.endswith("labels") and isinstance(v, list))
            label = next((str(names[0]).strip() for names in labels if names), "")
            figures.append(Figure(*outline, label, region))
    return Page(image, figures, size)


def _outline(region: Region, percent: np.ndarray) -> tuple[Kind, np.ndarray]:
    def pixels(x: str, y: str) -> np.ndarray:
        return np.array([float(region[x]), float(region[y])]) * percent

    degrees = float(region.get("rotation") or 0)
    if "points" in region:
        return "area", np.array(region["points"], float) * percent
    if "x" not in region:
        raise ValueError("only rectangles, polygons, ellipses and key points are understood")
    x, y = corner = pixels("x", "y")
    if "radiusX" in region:
        radius_x, radius_y = pixels("radiusX", "radiusY")
        return "area", ellipse(x, y, radius_x, radius_y, degrees)
    if "height" in region:  # it turns about its top-left corner
        right, bottom = corner + pixels("width", "height")
        return "area", turned(rectangle(x, y, right, bottom), degrees, corner)
    return "dots", corner[None]
