"""A generated road with traffic lights, whose crossings are known exactly.

Each moment can be drawn, for a network to count, or given straight to a simulated detector that
errs in the ways that a network does.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from edgecount.scenes import painter
from edgecount.scenes.camera import Camera
from edgecount.scenes.layout import Mark
from edgecount.scenes.shapes import Solid, Thing, rectangle
from edgecount.scenes.textures import weathered
from edgecount.scenes.vehicles import CARS, CLASSES, vehicle
from edgecount_runtime import Objects

THRESHOLD = 0.35  # from which the simulated detector's scores are strong

_CYCLE, _RED = 40.0, 14.0  # seconds
_TICK = 0.04
_LONGEST_VIEW = 100.0  # metres from the middle


@dataclass
class Vehicle:
    number: int
    class_id: int
    shape: Solid
    length: float
    lane: Any
    along: float  # metres from the middle, in its own direction
    speed: float
    wish: float  # the speed that its driver would like

    def pose(self) -> tuple[float, float, float]:
        """Its x, y and heading."""
        way = -np.sign(self.lane)
        return way * self.along, self.lane, np.pi * (way < 0)

    def wished(self) -> float:
        return self.wish


@dataclass(frozen=True, eq=False)
class Moment:
    """What is on the road at one time, from far to near."""

    time: float
    numbers: np.ndarray  # of the vehicles
    objects: Objects  # their true boxes and classes
    solids: list[Solid]
    speeds: np.ndarray  # in metres a second


class Road:
    """Four lanes through the middle of the picture.

    Args:
        seed: Decides the traffic.
        size: The picture's width and height.
        car_length: In pixels, in the middle of the picture.
        yaw: In radians. At 0 the road runs from left to right.
        tilt: Of the camera, in radians from straight down.
        speed: Of free traffic, in metres a second.
        low: Whether the camera is as near as a usual lens puts it, as on a pole, and not far off.

    Attributes:
        line: The two ends of a line across the road, in pixels.
    """

    _LANES: tuple[Any, ...] = (-5.4, -1.8, 1.8, 5.4)  # metres; those below zero run towards +x
    _STOP_LINE = 10.0  # metres past the middle, so that queues stand on a line across the middle
    _ARRIVALS = 0.4  # a second, in each lane that has room

    def __init__(
        self,
        seed: int,
        size: tuple[int, int] = (640, 360),
        car_length: float = 44,
        yaw: float = 0,
        tilt: float = 0,
        speed: float = 12,
        low: bool = False,
    ) -> None:
        self._rng, self._speed, self._numbers = np.random.default_rng(seed), speed, count()
        view = (*size, car_length, yaw, tilt, 1)
        self.size, self._camera = size, Camera(*view, nearest=0) if low else Camera(*view)
        self._reach = min(float(np.abs(self._camera.ground_bounds()).max()), _LONGEST_VIEW) + 15
        self.line = self.pixels(np.array([[0.0, -11], [0, 11]]))
        self._lanes: dict[Any, list[Vehicle]] = {lane: [] for lane in self._LANES}
        self._ground: np.ndarray | None = None
        self._time = -10.0  # so that the road is busy at the start

    def pixels(self, ground: np.ndarray) -> np.ndarray:
        """From N×2 metres on the road."""
        return self._camera.project(np.column_stack([ground, np.zeros(len(ground))]))

    def moments(self, seconds: float, rate: float, dropped: float = 0) -> Iterator[Moment]:
        """`rate` a second, less the share that is `dropped`, in runs of up to three."""
        skip = 0
        for frame in range(round(seconds * rate)):
            if not skip and self._rng.random() < dropped / 2 / (1 - dropped / 2):
                skip = int(self._rng.integers(1, 4))
            if skip:
                skip -= 1
                continue
            while (left := frame / rate - self._time) > 1e-9:
                self._drive(min(left, _TICK))
            yield self._moment(frame / rate)

    def crossings(self, moments: list[Moment]) -> dict[int, tuple[int, int]]:
        """The direction (+1 is forward) and class of each vehicle whose centre passed the line."""
        (x, y), (across, down) = self.line[0], self.line[1] - self.line[0]
        first: dict[int, bool] = {}
        found = {}
        for moment in moments:
            xy, classes = moment.objects.xy, moment.objects.class_id
            past = across * (xy[:, 1] - y) > down * (xy[:, 0] - x)
            for number, side, class_id in zip(moment.numbers, past, classes, strict=True):
                if first.setdefault(number, side) != side:
                    found[int(number)] = (1 if side else -1, int(class_id))
        return found

    def picture(self, moment: Moment) -> np.ndarray:
        """H×W×3, uint8 RGB."""
        if self._ground is None:
            self._ground = self._draw_ground()
        things, light = list[Thing](moment.solids), painter.PLAIN_LIGHT
        ground = painter.cast_shadows(self._ground, self._camera, things, light)
        rng = np.random.default_rng(0)
        return painter.paint_things(rng, ground, self._camera, things, light)

    def _draw_ground(self) -> np.ndarray:
        marks = [Mark(self._in_front(faces), colour) for faces, colour in self._marks()]
        grass = np.tile(np.array([88, 112, 66], np.uint8), (self.size[1], self.size[0], 1))
        ground = painter.paint_marks(grass, self._camera, marks)
        return weathered(np.random.default_rng(0), ground, 0.4)

    def _in_front(self, shapes: np.ndarray) -> np.ndarray:
        """N×4×3 strips, each shortened along its length until none of it is behind the camera."""
        shapes = shapes[(self._camera.depths(shapes) > 3).sum(axis=1) >= 2]
        sides = [shapes[:, order] - shapes for order in ([1, 0, 3, 2], [3, 2, 1, 0])]
        lengths = [np.linalg.norm(side, axis=2, keepdims=True) for side in sides]
        along = np.where(lengths[0] > lengths[1], *sides)
        depths = self._camera.depths(shapes)
        gain = np.maximum(self._camera.depths(shapes + along) - depths, 1e-9)
        return shapes + along * ((3 - depths) / gain).clip(0, 1)[..., None]

    def _marks(self) -> list[Mark]:
        reach = self._reach
        dashes = [
            rectangle(x, y - 0.07, x + 2, y + 0.07)
            for x in np.arange(-reach, reach, 6)
            for y in (-3.6, 3.6)
        ]
        edges = [rectangle(-reach, y - 0.07, reach, y + 0.07) for y in (-7.2, 0, 7.2)]
        return [
            Mark(rectangle(-reach, -9.5, reach, 9.5)[None], np.array([165.0, 160, 152])),
            Mark(rectangle(-reach, -7.5, reach, 7.5)[None], np.array([96.0, 97, 101])),
            Mark(np.array(dashes + edges), np.full(3, 215.0)),
        ]

    def _is_red(self, lane: Any) -> bool:
        return self._time % _CYCLE > _CYCLE - _RED

    def _drive(self, seconds: float) -> None:
        """The intelligent driver model: Treiber, Hennecke and Helbing, 2000."""
        self._time += seconds
        for lane, queue in self._lanes.items():
            rear, speed_ahead, red, stop = np.inf, 0.0, self._is_red(lane), self._STOP_LINE
            for car in queue:
                front = car.along + car.length / 2
                if red and rear > stop and stop - front > car.speed**2 / 10:
                    rear, speed_ahead = stop, 0.0
                wanted = 1.5 + max(car.speed * (1.0 + (car.speed - speed_ahead) / 4.5), 0)
                push = 1 - (car.speed / car.wished()) ** 4 - (wanted / max(rear - front, 0.1)) ** 2
                car.speed = max(car.speed + max(2 * push, -8) * seconds, 0)
                car.along += car.speed * seconds
                rear, speed_ahead = car.along - car.length / 2, car.speed
            has_room = rear + self._reach > 8 + 1.5 * self._speed
            if has_room and self._rng.random() < self._ARRIVALS * seconds:
                queue.append(self._arrival(lane))
            if queue and queue[0].along > self._reach:
                queue.pop(0)

    def _arrival(self, lane: Any) -> Vehicle:
        class_id = int(self._rng.choice(3, p=(0.85, 0.1, 0.05)))
        shape = vehicle(self._rng, (CLASSES[class_id],) if class_id else CARS)
        length, wish = np.ptp(shape.outline[:, 0]), self._speed * self._rng.uniform(0.8, 1.2)
        number = next(self._numbers)
        return Vehicle(number, class_id, shape, length, lane, -self._reach, wish, wish)

    def _moment(self, time: float) -> Moment:
        cars = [
            (car, car.shape.placed(x, y, heading))
            for queue in self._lanes.values()
            for car in queue
            for x, y, heading in [car.pose()]
            if self._camera.sees(x, y, car.length)
            and self._camera.depths(np.array([x, y, 0])) > car.length / 2 + 3
        ]
        eye = self._camera.position
        cars.sort(key=lambda pair: -float(np.hypot(*(pair[1].outline.mean(axis=0) - eye)[:2])))
        outlines = [self._camera.project(solid.outline) for _, solid in cars]
        low = np.reshape([outline.min(axis=0) for outline in outlines], (-1, 2))
        high = np.reshape([outline.max(axis=0) for outline in outlines], (-1, 2))
        objects = Objects.of((low + high) / 2, high - low, [car.class_id for car, _ in cars])
        numbers = np.array([car.number for car, _ in cars], int)
        speeds = np.array([car.speed for car, _ in cars])
        return Moment(time, numbers, objects, [solid for _, solid in cars], speeds)


class SimulatedDetector:
    """Finds a road's vehicles as a network might.

    Centres and sizes wobble. A vehicle scores less the more of it is hidden by nearer ones, and
    is now and then lost for up to half a second. Classes are confused, a third of the long
    vehicles are seen as two, and there are false detections, mostly weak.
    """

    def __init__(self, seed: int, size: tuple[int, int]) -> None:
        self._rng, self._size = np.random.default_rng(seed), size
        self._lost_until: dict[int, float] = {}
        self._time = 0.0

    def detect(self, moment: Moment) -> Objects:
        rng, truth = self._rng, moment.objects
        step, self._time = moment.time - self._time, moment.time
        for number in moment.numbers[rng.random(len(truth)) < 0.15 * step]:
            self._lost_until[number] = moment.time + rng.uniform(0.1, 0.5)
        lost = [self._lost_until.get(number, -1) > moment.time for number in moment.numbers]
        score = 0.75 * (1 - _hidden_shares(truth)) * np.logical_not(lost)
        found = Objects(truth.xy, truth.size, truth.class_id, score)
        split = (truth.class_id > 0) & (moment.numbers % 3 == 0)
        found = Objects.concatenate([found[~split], _halves(found[split])])
        found = found[found.score > 0.1]
        total = len(found)
        noisy = Objects(
            found.xy + found.size * rng.normal(0, 0.06, (total, 2)),
            found.size * np.exp(rng.normal(0, 0.1, (total, 2))),
            np.where(rng.random(total) < 0.15, rng.integers(3, size=total), found.class_id),
            (found.score + rng.normal(0, 0.12, total)).clip(0, 1),
        )
        both = Objects.concatenate([noisy, self._false()])
        return both[(both.score > 0.1) & ((both.xy >= 0) & (both.xy < self._size)).all(axis=1)]

    def _false(self) -> Objects:
        rng = self._rng
        total = rng.poisson(1.5)
        xy, size = rng.uniform(0, self._size, (total, 2)), rng.uniform(20, 50, (total, 2))
        return Objects.of(xy, size, score=0.1 + rng.exponential(0.1, total))


def _hidden_shares(objects: Objects) -> np.ndarray:
    """Of each box, by the later one that covers most of it. Vehicles do not fill their boxes."""
    boxes = objects.xyxy[:, None]
    low = np.maximum(boxes[..., :2], objects.xyxy[:, :2])
    high = np.minimum(boxes[..., 2:], objects.xyxy[:, 2:])
    shared = np.triu((high - low).clip(0).prod(axis=2), 1).max(axis=1, initial=0)
    return (shared / objects.size.prod(axis=1)) ** 2


def _halves(objects: Objects) -> Objects:
    longer = objects.size == objects.size.max(axis=1, keepdims=True)
    size = objects.size * np.where(longer, 0.7, 1)
    return Objects.concatenate(
        Objects(objects.xy + end * longer * objects.size, size, objects.class_id, objects.score)
        for end in (-0.2, 0.2)
    )
