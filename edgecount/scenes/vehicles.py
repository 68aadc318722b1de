"""Simple 3-D vehicles, pointing along +x."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from edgecount.scenes.shapes import Solid, box, join, lid, panels, rectangle, solid, walls

# Shapes are built once, and faces of this colour take each vehicle's own paint.
_PAINT = np.full(3, -1.0)
_TYRE = (16, 16, 17)
_VARIANTS = 24


class _Build(NamedTuple):
    length: float
    width: float
    belt: float  # height at which the windows start
    height: float
    cabin: tuple[float, float]  # rear and front of the glass, as fractions of the length
    roof: tuple[float, float]


_BUILDS = {
    "saloon": _Build(4.6, 1.82, 0.92, 1.43, (-0.39, 0.25), (-0.23, 0.07)),
    "hatchback": _Build(4.1, 1.76, 0.92, 1.48, (-0.47, 0.28), (-0.35, 0.08)),
    "suv": _Build(4.6, 1.88, 1.05, 1.68, (-0.48, 0.26), (-0.39, 0.09)),
    "van": _Build(4.7, 1.85, 1.15, 1.92, (-0.49, 0.39), (-0.46, 0.24)),
    "pickup": _Build(5.2, 1.9, 1.1, 1.78, (-0.17, 0.27), (-0.14, 0.14)),
    "truck": _Build(7.2, 2.3, 1.4, 2.4, (0.26, 0.49), (0.27, 0.44)),
    "bus": _Build(11.0, 2.5, 1.5, 3.0, (-0.5, 0.5), (-0.49, 0.48)),
}
CARS = ("saloon",) * 7 + ("hatchback",) * 4 + ("suv",) * 5 + ("van",) * 2 + ("pickup",)
CLASSES = ("car", "truck", "bus")
HEAVY = ("truck", "truck", "bus")

_PAINTS = (
    [(22, 23, 27)] * 6
    + [(55, 58, 64)] * 3
    + [(105, 109, 115), (165, 169, 174), (178, 178, 176)]
    + [(236, 237, 238)] * 5
    + [(170, 28, 34), (95, 24, 32), (26, 38, 78), (45, 88, 165), (160, 146, 120), (78, 58, 48)]
)
_RARE_PAINTS = [(230, 185, 35), (40, 125, 90), (215, 100, 30), (110, 175, 200), (30, 60, 48)]


def pick_paint(rng: np.random.Generator) -> np.ndarray:
    paints = _RARE_PAINTS if rng.random() < 0.05 else _PAINTS
    paint = np.array(paints[rng.integers(len(paints))]) * rng.uniform(0.85, 1.12)
    return np.clip(paint + rng.normal(0, 2, 3), 4, 255)


def vehicle(rng: np.random.Generator, kinds: tuple[str, ...] = CARS) -> Solid:
    kind = kinds[rng.integers(len(kinds))]
    shape = _shape(kind, int(rng.integers(_VARIANTS)))
    paint = pick_paint(rng)
    if kind in ("van", *HEAVY) and rng.random() < 0.6:
        paint = np.full(3, rng.uniform(170, 240))
    colours = np.where(shape.colours < 0, -shape.colours * paint, shape.colours)
    return replace(shape, colours=colours, class_id=CLASSES.index(kind) if kind in HEAVY else 0)


@cache
def _shape(kind: str, variant: int) -> Solid:
    rng = np.random.default_rng([variant, list(_BUILDS).index(kind)])
    build = _BUILDS[kind]
    shift = rng.uniform(-0.02, 0.02, 2)
    build = build._replace(
        length=build.length * rng.uniform(0.94, 1.05),
        roof=(build.roof[0] + abs(shift[0]), build.roof[1] + shift[1]),
    )
    body, cabin = _body(rng, build, kind in HEAVY), _cabin(rng, build, kind)
    parts = [body, *_load(rng, build, kind), cabin]
    if kind == "truck":
        parts.append(_cargo(rng, build))
    whole = join(*parts)
    return replace(whole, outline=_extremes(whole.outline), vehicle=True)


def _extremes(points: np.ndarray) -> np.ndarray:
    """The few points that decide the silhouette from most sides."""
    directions = np.random.default_rng(0).normal(size=(3, 150)) * [[0.5], [1], [1]]
    return points[np.unique((points @ directions).argmax(axis=0))]


def _ring(rear: float, front: float, half: float, z: float, curve: float) -> np.ndarray:
    """Twelve points of a rounded rectangle. Edges 2 and 8 are its sides, 5 and 11 its ends."""
    xs = [rear, rear + curve * 0.3, rear + curve * 1.3, front - curve * 1.3, front - curve * 0.3]
    ys = [0.4, 0.85, 1, 1, 0.85]
    side = [(x, -y * half, z) for x, y in zip(xs, ys, strict=True)] + [(front, -0.4 * half, z)]
    return np.array(side + [(x, -y, z) for x, y, _ in reversed(side)])


def _body(rng: np.random.Generator, build: _Build, square: bool) -> Solid:
    end, half = build.length / 2, build.width / 2
    curve = 0.12 if square else rng.uniform(0.3, 0.55)
    sill = _ring(-end, end, half, 0.25, curve)
    waist = _ring(-end, end, half, build.belt - 0.2, curve)
    deck = _ring(-end + 0.12, end - curve * 0.6, half - 0.14, build.belt, curve)
    sides, shoulders = walls(sill, waist), walls(waist, deck)
    lamp = np.full(3, rng.uniform(110, 230))
    return join(
        solid(rectangle(0.2 - end, 0.05 - half, end - 0.2, half - 0.05)[None], _TYRE),
        solid(sides, _PAINT * 0.92, 0.6),
        _wheels(rng, build),
        solid(shoulders, _PAINT, 1),
        solid(lid(deck), _PAINT * rng.uniform(0.94, 1.04, (5, 1)), 0.7),
        solid(panels(sides[5], 1, 1, 1.1, 0.6), (25, 25, 28)),
        solid(panels(sides[11], 1, 1, 0.6, 0.3), lamp * (0.6, 0.7, 0.9)),
        solid(np.concatenate([panels(shoulders[i], 1, 1, 0.9, 0.6) for i in (4, 6)]), lamp, 1),
        solid(
            np.concatenate([panels(shoulders[i], 1, 1, 0.9, 0.7) for i in (0, 10)]), (120, 25, 28)
        ),
    )


def _wheels(rng: np.random.Generator, build: _Build) -> Solid:
    angles = np.arange(6) * np.pi / 3
    disc = lid(np.column_stack([np.cos(angles), np.zeros(6), np.sin(angles)]))
    parts = []
    for radius, colour in ((0.39, _TYRE), (0.2, (rng.uniform(50, 160),) * 3)):
        axles = [(x * build.length, -build.width / 2, 0.34) for x in (-0.3, 0.31)]
        right = np.concatenate([disc * radius + axle for axle in axles])
        parts.append(solid(np.concatenate([right, right[:, ::-1] * (1, -1, 1)]), colour))
    return join(*parts)


def _cabin(rng: np.random.Generator, build: _Build, kind: str) -> Solid:
    half, length = build.width / 2, build.length
    lean, curve = (0.1, 0.1) if kind in HEAVY else (rng.uniform(0.24, 0.32), rng.uniform(0.2, 0.3))
    rear, front = (length * share for share in build.roof)
    base = _ring(build.cabin[0] * length, build.cabin[1] * length, half - 0.08, build.belt, curve)
    eaves = _ring(rear, front, half - lean, build.height - 0.05, curve * 0.5)
    crown = _ring(rear + 0.2, front - 0.2, half - lean - 0.17, build.height, curve * 0.5)
    frame = walls(base, eaves)
    tint = np.array([0.85, 1, rng.uniform(1, 1.3)]) * rng.uniform(14, 48)
    windows = [panels(frame[i], 7 if kind == "bus" else 2, 1, 0.92, 0.8) for i in (2, 8)]
    roof = np.full(3, 24.0) if rng.random() < 0.07 else _PAINT
    mirrors = [
        rectangle(x, y - 0.11, x + 0.13, y + 0.11, build.belt + 0.05)
        for x in [build.cabin[1] * length - 0.55]
        for y in (-half - 0.04, half + 0.04)
    ]
    return join(
        solid(np.stack(mirrors), _PAINT),
        solid(frame, _PAINT * 0.95, 0.8),
        solid(np.concatenate([frame[[0, 10, 11]], *windows]), tint, 0.7),
        solid(frame[4:7], tint * rng.uniform(1, 1.9), 1.1),
        solid(walls(eaves, crown), roof, 0.9),
        solid(lid(crown), roof, 0.7),
        *_roof_fittings(rng, rectangle(rear, lean - half, front, half - lean, build.height), kind),
    )


def _roof_fittings(rng: np.random.Generator, roof: np.ndarray, kind: str) -> list[Solid]:
    if kind == "bus":
        return [solid(panels(roof, int(rng.integers(2, 5)), 1, 0.45, 0.55), _PAINT * 0.75)]
    if kind in ("van", "truck"):
        return [solid(panels(roof, 1, 5, 0.8, 0.15), _PAINT * 0.85)]
    fittings = []
    if rng.random() < 0.4:
        length = rng.choice([0.42, 0.42, 0.45, 1.0])
        front, z = roof[1, 0] - 0.25, roof[0, 2]
        sunroof = rectangle(max(front - length, roof[0, 0]), -0.38, front, 0.38, z)
        fittings.append(solid(sunroof[None], (22, 26, 32), 0.8))
    if kind == "suv" and rng.random() < 0.6:
        rails = panels(roof, 1, 8, 0.85, 0.3)[[0, 7]]
        fittings.append(solid(rails, np.full(3, rng.uniform(20, 150))))
    return fittings


def _load(rng: np.random.Generator, build: _Build, kind: str) -> list[Solid]:
    if kind != "pickup":
        return []
    half = build.width / 2 - 0.18
    bed = rectangle(-0.47 * build.length, -half, -0.19 * build.length, half, build.belt)
    return [solid(bed[None], _PAINT * rng.uniform(0.15, 0.6))]


def _cargo(rng: np.random.Generator, build: _Build) -> Solid:
    half = build.width / 2
    faces = box(-build.length / 2, -half, 0.24 * build.length, half, 1, rng.uniform(2.3, 3.2))
    colour = [(220, 220, 218), (175, 178, 180), (40, 80, 150), (150, 45, 40)][rng.integers(4)]
    return solid(faces, colour, 0.2)
