"""Error against a cost, with the Pareto front, as SVG."""

import math
from collections.abc import Sequence
from itertools import count, cycle
from xml.etree.ElementTree import Element, SubElement

from edgecount.studies.choosing import front, usable
from edgecount.studies.records import Point

_WIDTH, _HEIGHT = 620, 300  # of the plot's inside
_COLOURS = ("#2166c0", "#d9730d", "#1a7f37", "#8e44ad", "#c62828", "#586374")
_GREY, _FRONT = "#586374", "#9aa4b2"
_SHAPES = {"openvino": "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0z", "onnxruntime": "m-4 -4h8v8h-8z"}
_DIAMOND = "m0 -6l6 6l-6 6l-6 -6z"
_TITLES = {"latency_ms": "median latency, ms", "peak_memory_mb": "peak memory, MiB"}


def add(parent: Element, tag: str, text: str | None = None, **attributes: object) -> Element:
    """ElementTree escapes text and attributes, so a user's names stay text."""
    named = {key.strip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    child = SubElement(parent, tag, named)
    child.text = text
    return child


class _Axis:
    """Logarithmic, since a study's points often differ tenfold."""

    def __init__(self, values: Sequence[float], start: float, stop: float) -> None:
        self._low, self._high = max(min(values), 0.01) / 1.08, max(*values, 0.01) * 1.08
        self._start, self._stop = start, stop

    def __call__(self, value: float) -> float:
        share = math.log(max(value, self._low) / self._low) / math.log(self._high / self._low)
        return round(self._start + share * (self._stop - self._start), 1)

    def ticks(self) -> list[float]:
        steps = (self._low * (self._high / self._low) ** ((n + 0.5) / 6) for n in range(6))
        rounded = {float(f"{value:.2g}") for value in steps}
        return sorted(value for value in rounded if self._low <= value <= self._high)


def pareto_plot(points: Sequence[Point], cost: str) -> Element:
    """Test error is drawn, and the line joins the points that validation put on the front."""
    shown, box = usable(points), f"-60 -12 {_WIDTH + 290} {_HEIGHT + 60}"
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "viewBox": box, "role": "img"})
    svg.set("style", "font: 13px sans-serif; background: #fff; fill: #1c2430")
    x = _Axis([getattr(point, cost) for point in shown], 0, _WIDTH)
    y = _Axis([point.test_mae or 0 for point in shown], _HEIGHT, 0)
    _draw_axes(svg, x, y, _TITLES[cost])

    def place(point: Point) -> tuple[float, float]:
        return x(getattr(point, cost)), y(point.test_mae or 0)

    best = front(points, cost)
    line = " ".join("{},{}".format(*place(point)) for point in best)
    add(svg, "polyline", points=line, fill="none", stroke=_FRONT, stroke_width=2)
    colours = dict(zip(dict.fromkeys(map(_series, shown)), cycle(_COLOURS), strict=False))
    for point in shown:
        mark = _mark(svg, *place(point), point.backend, colours[_series(point)], point.precision)
        add(mark, "title", point.label)
    scaled = [point for point in best if point.scale != 1]
    for point in scaled:
        left, top = place(point)
        add(svg, "text", f"{point.scale:g}×", x=left - 9, y=top + 14, text_anchor="end")
    _draw_legend(svg, colours, shown, bool(scaled))
    return svg


def _series(point: Point) -> str:
    return point.model + ("" if point.macs == 1 else f", {point.macs:g} of MACs")


def _mark(svg: Element, x: float, y: float, backend: str, colour: str, precision: str) -> Element:
    inside = colour if precision == "int8" else "#fff"
    path = f"M{x} {y}{_SHAPES.get(backend, _DIAMOND)}"
    return add(svg, "path", d=path, fill=inside, stroke=colour, stroke_width=1.5)


def _draw_legend(
    svg: Element, colours: dict[str, str], shown: Sequence[Point], scaled: bool
) -> None:
    left, rows = _WIDTH + 24, count(8, 20)
    for name, colour in colours.items():
        add(svg, "text", name[-36:], x=left - 6, y=next(rows) + 4, fill=colour, font_weight="bold")
    next(rows)
    kinds = {(p.backend, "int8" if p.precision == "int8" else "float") for p in shown}
    for backend, precision in sorted(kinds):
        _mark(svg, left, top := next(rows), backend, _GREY, precision)
        add(svg, "text", f"{backend} {precision}", x=left + 14, y=top + 4)
    add(svg, "path", d=f"M{left - 7} {(top := next(rows))}h14", stroke=_FRONT, stroke_width=2)
    add(svg, "text", "front, chosen on validation", x=left + 14, y=top + 4)
    if scaled:
        add(svg, "text", "×  input scale, on the front", x=left - 4, y=next(rows) + 4)


def _draw_axes(svg: Element, x: _Axis, y: _Axis, title: str) -> None:
    for tick in x.ticks():
        add(svg, "path", d=f"M{x(tick)} 0V{_HEIGHT}", stroke="#e6eaef")
        add(svg, "text", f"{tick:g}", x=x(tick), y=_HEIGHT + 18, text_anchor="middle")
    for tick in y.ticks():
        add(svg, "path", d=f"M0 {y(tick)}H{_WIDTH}", stroke="#e6eaef")
        add(svg, "text", f"{tick:g}", x=-8, y=y(tick) + 4, text_anchor="end")
    add(svg, "text", f"{title} (log scale)", x=_WIDTH / 2, y=_HEIGHT + 40, text_anchor="middle")
    turn = f"translate(-44 {_HEIGHT / 2}) rotate(-90)"
    add(svg, "text", "test MAE (log scale)", transform=turn, text_anchor="middle")
