"""Objects, zones, bays, lines and their figures on a BGR picture, sized to suit the picture."""

from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np

from edgecount_runtime.bundle import is_non_commercial
from edgecount_runtime.detection.result import Result
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.outputs.text import printable
from edgecount_runtime.zones import Line, ZoneRaster, spaces

Colour = tuple[int, int, int]
Outlines = dict[str, list[np.ndarray]]

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_WHITE, _GREY, _BLACK, _OUTLINE = (255, 255, 255), (190, 190, 190), (0, 0, 0), (0, 220, 255)
_BAY_COLOURS = {False: (80, 220, 40), True: (50, 50, 240), None: (160, 160, 160)}
# Far apart from each other, from the zones' yellow, and from asphalt and plants.
_CLASS_COLOURS = (
    *((255, 230, 0), (255, 60, 255), (0, 130, 255), (90, 255, 90)),
    *((70, 70, 255), (255, 130, 110), (255, 255, 255), (190, 190, 255)),
)
_SMALLEST_BOX = 6  # pixels; a smaller object is drawn as a dot


def format_count(count: float | None) -> str:
    return "unknown" if count is None else f"{count:,.1f}".removesuffix(".0")


def class_colour(class_id: int) -> Colour:
    return _CLASS_COLOURS[class_id % len(_CLASS_COLOURS)]


def pen_width(picture: np.ndarray) -> int:
    """Of a thin line, in pixels."""
    return max(round(max(picture.shape) / 900), 1)


def draw_label(
    picture: np.ndarray,
    text: str,
    x: int = 0,
    y: int = 0,
    size: float = 1.5,
    colour: Colour = _WHITE,
) -> int:
    """On black, moved where need be to stay in the picture. Returns its height.

    At `size` 1 it is as small as can be read when the picture fills a screen.
    """
    text, size = printable(text), size * max(max(picture.shape) / 2300, 0.38)
    weight, margin = max(round(1.8 * size), 1), round(8 * size)
    (width, height), _ = cv2.getTextSize(text, _FONT, size, weight)
    width, height = width + 2 * margin, height + 2 * margin
    x, y = max(min(x, picture.shape[1] - width), 0), max(min(y, picture.shape[0] - height), 0)
    cv2.rectangle(picture, (x, y), (x + width, y + height), _BLACK, -1)
    origin = (x + margin, y + height - round(1.3 * margin))
    cv2.putText(picture, text, origin, _FONT, size, colour, weight, cv2.LINE_AA)
    return height


def draw_figures(picture: np.ndarray, result: Result) -> None:
    """At the top left: the total, each class in its colour, and the free spaces."""
    top = draw_label(picture, format_count(result.count))
    for class_id, (name, count) in enumerate(result.classes.items()):
        if len(result.classes) > 1:
            text = f"{name} {format_count(count)}"
            top += draw_label(picture, text, 0, top, 1, class_colour(class_id))
    if figures := spaces(result.zones):
        unknown = f", {figures['unknown']} unknown" if figures["unknown"] else ""
        text = f"{figures['free']} of {figures['capacity']} free{unknown}"
        draw_label(picture, text, picture.shape[1], 0, colour=_BAY_COLOURS[False])


def draw_licence(picture: np.ndarray, licence: str) -> None:
    """Terms that forbid commercial use, which so stay with the picture wherever it is pasted."""
    if terms := ", ".join(filter(is_non_commercial, licence.split(" AND "))):
        draw_label(picture, f"model: {terms}", picture.shape[1], picture.shape[0], 0.8, _GREY)


def draw_objects(
    picture: np.ndarray, objects: Objects, zoom: tuple[float, float] = (1.0, 1.0)
) -> None:
    """A box in its class's colour for each, or a dot where its size is unknown or tiny."""
    pen = pen_width(picture)
    for start in range(0, len(objects), 4096):  # a million would take much memory as lists
        shown = objects[start : start + 4096].scaled(zoom)
        boxes = shown.xyxy.clip(-1, 1e6).round().astype(int).tolist()
        for (left, top, right, bottom), class_id in zip(boxes, shown.class_id, strict=True):
            colour, side = class_colour(class_id), max(right - left, bottom - top)
            if side >= _SMALLEST_BOX:
                cv2.rectangle(picture, (left, top), (right, bottom), colour, pen)
            else:
                centre = ((left + right) // 2, (top + bottom) // 2)
                cv2.circle(picture, centre, 1 if side else 4, colour, -1, cv2.LINE_AA)


def trace_zones(layout: ZoneRaster, width: int, height: int) -> Outlines:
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
    picture: np.ndarray, outlines: Outlines, zones: Mapping[str, Mapping[str, Any]]
) -> None:
    """A taken bay has a red outline, and a free one is filled with green."""
    pen = pen_width(picture)
    for name, rings in outlines.items():
        zone = zones[name]
        if zone.get("occupied") is False:
            _tint(picture, rings, _BAY_COLOURS[False])
        colour = _BAY_COLOURS[zone["occupied"]] if "occupied" in zone else _OUTLINE
        cv2.polylines(picture, rings, True, colour, pen + ("occupied" not in zone), cv2.LINE_AA)
    for name, rings in outlines.items():
        zone, corners = zones[name], max(rings, key=cv2.contourArea)[:, 0]
        if "occupied" in zone or np.ptp(corners[:, 0]) < 60:  # labels would bury small zones
            continue
        figure = format_count(zone["count"])
        if "capacity" in zone and zone["count"] is not None:
            figure = f"{zone['taken']} / {zone['capacity']}"
            figure += f", {zone['unknown']} unknown" if zone.get("unknown") else ""
        # At the bottom left, since the total is at the top.
        x, y = corners[np.argmax(corners[:, 1] - corners[:, 0])].tolist()
        draw_label(picture, f"{name}: {figure}", x, y - 14 * pen, 1)


def draw_lines(
    picture: np.ndarray,
    lines: Sequence[Line],
    zoom: tuple[float, float],
    totals: Sequence[Sequence[int]] = (),
) -> None:
    """Each with its name and an arrow that points forward. Totals are listed at the bottom."""
    pen = pen_width(picture)
    for line in lines:
        corners = (line.points * zoom).clip(-1e5, 1e5)
        tail, tip = _arrow(corners, picture.shape[1::-1], max(max(picture.shape) / 28, 18))
        for colour, width in ((_BLACK, 2 * pen + 2), (_WHITE, 2 * pen)):
            cv2.polylines(picture, [corners.astype(np.int32)], False, colour, width, cv2.LINE_AA)
            cv2.arrowedLine(picture, tail, tip, colour, width, cv2.LINE_AA, tipLength=0.4)
    bottom = picture.shape[0]
    for line in lines:
        x, y = (line.points[0] * zoom).clip(-1e5, 1e5).astype(int).tolist()
        height = draw_label(picture, line.name, x, y + 3 * pen, 1)
    for line, (forward, backward) in reversed(list(zip(lines, totals, strict=False))):
        bottom -= height
        text = f"{line.name}: {forward} {line.forward}, {backward} {line.backward}"
        draw_label(picture, text, 0, bottom, 1)


def _arrow(corners: np.ndarray, size: Sequence[int], length: float) -> list[tuple[int, int]]:
    """From the middle of the longest stretch that is in view."""
    shown = corners.clip(0, size)
    longest = np.linalg.norm(np.diff(shown, axis=0), axis=1).argmax()
    across, down = corners[longest + 1] - corners[longest]
    tail = shown[longest : longest + 2].mean(axis=0)
    tip = tail + np.array([-down, across]) * length / max(np.hypot(across, down), 1e-9)
    return [(round(x), round(y)) for x, y in (tail, tip)]


def _tint(picture: np.ndarray, rings: list[np.ndarray], colour: Colour) -> None:
    left, top, width, height = cv2.boundingRect(np.concatenate(rings))
    part = picture[top : top + height, left : left + width]
    if part.size:
        filled = cv2.fillPoly(part.copy(), rings, colour, offset=(-left, -top))
        part[:] = cv2.addWeighted(part, 0.6, filled, 0.4, 0)
