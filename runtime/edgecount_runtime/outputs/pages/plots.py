"""Plots as SVG. `{{ plot }}` puts one into a page, and `str(plot)` is a file of its own."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from edgecount_runtime.outputs.pages.templates import load_template

COLOURS = ("#2166c0", "#d9730d", "#1a7f37", "#8e44ad", "#c62828", "#586374")
_SHAPES = {
    "circle": "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0z",
    "square": "m-4 -4h8v8h-8z",
    "diamond": "m0 -6l6 6l-6 6l-6 -6z",
    "line": "m-7 0h14",
}
# Of a logarithmic axis's ticks, from the roundest to those that a narrow range needs.
_LEADING_DIGITS: list[list[float]] = [[1], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]]
_LEADING_DIGITS += [[n / parts for n in range(parts, 10 * parts)] for parts in (1, 2, 5, 10, 20)]

Place = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Mapping[float, str]
    is_log: bool = False

    @classmethod
    def linear(cls, title: str, largest: float, signed: bool = False) -> "Axis":
        """From zero, or as far below it as above, to a number that divides into tidy steps."""
        unit = 10 ** math.floor(math.log10(max(largest, 0.01)))
        high = next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= largest)
        low = -high if signed else 0
        steps = 4 if signed or high != 6 * unit else 3  # or there would be a tick at 1.5 vehicles
        ticks = (low + (high - low) * step / steps for step in range(steps + 1))
        return cls(title, low, high, {tick: f"{tick:g}" for tick in ticks})

    @classmethod
    def logarithmic(cls, title: str, values: Sequence[float]) -> "Axis":
        low, high = max(min(values), 0.01) / 1.08, max(*values, 0.01) * 1.08
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for leading in _LEADING_DIGITS:
            rounded = (float(f"{digits}e{power}") for power in powers for digits in leading)
            ticks = {tick: f"{tick:g}" for tick in rounded if low <= tick <= high}
            if len(ticks) >= 3:
                break
        return cls(f"{title} (log scale)", low, high, ticks, is_log=True)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        if self.is_log:
            return math.log(max(value, self.low) / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass
class Plot:
    """Things are drawn in the order that they are added, at places in the axes' own units."""

    x: Axis
    y: Axis
    width: int = 620  # of its inside
    height: int = 300
    paths: list[tuple[str, str, str, str]] = field(default_factory=list)
    labels: list[tuple[Place, str]] = field(default_factory=list)
    legend: list[tuple[str, str, str, str]] = field(default_factory=list)

    def mark(
        self, place: Place, colour: str, shape: str = "circle", filled: bool = True, title: str = ""
    ) -> None:
        """`shape` is circle, square or diamond. `title` shows under the pointer."""
        outline = self._through([place]) + _SHAPES[shape]
        self.paths.append((outline, colour, colour if filled else "none", title))

    def line(self, places: Iterable[Place], colour: str) -> None:
        self.paths.append((self._through(places), colour, "none", ""))

    def area(self, corners: Iterable[Place], colour: str, title: str = "") -> None:
        self.paths.append((self._through(corners) + "z", "none", colour, title))

    def label(self, place: Place, text: str) -> None:
        self.labels.append((self._pixels(place), text))

    def explain(self, text: str, colour: str, shape: str = "circle", filled: bool = True) -> None:
        """Add a row to the legend. `shape` may be "line" too."""
        self.legend.append((_SHAPES[shape], colour, colour if filled else "none", text[-36:]))

    def __str__(self) -> str:
        return load_template(Path(__file__).with_name("plot.svg")).render(plot=self)

    __html__ = __str__

    def _pixels(self, place: Place) -> Place:
        x, y = place
        return round(self.x.share(x) * self.width, 1), round((1 - self.y.share(y)) * self.height, 1)

    def _through(self, places: Iterable[Place]) -> str:
        return "M" + " ".join("{} {}".format(*self._pixels(place)) for place in places)
