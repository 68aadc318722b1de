"""What annotation tools save in their own formats: CVAT, Label Studio, LabelMe, VIA, Roboflow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from edgecount.data.folders import child, entries, natural_order, split_folders, split_in_name
from edgecount.data.image_index import ImageIndex, split_of
from edgecount.data.labels import Annotation, Annotations, Contents, Labels
from edgecount.data.table_files import read_table_export
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.images import list_images
from edgecount_runtime.zones.annotation_tools import (
    Export,
    Figure,
    Page,
    parse_export,
    read_json,
    read_xml,
)

# Only a file that holds one of these is parsed, so that a stray one cannot be an error.
_MARKS = {
    ".json": re.compile(rb'"(shapes|regions|annotations|annotation_id|fid_list)"'),
    ".xml": re.compile(rb"<annotations\b"),
    ".csv": re.compile(rb"region_shape_attributes|xmin", re.IGNORECASE),
}
_VIDEO_FRAME = re.compile(r"frame_\d{6}")


def read(root: Path) -> Contents | None:
    splits: defaultdict[str, list[Labels]] = defaultdict(list)
    classes, tool = [], ""
    for name, folder in split_folders(root, lambda path: any(_exports(path))).items():
        exports = dict(_exports(folder))
        for split, labels in _read_folder(folder, exports, name):
            splits[split].append(labels)
        classes += [name for export in exports.values() for name in export.classes]
        tool = next(iter(exports.values())).tool
    for split_labels in splits.values():
        split_labels.sort(key=lambda labels: natural_order(labels.image))
    return Contents.named(dict(splits), classes, tool) if tool else None


def _exports(folder: Path) -> Iterator[tuple[Path, Export]]:
    inner = [child(folder, name) for name in ("images", "labels", "annotations")]
    below = [path for part in inner for path in sorted(part.rglob("*"))]
    for path in entries(folder) + below:
        mark = _MARKS.get(path.suffix.lower())
        if not mark or path.name.startswith(".") or not path.is_file():
            continue
        if mark.search(path.read_bytes()) and (export := _read_export(path)):
            yield path, export


def _read_export(path: Path) -> Export | None:
    if path.suffix.lower() == ".csv":
        return read_table_export(path)
    read_document = read_xml if path.suffix.lower() == ".xml" else read_json
    return parse_export(read_document(path), str(path))


def _read_folder(
    folder: Path, exports: dict[Path, Export], own_split: str
) -> Iterator[tuple[str, Labels]]:
    index = ImageIndex(list_images(folder))
    named_in: dict[Path, Path] = {}
    for path, export in exports.items():
        # LabelMe's files are named after their images, and may be renamed along with them.
        one_image = export.tool == "LabelMe"
        for page in export.pages:
            split = split_in_name(page.subset) or (None if one_image else split_in_name(path.stem))
            image = one_image and index.find(path.relative_to(folder).with_suffix("").as_posix())
            image = image or index.find(page.image, split)
            if image is None:
                raise EdgecountError(
                    f"{path}: its image '{page.image}' is missing; put it in {folder}"
                )
            if image in named_in:
                raise EdgecountError(
                    f"{image} is labelled in {named_in[image]}, and again in {path.name}; "
                    "keep one set of its labels"
                )
            named_in[image] = path
            yield _split(folder, image, split, own_split), _labels(image, page, path)
    tools = {export.tool for export in exports.values()}
    for image in (image for image in index.images if image not in named_in):
        # CVAT lists a video's tracks, and so says nothing of a frame that has none.
        is_empty = "CVAT" in tools and _VIDEO_FRAME.fullmatch(image.stem)
        missing = "" if is_empty else f"labels from {min(tools)}"
        yield _split(folder, image, None, own_split), Labels(image, missing=missing)


def _split(folder: Path, image: Path, stated: str | None, own: str) -> str:
    return own if own != "all" else stated or split_of(image.relative_to(folder)) or own


def _labels(image: Path, page: Page, path: Path) -> Labels:
    if page.figures is None:
        return Labels(image, missing=f"finished annotation in {path.name}")
    return Labels(image, Annotations.of(_objects(page.figures)), stated_size=page.size)


def _objects(figures: Sequence[Figure]) -> list[Annotation]:
    """Each dot is an object, and so is each outline or group of outlines with one label."""
    outlines: defaultdict[tuple[str, object], list[np.ndarray]] = defaultdict(list)
    for number, figure in enumerate(figures):
        if figure.kind != "dots":
            outlines[figure.label, figure.group or number].append(figure.points)
    groups = {group for _, group in outlines}
    dots = [
        Annotation(figure.label, x, y)
        for figure in figures
        if figure.kind == "dots" and figure.group not in groups  # or they are its key points
        for x, y in figure.points
    ]
    return [Annotation.around(key, np.vstack(parts)) for (key, _), parts in outlines.items()] + dots
