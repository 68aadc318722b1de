"""Labels, objects and zone outlines on a BGR picture."""

from collections.abc import Mapping

import cv2
import numpy as np

from edgecount_runtime.objects import Objects
from edgecount_runtime.zones import Layout

_FONT, _WHITE, _OUTLINE = cv2.FONT_HERSHEY_SIMPLEX, (255, 255, 255), (0, 220, 255)
# Far apart from each other, from the zones' yellow, and from asphalt and plants. BGR.
_CLASS_COLOURS = (
    *((255, 230, 0), (255, 60, 255), (0, 130, 255), (90, 255, 90)),
    *((70, 70, 255), (255, 130, 110), (255, 255, 255), (190, 190, 255)),
)
_SMALLEST_BOX = 6  # pixels; a smaller object is drawn as a dot

Outlines = dict[str, list[np.ndarray]]


def format_count(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def draw_label(picture: np.ndarray, text: str, x: int = 0, y: int = 0, size: float = 0.9) -> None:
    """White on black, moved where need be to stay in the picture."""
    weight, margin = round(2 * size), round(9 * size)
    (width, height), _ = cv2.getTextSize(text, _FONT, size, weight)
    width, height = width + 2 * margin, height + 2 * margin
    x, y = max(min(x, picture.shape[1] - width), 0), max(min(y, picture.shape[0] - height), 0)
    cv2.rectangle(picture, (x, y), (x + width, y + height), (0, 0, 0), -1)
    origin = (x + margin, y + height - margin)
    cv2.putText(picture, text, origin, _FONT, size, _WHITE, weight, cv2.LINE_AA)


def class_colour(class_id: int) -> tuple[int, int, int]:
    return _CLASS_COLOURS[class_id % len(_CLASS_COLOURS)]


def draw_objects(
    picture: np.ndarray, objects: Objects, zoom: tuple[float, float] = (1.0, 1.0)
) -> None:
    """A box in its class's colour for each, or a dot where its size is unknown or tiny."""
    weight = 1 if max(picture.shape) < 1000 else 2
    for start in range(0, len(objects), 4096):  # a million would take much memory as lists
        shown = objects[start : start + 4096].scaled(zoom)
        boxes = shown.xyxy.clip(-1, 1e6).round().astype(int).tolist()
        for (left, top, right, bottom), class_id in zip(boxes, shown.class_id, strict=True):
            colour, side = class_colour(class_id), max(right - left, bottom - top)
            if side >= _SMALLEST_BOX:
                cv2.rectangle(picture, (left, top), (right, bottom), colour, weight)
            else:
                centre = ((left + right) // 2, (top + bottom) // 2)
                cv2.circle(picture, centre, 1 if side else 4, colour, -1, cv2.LINE_AA)


def draw_legend(picture: np.ndarray, classes: Mapping[str, float]) -> None:
    """Each class's colour and count, below the total. One class needs none."""
    if len(classes) < 2:
        return
    for class_id, (name, count) in enumerate(classes.items()):
        top = 38 + 20 * class_id
        draw_label(picture, f"    {name} {format_count(count)}", 0, top, 0.5)
        cv2.rectangle(picture, (5, top + 5), (15, top + 15), class_colour(class_id), -1)


def trace_zones(layout: Layout, width: int, height: int) -> Outlines:
    """Traced from the pixels that are counted, for a picture of this size."""
    zoom = np.array([width / layout.image.right, height / layout.image.bottom])
    outlines = {}
    for zone, box in layout.near(layout.image):
        (left, top), (right, bottom) = np.floor(zoom * box[:2]), np.ceil(zoom * box[2:])
        xs, ys = (np.arange(left, right) + 0.5) / zoom[0], (np.arange(top, bottom) + 0.5) / zoom[1]
        inside = zone.shape.holds(xs, ys).view(np.uint8)
        offset = (int(left), int(top))
        found, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=offset)
        if found:
            outlines[zone.name] = list(found)
    return outlines


def draw_zones(
    picture: np.ndarray, outlines: Outlines, zones: Mapping[str, Mapping[str, float]]
) -> None:
    for lines in outlines.values():
        cv2.polylines(picture, lines, True, _OUTLINE, 2, cv2.LINE_AA)
    for name, lines in outlines.items():
        zone, corners = zones[name], max(lines, key=cv2.contourArea)[:, 0]
        if np.ptp(corners[:, 0]) < 60:  # labels would bury a row of single bays
            continue
        capacity = f" / {zone['capacity']}" if "capacity" in zone else ""
        # At the bottom left, since the total is at the top.
        x, y = corners[np.argmax(corners[:, 1] - corners[:, 0])].tolist()
        draw_label(picture, f"{name}: {format_count(zone['count'])}{capacity}", x, y - 20, 0.5)
