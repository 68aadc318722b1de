"""CVAT's own XML, "for images" and "for video"."""

from collections import defaultdict
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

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

_KINDS: dict[str, Kind] = {"polygon": "area", "polyline": "line", "points": "dots"}
_CUBOID_CORNERS = [corner + face for face in "12" for corner in ("tl", "bl", "tr", "br")]


def recognises(document: Element) -> bool:
    parts = {part.tag for part in document}
    return document.tag == "annotations" and bool(parts & {"meta", "image", "track"})


def class_names(document: Element) -> list[str]:
    labels = document.iterfind("meta/*/labels/label")
    # A skeleton's joints are listed too, each with a parent.
    return [label.findtext("name", "").strip() for label in labels if not label.findtext("parent")]


def pages(document: Element) -> list[Page]:
    if document.find("track") is not None:
        return _frames(document)
    found = []
    for number, image in enumerate(document.iterfind("image"), 1):
        with naming(f"image {image.get('name', number)}"):
            figures = [
                _figure(shape, shape, n) for n, shape in enumerate(image, 1) if _is_drawn(shape)
            ]
            size = stated_size(image.get("width"), image.get("height"))
            found.append(Page(image.attrib["name"], figures, size, image.get("subset", "")))
    return found


def _frames(document: Element) -> list[Page]:
    """A track has a shape for each frame, and one marked as outside where its object has left."""
    if len(document.findall("meta/project/tasks/task")) > 1:
        raise ValueError("it holds the tracks of several videos; export it as CVAT for images")
    frames: defaultdict[int, list[Figure]] = defaultdict(list)
    for track in document.iterfind("track"):
        with naming(f"track {track.get('id')}"):
            for number, shape in enumerate(track, 1):
                if _is_drawn(shape):
                    frames[int(shape.attrib["frame"])].append(_figure(shape, track, number))
    sides = (document.findtext(f"meta//original_size/{side}") for side in ("width", "height"))
    size = stated_size(*sides)
    return [Page(f"frame_{frame:06d}", frames[frame], size) for frame in sorted(frames)]


def _is_drawn(shape: Element) -> bool:
    joints = shape.findall("points") if shape.tag == "skeleton" else [shape]
    return shape.tag not in ("tag", "attribute") and any(j.get("outside") != "1" for j in joints)


def _figure(shape: Element, owner: Element, number: int) -> Figure:
    with naming(f"shape {number}"):
        properties = {item.get("name", ""): item.text for item in shape.iterfind("attribute")}
        figure = Figure(*_outline(shape), owner.attrib["label"].strip(), properties)
    # Grouped polygons and masks are the visible parts of one object.
    group = owner.get("group_id", "0") if shape.tag in ("polygon", "mask") else "0"
    return figure if group == "0" else replace(figure, group=group)


def _outline(shape: Element) -> tuple[Kind, np.ndarray]:
    def numbers(*names: str) -> list[float]:
        return [float(shape.attrib[name]) for name in names]

    degrees = float(shape.get("rotation", 0))
    match shape.tag:
        case "box":
            corners = rectangle(*numbers("xtl", "ytl", "xbr", "ybr"))
            return "area", turned(corners, degrees, corners.mean(axis=0))
        case "ellipse":
            x, y, radius_x, radius_y = numbers("cx", "cy", "rx", "ry")
            return "area", ellipse(x, y, radius_x, radius_y, degrees)
        case "polygon" | "polyline" | "points":
            pairs = [pair.split(",") for pair in shape.attrib["points"].split(";")]
            return _KINDS[shape.tag], np.array(pairs, float)
        case "mask":
            left, top, width, height = numbers("left", "top", "width", "height")
            return "extent", rectangle(left, top, left + width, top + height)
        case "cuboid":
            return "extent", np.array([numbers(f"x{c}", f"y{c}") for c in _CUBOID_CORNERS])
        case "skeleton":
            joints = filter(_is_drawn, shape.iterfind("points"))
            return "extent", np.concatenate([_outline(joint)[1] for joint in joints])
    raise ValueError(f"<{shape.tag}> is not a shape that is understood")
