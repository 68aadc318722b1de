"""The site's picture with its lines, and the diagram of its flows, as SVG."""

import math
from base64 import b64encode
from dataclasses import dataclass, field
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgecount.apps.reports.movements import Arm, forward_heading, line_middles
from edgecount.apps.reports.traffic import TrafficCount
from edgecount.tables import printable
from edgecount_runtime.outputs.pages import COLOURS, load_template

_PICTURE_WIDTH = 640
_LANE, _ARROW, _ROAD = 56, 72, 142  # an arrow's room, its length, and an arm's length
_GREY, _INK, _YELLOW = "#e4e8ee", "#1c2430", "#ffd21f"
_LONGEST_NAME = 26
_MOST_LINES = 6


class _Text(NamedTuple):
    x: float
    y: float
    text: str
    size: int
    colour: str
    halo: str | None


@dataclass
class Drawing:
    """`{{ drawing }}` puts it into a page, and `str(drawing)` is a file of its own."""

    title: str
    box: tuple[float, float, float, float]  # left, top, width, height
    picture: str | None = None  # a JPEG, in base64
    paths: list[tuple[str, str, float]] = field(default_factory=list)
    heads: list[tuple[str, str]] = field(default_factory=list)
    texts: list[_Text] = field(default_factory=list)

    def line(self, points: np.ndarray, colour: str, width: float) -> None:
        self.paths.append((_through(points), colour, width))

    def arrow(self, points: np.ndarray, colour: str, width: float) -> None:
        ahead = (points[-1] - points[-2]) / np.hypot(*(points[-1] - points[-2]))
        side, size = np.array([-ahead[1], ahead[0]]), 4 + 0.9 * width
        self.line(points, colour, width)
        head = points[-1] + size * np.array([side, 1.6 * ahead, -side]) - ahead
        self.heads.append((_through(head) + "z", colour))

    def write(
        self, place: np.ndarray, text: str, size: int, colour: str = _INK, halo: str | None = None
    ) -> None:
        """Centred on a place, or as near to it as keeps the text inside."""
        text = printable(text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…")
        corner, extent = np.reshape(self.box, (2, 2))
        half = np.array([0.32 * size * len(text), 0.7 * size]) + 2
        x, y = np.clip(place, corner + half, corner + extent - half).tolist()
        self.texts.append(_Text(round(x, 1), round(y + 0.35 * size, 1), text, size, colour, halo))

    def __str__(self) -> str:
        return load_template(Path(__file__).with_name("drawing.svg")).render(drawing=self)

    __html__ = __str__


def site_picture(count: TrafficCount) -> Drawing | None:
    """An arm has its name and an arrow inwards. Another line has both its directions' names."""
    if (view := count.view) is None:
        return None
    scale = _PICTURE_WIDTH / max(view.width, view.height)
    picture = b64encode(view.picture).decode() if view.picture else None
    drawing = Drawing("The site", (0, 0, view.width * scale, view.height * scale), picture)
    inward = {arm.name: arm.inward[1] for arm in count.arms}
    for name, line in view.lines.items():
        points = np.multiply(line.points, scale)
        middle = (points[(len(points) - 1) // 2] + points[len(points) // 2]) / 2
        drawing.line(points, _INK, 6)
        drawing.line(points, _YELLOW, 3)
        forward = forward_heading(line.points) + 1e-9
        for direction, ahead in ((line.forward_name, forward), (line.backward_name, -forward)):
            if inward.get(name, direction) == direction:
                drawing.arrow(np.array([middle, middle + 26 * ahead]), _YELLOW, 3)
                text, way = (name, -ahead) if name in inward else (direction, ahead)
                room = way * (18 if name in inward else 46) + way * (4.6 * len(text), 0)
                drawing.write(middle + room, text, 16, "#fff", _INK)
        if name not in inward:
            drawing.write(points[points[:, 1].argmin()] - (0, 14), name, 16, _YELLOW, _INK)
    return drawing


def flow_diagram(count: TrafficCount) -> Drawing | None:
    """The peak hour's flows, or with no peak hour the whole count's."""
    rows = count.peak.rows if count.peak else slice(None)
    if not count.all.total(rows) > 0:
        return None
    return _turning_diagram(count, rows) if count.arms else _road_diagram(count, rows)


def _turning_diagram(count: TrafficCount, rows: slice) -> Drawing:
    """Each arm has an arrow for each way on. It keeps to the middle, as traffic may keep left."""
    arms, angles = count.arms, dict(zip(count.arms, _arm_angles(count), strict=True))
    half_width = _LANE * len(arms) / 2 + 14
    core = half_width / math.tan(math.pi / max(len(arms), 4))
    outwards = {arm: np.array([math.cos(at), math.sin(at)]) for arm, at in angles.items()}
    halves = {arm: np.array([7 * min(max(len(arm.name), 14), _LONGEST_NAME), 28]) for arm in arms}
    labels = {arm: out * (core + _ROAD + halves[arm]) for arm, out in outwards.items()}
    for arm, (x, _) in outwards.items():
        if abs(x) > 0.99 and len(arms) <= 4:  # above its arm, where a cross has room
            labels[arm] = np.array([x * (core + halves[arm][0] + 6), -half_width - 30])
    corners = [labels[arm] + sign * halves[arm] for arm in arms for sign in (-1, 1)]
    for out, side in product(outwards.values(), (-half_width, half_width)):
        corners.append(out * (core + _ROAD) + side * np.array([out[1], -out[0]]))
    corners += [np.full(2, sign * (half_width + 4)) for sign in (-1, 1)]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    drawing = Drawing("Turning movements", (*low.tolist(), *(high - low).tolist()))
    most = np.nanmax([count.turns[pair].total(rows) for pair in product(arms, arms)] + [1])
    for out in outwards.values():
        drawing.line(np.array([-out * half_width, out * (core + _ROAD)]), _GREY, 2 * half_width)
    for number, arm in enumerate(arms):
        out, colour = outwards[arm], COLOURS[number % len(COLOURS)]
        right = np.array([out[1], -out[0]])  # of a driver who comes in
        turns = {to: math.pi - (angles[arm] - angles[to]) % math.tau for to in arms}
        for lane, to in enumerate(sorted(arms, key=turns.__getitem__)):
            vehicles = count.turns[arm, to].total(rows)
            tail = out * (core + _ARROW + 14) + right * _LANE * (lane - (len(arms) - 1) / 2)
            bend = _bend(turns[to]) @ np.array([right, -out])
            shade = colour if vehicles > 0 else "#7b8696"
            drawing.arrow(tail + bend, shade, 2 + 7 * np.nan_to_num(vehicles) / most)
            drawing.write(tail + out * 16 + out * (12, 0), _figure(vehicles), 22, shade)
        drawing.write(labels[arm] - (0, 11), arm.name, 21, colour)
        drawing.write(labels[arm] + (0, 13), _in_and_out(count, arm, rows), 17)
    drawing.write(np.array([0, -12]), _figure(count.all.total(rows)), 30)
    drawing.write(np.array([0, 16]), "entered", 17)
    if lost := np.nansum([count.turns[arm, None].total(rows) for arm in arms]):
        drawing.write(np.array([0, 38]), f"{lost:,.0f} with no movement", 15, "#586374")
    return drawing


def _in_and_out(count: TrafficCount, arm: Arm, rows: slice) -> str:
    entered, left = (_figure(count.lines[way].total(rows)) for way in (arm.inward, arm.outward))
    return f"in {entered} · out {left}"


def _bend(turn: float) -> np.ndarray:
    """An arrow's points, as steps to the right and ahead. It turns right by `turn` radians."""
    headings = np.linspace(0, turn, 12)
    length = 11 * max(abs(turn), 1.4) if abs(turn) < 3 else 30
    steps = np.column_stack([np.sin(headings), np.cos(headings)]) * length / len(headings)
    points = np.vstack([(0, 0), (0, _ARROW - 22), *steps, 3 * steps[-1]]).cumsum(axis=0)
    return points - (points[-1, 0] / 3, 0)


def _arm_angles(count: TrafficCount) -> list[float]:
    """Clockwise from the right: a cross, or a star, with the arms in the order that they have."""
    arms = len(count.arms)
    places = math.tau * np.arange(max(arms, 4)) / max(arms, 4) - math.pi / 2
    middles = line_middles(count.view, [arm.name for arm in count.arms]) if count.view else None
    if middles is None:
        return (places[1::2] if arms == 2 else places[:arms]).tolist()
    x, y = (middles - (middles.max(axis=0) + middles.min(axis=0)) / 2).T
    real = np.arctan2(y, x)
    choices = [places[::2], places[1::2]] if arms == 2 else list(combinations(places, arms))
    ranks = real.argsort().argsort()
    laid = (np.roll(choice, turn)[ranks] for choice in choices for turn in range(arms))
    return max(laid, key=lambda angles: np.cos(angles - real).sum()).tolist()


def _road_diagram(count: TrafficCount, rows: slice) -> Drawing:
    ways = list(count.lines)[: 2 * _MOST_LINES]
    names = list(dict.fromkeys(line for line, _ in ways))
    drawing = Drawing("Flows by direction", (0, 0, 520, 200 * len(names)))
    most = np.nanmax([count.lines[way].total(rows) for way in ways] + [1])
    for number, name in enumerate(names):
        top = np.array([260, 200 * number])
        drawing.write(np.add(top, (0, 16)), name, 21)
        drawing.line(top + np.array([(-250, 112), (250, 112)]), _GREY, 150)
        directions = [way for way in ways if way[0] == name][:2]
        drawn = count.view.lines.get(name) if count.view else None
        rightwards = 1 if drawn is None or forward_heading(drawn.points)[0] >= 0 else -1
        for lane, way in enumerate(directions):
            vehicles, sign = count.lines[way].total(rows), rightwards * (1 - 2 * lane)
            shaft = top + np.array([(-200 * sign, 92 + 40 * lane), (190 * sign, 92 + 40 * lane)])
            drawing.arrow(shaft, COLOURS[lane], 2 + 9 * np.nan_to_num(vehicles) / most)
            text = f"{way[1][:16]} {_figure(vehicles)}"
            drawing.write(np.add(top, (0, 64 + 96 * lane)), text, 22, COLOURS[lane])
    return drawing


def _figure(vehicles: float) -> str:
    return "?" if math.isnan(vehicles) else f"{vehicles:,.0f}"


def _through(points: np.ndarray) -> str:
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points.tolist())
