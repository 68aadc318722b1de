"""Divide the ground in view into car parks, roads, yards, greens and buildings, and fill them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from edgecount.scenes import props
from edgecount.scenes.camera import Camera
from edgecount.scenes.shapes import Thing, panels, rectangle, rotation
from edgecount.scenes.textures import surface_colour
from edgecount.scenes.vehicles import HEAVY, vehicle

# Makes a car, or a stand-in for one, at x, y and a heading.
CarMaker = Callable[[float, float, float], Thing]


class Plot(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class Mark(NamedTuple):
    """Flat colour on the ground."""

    faces: np.ndarray
    colour: np.ndarray


@dataclass
class SceneLayout:
    """`dense` gives mostly car parks, `plain` only those and their verges, `roads` mostly roads."""

    rng: np.random.Generator
    camera: Camera
    make_car: CarMaker
    dense: bool = False
    plain: bool = False
    roads: bool = False
    hard: bool = False  # more trucks and buses, and trees among parked cars
    paving: list[Mark] = field(default_factory=list)  # under car parks and roads
    land: list[Mark] = field(default_factory=list)  # under everything else
    paint: list[Mark] = field(default_factory=list)
    stains: list[Mark] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)

    def fill(self, surroundings: bool = True) -> None:
        """Lay strips across the view. Without `surroundings`, most other land is left bare."""
        low, high = self.camera.ground_bounds()
        y = low[1] - self.rng.uniform(3, 16)
        tarmac = surface_colour(self.rng, "asphalt", "asphalt", "asphalt", "concrete")
        parking, road = (0.08, 0.5) if self.roads else (0.8, 0.06) if self.dense else (0.22, 0.28)
        while y < high[1] + 5:
            x0, x1 = low[0] - self.rng.uniform(4, 10), high[0] + 5
            choice = self.rng.random()
            if choice < parking:
                y = self._car_park(x0, x1, y, tarmac, surroundings)
            elif self.plain:
                plot = Plot(x0, y, x1, y + self.rng.uniform(3, 6))
                self._green(plot)
                y = plot.y1
            elif choice < parking + road:
                y = self._road(x0, x1, y, tarmac)
            else:
                plot = Plot(x0, y, x1, y + self.rng.uniform(4, 20))
                self._surroundings(plot, surroundings)
                y = plot.y1

    def _park(self, x: float, y: float, heading: float) -> None:
        if self.camera.sees(x, y, 3):
            self.things.append(self.make_car(x, y, heading))

    def _line_colour(self, ground: np.ndarray) -> np.ndarray:
        paint = np.array((225, 190, 70) if self.rng.random() < 0.2 else (235, 235, 230))
        return ground + (paint - ground) * self.rng.uniform(0.6 if self.plain else 0.25, 1)

    def _car_park(self, x0: float, x1: float, y: float, tarmac: np.ndarray, busy: bool) -> float:
        rng = self.rng
        packed = not self.plain and rng.random() < (0.45 if self.dense else 0.2)
        slant = rng.choice([0, 0, 0, 0, 0.5, -0.5, 0.75])
        pitch = rng.uniform(2.0, 2.4) if packed else rng.uniform(2.35, 2.8)
        depth = rng.uniform(4.9, 5.5) * np.cos(slant) + 1.9 * abs(np.sin(slant))
        rows = int(rng.choice([1, 2, 2, 3] if packed else [1, 2, 2, 2]))
        aisle = rng.uniform(2.5 if packed else 4.5, 7)
        y1 = y + rows * depth + aisle
        if not self.plain and rng.random() < (0.2 if self.dense else 0.6):
            end = x0 + (x1 - x0) * rng.uniform(0.35, 0.8)
            self._surroundings(Plot(end, y, x1, y1), busy)
            x1 = end
        if not self.plain and rng.random() < 0.2:
            tarmac = surface_colour(rng, "concrete", "dirt", "brick", "asphalt")
        self.paving.append(Mark(rectangle(x0, y, x1, y1)[None], tarmac))
        full = rng.choice([0.03, 0.3, 0.6, 0.85, 0.95, 1] + [0.9, 1] * packed)
        xs = np.arange(x0 + 2, x1 - 2, pitch / np.cos(slant))
        lines = self._line_colour(tarmac) if self.plain or rng.random() < 0.8 else None
        for row in range(rows):
            middle = y + aisle / 2 + (row + 0.5) * depth
            if lines is not None and len(xs):
                self._bays(xs, middle, slant, pitch, depth, lines)
            self._row(xs, middle, slant, full, 0.03 if packed else 0.08)
        if not self.plain:
            self._scatter(Plot(x0, y, x1, y + aisle / 3), 0.01)
            if rng.random() < 0.3 and aisle > 5:
                self._park(rng.uniform(x0, x1), y + 0.6, np.pi * rng.integers(2))
        if self.hard:
            for x in xs[rng.random(len(xs)) < rng.choice([0, 0, 0.1, 0.2])]:
                self._tree(x, y + aisle / 2, rng.uniform(1.2, 2.8))
        return float(y1)

    def _bays(
        self, xs: np.ndarray, y: float, slant: float, pitch: float, depth: float, colour: np.ndarray
    ) -> None:
        half, reach = self.rng.uniform(0.03, 0.07), depth / 2 / np.cos(slant)
        sides = [rectangle(x - half, -reach, x + half, reach) for x in (-pitch / 2, pitch / 2)]
        for end in (-reach, reach)[: self.rng.integers(3)]:
            sides.append(rectangle(-pitch / 2, end - half, pitch / 2, end + half))
        middles = np.column_stack([xs, np.full(len(xs), y), np.zeros(len(xs))])
        faces = np.stack(sides) @ rotation(slant) + middles[:, None, None]
        self.paint.append(Mark(faces.reshape(-1, 4, 3), colour))

    def _row(self, xs: np.ndarray, y: float, slant: float, full: float, slack: float) -> None:
        rng = self.rng
        for x in xs:
            if rng.random() < full:
                heading = slant + np.pi * (rng.integers(2) + 0.5) + rng.normal(0, slack / 3)
                self._park(x + rng.normal(0, slack), y + rng.normal(0, 0.18), heading)
            elif not self.plain and rng.random() < 0.4:
                half, reach = rng.uniform(0.15, 0.8), rng.uniform(0.2, 1.8)
                stain = rectangle(-half, -reach, half, reach) @ rotation(slant) + (x, y, 0)
                self.stains.append(Mark(stain[None], np.zeros(3)))

    def _road(self, x0: float, x1: float, y: float, tarmac: np.ndarray) -> float:
        rng = self.rng
        lanes, lane, kerb = int(rng.integers(2, 6)), rng.uniform(3, 3.7), rng.uniform(0.3, 3)
        y0, y1 = y + kerb, y + kerb + lanes * lane
        pavement = surface_colour(rng, "concrete", "brick")
        self.paving.append(Mark(rectangle(x0, y, x1, y1 + kerb)[None], pavement))
        self.paving.append(Mark(rectangle(x0, y0, x1, y1)[None], tarmac * rng.uniform(0.85, 1.1)))
        self._road_markings(Plot(x0, y0, x1, y1), lanes, self._line_colour(tarmac))
        gap = rng.choice([1.5, 6, 20, 60])
        for index in range(lanes):
            self._traffic(x0, x1, y0 + (index + 0.5) * lane, np.pi * (index >= lanes / 2), gap)
        self._scatter(Plot(x0, y, x1, y0), 0.06)
        if rng.random() < 0.4:
            for x in np.arange(x0, x1, rng.uniform(5, 12)):
                self._tree(x, y1 + kerb, rng.uniform(1.5, 3.2))
        return float(y1 + kerb)

    def _road_markings(self, road: Plot, lanes: int, colour: np.ndarray) -> None:
        rng = self.rng
        x0, y0, x1, y1 = road
        lane, dashes = (y1 - y0) / lanes, int((x1 - x0) / rng.uniform(4, 10)) + 1
        for index in range(lanes + 1):
            y = y0 + index * lane
            dash = 1 if index in (0, lanes, lanes / 2) else 0.4
            line = panels(rectangle(x0, y - 0.06, x1, y + 0.06), dashes, 1, dash, 1)
            self.paint.append(Mark(line, colour))
        x = rng.uniform(x0, x1)
        if rng.random() < 0.5:
            zebra = panels(rectangle(x, y0, x + rng.uniform(3, 5), y1), 1, lanes * 4, 1, 0.45)
            self.paint.append(Mark(zebra, colour))
        head = np.array([[1, -0.4, 0], [2.4, 0, 0], [1, 0.4, 0], [1, 0, 0]])
        arrow = np.stack([rectangle(-2, -0.1, 1, 0.1), head])
        for index in range(lanes * rng.integers(2)):
            self.paint.append(Mark(arrow + np.array([x - 6, y0 + (index + 0.5) * lane, 0]), colour))

    def _traffic(self, x: float, end: float, y: float, heading: float, gap: float) -> None:
        rng = self.rng
        while (x := x + 0.6 + rng.exponential(gap)) < end:
            heavy = rng.random() < (0.14 if self.hard else 0.08)
            length = 11.6 if heavy else 5
            at = x + length / 2, y + rng.normal(0, 0.2), heading + rng.normal(0, 0.025)
            x += length
            if not self.camera.sees(at[0], y, length):
                continue
            if heavy:
                self.things.append(vehicle(rng, HEAVY[1:] if self.hard else HEAVY).placed(*at))
            elif rng.random() < 0.1:
                self.things.append(props.stock(rng, props.bike).placed(*at))
            else:
                self._park(*at)

    def _surroundings(self, strip: Plot, busy: bool) -> None:
        x, fillers = strip.x0, [self._green, self._yard, self._building, self._building]
        while x < strip.x1:
            plot = strip._replace(x0=x, x1=x + self.rng.uniform(10, 32))
            x = plot.x1
            middle = (plot.x0 + plot.x1) / 2, (plot.y0 + plot.y1) / 2
            if self.camera.sees(*middle, 16) and (busy or self.rng.random() < 0.12):
                fillers[self.rng.integers(len(fillers))](plot)

    def _spots(self, plot: Plot, per_square_metre: float) -> list[tuple[float, float]]:
        count = self.rng.poisson((plot.x1 - plot.x0) * (plot.y1 - plot.y0) * per_square_metre)
        spots = self.rng.uniform(plot[:2], plot[2:], (count, 2))
        return [(x, y) for x, y in spots if self.camera.sees(x, y, 4)]

    def _tree(self, x: float, y: float, radius: float) -> None:
        if self.camera.sees(x, y, radius * 2):
            self.things.append(props.tree(self.rng, self.camera, x, y, radius))

    def _green(self, plot: Plot) -> None:
        colour = surface_colour(self.rng, "grass", "grass", "grass", "dirt")
        self.land.append(Mark(rectangle(*plot)[None], colour))
        largest = min(self.rng.uniform(1.2, 5), (plot.y1 - plot.y0) / 2.2)
        for x, y in self._spots(plot, self.rng.uniform(0.03, 0.22) / largest**1.5):
            self._tree(x, y, largest * self.rng.uniform(0.5, 1))

    def _scatter(self, plot: Plot, per_square_metre: float) -> None:
        makers = [props.person, props.person, props.bike, props.lamp_post]
        for x, y in self._spots(plot, per_square_metre * self.rng.random()):
            make = makers[self.rng.integers(len(makers))]
            self.things.append(
                props.stock(self.rng, make).placed(x, y, self.rng.uniform(0, 2 * np.pi))
            )

    def _yard(self, plot: Plot) -> None:
        """Rows of goods, so that being in a row does not make a thing a car."""
        rng = self.rng
        colour = surface_colour(rng, "concrete", "dirt", "brick", "asphalt")
        self.land.append(Mark(rectangle(*plot)[None], colour))
        columns, rows = rng.integers(2, 9, 2).tolist()
        slabs = panels(rectangle(*plot), columns, rows, 0.96, 0.96)
        self.land.append(Mark(slabs, colour * rng.uniform(0.9, 1.15)))
        makers = [props.crate] * 3 + [props.solar_panel, props.cooler, props.awning, props.bike]
        for y in np.arange(plot.y0 + 2.5, plot.y1 - 1.5, 6.5):
            make = makers[rng.integers(len(makers))]
            item, alike = props.stock(rng, make), rng.random() < 0.6
            pitch = rng.uniform(0.7, 1.1) if make is props.bike else rng.uniform(2.6, 4)
            for x in np.arange(plot.x0 + 1.5, plot.x1 - 1.5, pitch):
                if rng.random() < 0.7 and self.camera.sees(x, y, 3):
                    item = item if alike else props.stock(rng, make)
                    self.things.append(item.placed(x, y, np.pi / 2 + rng.normal(0, 0.04)))

    def _building(self, plot: Plot) -> None:
        rng = self.rng
        self.land.append(Mark(rectangle(*plot)[None], surface_colour(rng, "concrete", "grass")))
        length, width = plot.x1 - plot.x0 - rng.uniform(1, 4), plot.y1 - plot.y0 - 1.5
        height = min(rng.uniform(3, 1.3 * width + 3), self.camera.position[2] * 0.3)
        house = props.building(rng, length, width, height)
        self.things.append(house.placed((plot.x0 + plot.x1) / 2, (plot.y0 + plot.y1) / 2))
