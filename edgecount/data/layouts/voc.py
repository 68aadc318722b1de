"""Pascal VOC: one XML file for each image, in `Annotations/` or beside it."""

from pathlib import Path
from xml.etree import ElementTree

from edgecount.data.folders import Companions, child, images_in, labels_images, split_folders
from edgecount.data.image_lists import listed_splits
from edgecount.data.labels import Annotation, Annotations, Contents, Labels
from edgecount.data.text import finite_number
from edgecount_runtime.errors import EdgecountError
from edgecount_runtime.zones.annotation_tools import read_xml

_CORNERS = ("xmin", "ymin", "xmax", "ymax")


def read(root: Path) -> Contents | None:
    folders = split_folders(root, _holds_data)
    if not folders:
        return None
    splits: dict[str, list[Labels]] = {}
    for name, folder in folders.items():
        images = images_in(_images(folder))
        files = Companions(_annotations(folder), {".xml"})
        lists = child(child(folder, "ImageSets"), "Main")
        listed = listed_splits(lists, images) if name == "all" else {name: list(images)}
        for split, stems in listed.items():
            splits[split] = [
                _read_labels(images[stem], path)
                if (path := files.get(stem))
                else Labels(images[stem], missing=files.expected(stem))
                for stem in stems
            ]
    return Contents.named(splits)


def _images(folder: Path) -> Path:
    return inner if (inner := child(folder, "JPEGImages", "images")).is_dir() else folder


def _annotations(folder: Path) -> Path:
    return inner if (inner := child(folder, "Annotations", "labels")).is_dir() else _images(folder)


def _holds_data(folder: Path) -> bool:
    return labels_images(_annotations(folder), {".xml"}, _images(folder))


def _read_labels(image: Path, path: Path) -> Labels:
    document = _parse(path)
    boxes = []
    for number, item in enumerate(document.findall("object"), 1):
        name, box = item.findtext("name", "").strip(), _box(item)
        if not name or box is None:
            raise EdgecountError(
                f"{path}, object {number}: expected a <name>, and a <bndbox> of numbers "
                "with xmin <= xmax and ymin <= ymax"
            )
        boxes.append(Annotation.around(name, box).turned(_rotation(item)))
    width, height = (finite_number(document.findtext(f"size/{s}", "")) for s in ("width", "height"))
    size = (int(width), int(height)) if width and height else None  # some tools write zeros
    return Labels(image, Annotations.of(boxes), stated_size=size)


def _parse(path: Path) -> ElementTree.Element:
    document = read_xml(path)
    if document.tag != "annotation":
        raise EdgecountError(
            f"{path}: expected <annotation>, found <{document.tag}>; export as VOC"
        )
    return document


def _box(item: ElementTree.Element) -> list[float] | None:
    values = (finite_number(item.findtext(f"bndbox/{corner}", "")) for corner in _CORNERS)
    corners = [value for value in values if value is not None]
    if len(corners) != 4:
        return None
    left, top, right, bottom = corners
    return corners if left <= right and top <= bottom else None


def _rotation(item: ElementTree.Element) -> float:
    """CVAT writes a turned box as it was before the turn."""
    return finite_number(item.findtext("attributes/attribute[name='rotation']/value", "")) or 0.0
