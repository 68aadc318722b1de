"""A generated crossroads with traffic lights, whose turning movements are known exactly."""

from dataclasses import dataclass

import numpy as np

from edgecount.scenes.layout import Mark
from edgecount.scenes.shapes import rectangle, rotation
from edgecount.scenes.traffic import Road, Vehicle

_INNER, _OUTER = 2.3, 5.9  # metres from the middle of an arm to its lanes
_MOUTH, _COUNTED_AT = 11.0, 17.0  # metres from the middle; queues stand on the counting lines
_GREEN, _PHASE = 8.0, 12.0  # seconds, for each arm in turn
# By the lane that they start in: quarter turns to the arm of leaving, its lane, and the share.
_TURNS = {
    _INNER: ((3, _INNER, 0.5), (2, _INNER, 0.35), (0, _OUTER, 0.15)),
    _OUTER: ((2, _OUTER, 0.55), (1, _OUTER, 0.45)),
}
_CORNERING = {0: 3.5, 1: 5.0, 2: np.inf, 3: 7.0}  # metres a second


@dataclass
class _Turning(Vehicle):
    """`along` is -_MOUTH at the stop line. Places are complex: east, and north times i."""

    curve: np.ndarray
    lengths: np.ndarray
    cornering: float

    def pose(self) -> tuple[float, float, float]:
        rear, front = (
            np.interp(self.along + end * self.length / 3, self.lengths, self.curve)
            for end in (-1, 1)
        )
        middle = complex(rear + front) / 2
        return middle.real, middle.imag, float(np.angle(front - rear))

    def wished(self) -> float:
        ahead, behind = -_MOUTH - self.along, self.along - self.lengths[-2]
        return min(self.wish, np.sqrt(self.cornering**2 + 3 * max(ahead, behind, 0)))


class Junction(Road):
    """Four arms of four lanes, which get a green light in turn. Arguments are those of `Road`."""

    _STOP_LINE, _ARRIVALS = -_MOUTH, 0.06
    _LANES = tuple((arm, lane) for arm in range(4) for lane in (_INNER, _OUTER))

    @property
    def lines(self) -> list[np.ndarray]:
        """One across each arm, in pixels. Half of them are drawn the other way round."""
        ends = [(-_COUNTED_AT + np.array([-10.5j, 10.5j])) * 1j**arm for arm in range(4)]
        return [
            self.pixels(np.column_stack([each.real, each.imag]))[:: 1 if arm < 2 else -1]
            for arm, each in enumerate(ends)
        ]

    def _is_red(self, lane: tuple[int, float]) -> bool:
        return (self._time - lane[0] * _PHASE) % (4 * _PHASE) > _GREEN

    def _arrival(self, lane: tuple[int, float]) -> Vehicle:
        car, (arm, offset) = super()._arrival(lane), lane
        turns = [turn for turn in _TURNS[offset] if turn[0] or not car.class_id]  # lorries cannot
        shares = np.array([turn[2] for turn in turns])
        quarters, leaves_in, _ = turns[self._rng.choice(len(turns), p=shares / shares.sum())]
        start, outwards = complex(-_MOUTH, -offset), -(1j**quarters)
        end = complex(_MOUTH, -leaves_in) * outwards
        pull, t = max(0.4 * abs(end - start), 6 * (not quarters)), np.linspace(0, 1, 30)
        bend = (1 - t) ** 3 * start + t**3 * end
        bend += 3 * t * (1 - t) * ((1 - t) * (start + pull) + t * (end - pull * outwards))
        curve = np.array([start - 500, *bend, end + 500 * outwards]) * 1j**arm
        lengths = np.cumsum(np.abs(np.diff(curve, prepend=curve[0]))) - 500 - _MOUTH
        return _Turning(**vars(car), curve=curve, lengths=lengths, cornering=_CORNERING[quarters])

    def _marks(self) -> list[Mark]:
        reach, marks = self._reach, []
        stripes = [rectangle(-reach, y - 0.07, -_MOUTH, y + 0.07) for y in (-4.1, 0, 4.1)]
        for shapes, colour in (
            ([rectangle(-reach, -10, 0, 10)], (165.0, 160, 152)),
            ([rectangle(-reach, -8, 0, 8), rectangle(-10, -10, 0, 10)], (96.0, 97, 101)),
            (stripes, (215.0, 215, 215)),
        ):
            turned = [np.array(shapes) @ rotation(arm * np.pi / 2) for arm in range(4)]
            marks.append(Mark(np.concatenate(turned), np.array(colour)))
        return marks
