"""Busy pictures with no vehicle in them.

A network that meets dense, contrasty texture only in car parks takes parked bicycles, market
stalls, leaves, windows and zebra crossings for cars.
"""

import string
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from edgecount.scenes import collage
from edgecount.scenes.library import Library
from edgecount.scenes.photo import develop
from edgecount.scenes.textures import noise, shaded

_FINER = 2  # drawn larger and shrunk, for edges as a lens gives them


class _Heap(NamedTuple):
    centre: np.ndarray
    reach: np.ndarray
    grain: float  # the size of its pieces

    def places(self, rng: np.random.Generator) -> list[list[int]]:
        count = min(int(self.reach.prod() / self.grain**2 * rng.uniform(1, 5)), 1500)
        return (self.centre + rng.normal(0, 0.6, (count, 2)) * self.reach).astype(int).tolist()


def draw_clutter(rng: np.random.Generator, library: Library, width: int, height: int) -> np.ndarray:
    """Heaps of shards, strokes, windows, signs, stripes and shadows on the library's ground."""
    size = (width * _FINER, height * _FINER)
    image = cv2.resize(collage.real_ground(rng, library.ground, width, height), size)
    painters = [partial(_shards, library), _strokes, _leaves, _windows, _lettering]
    painters += [_stripes, _shadows]
    chances = [0.18, 0.15, 0.08, 0.12, 0.05, 0.27, 0.15]
    for kind in rng.choice(len(painters), rng.integers(3, 8), p=chances):
        grain = np.exp(rng.uniform(np.log(5), np.log(26)))
        heap = _Heap(rng.uniform(0, size), rng.uniform(0.05, 0.3, 2) * size, grain)
        painters[kind](rng, image, heap)
    image = shaded(image, 1 + noise(rng, *size, 1.2) * rng.uniform(0.03, 0.25))
    return develop(rng, cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))


def _colour(rng: np.random.Generator) -> list[float]:
    grey, vivid = rng.beta(0.6, 0.7) * 255, rng.uniform(0, 255, 3)
    return (grey + (vivid - grey) * rng.random() ** 3).tolist()


def _shards(library: Library, rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """Bits of real cars and ground: their colours and gloss, without their shape."""
    sources = library.cars if library.cars and rng.random() < 0.6 else library.ground
    for x, y in heap.places(rng):
        side = int(heap.grain * rng.uniform(1, 2.5))
        target = image[max(y, 0) : max(y + side, 0), max(x, 0) : max(x + side, 0)]
        if target.size:
            source = sources[rng.integers(len(sources))]
            cut = int(len(source) * rng.uniform(0.3, 0.7))
            top, left = rng.integers(np.subtract(source.shape[:2], cut))
            piece = np.rot90(source[top : top + cut, left : left + cut], int(rng.integers(4)))
            mask = np.zeros(target.shape[:2], np.uint8)
            cv2.fillPoly(mask, [rng.integers(-2, side + 2, (5, 2)).astype(np.int32)], [1])
            piece = cv2.resize(np.ascontiguousarray(piece), mask.shape[::-1])
            target[mask > 0] = piece[mask > 0]


def _strokes(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """Tangles that lean one way, as rows of bicycles and crowds do."""
    lean, spread = rng.uniform(0, np.pi), rng.uniform(0.2, 1.2)
    for x, y in heap.places(rng):
        angle, length = rng.normal(lean, spread), heap.grain * rng.uniform(0.3, 2.5)
        end = (int(x + length * np.cos(angle)), int(y + length * np.sin(angle)))
        cv2.line(image, (x, y), end, _colour(rng), int(1 + heap.grain * rng.uniform(0, 0.45)))


def _leaves(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    colour = np.array(_colour(rng)) * 0.5 + rng.uniform(0, (70, 120, 70))
    for x, y in heap.places(rng):
        axes = (heap.grain * rng.uniform(0.2, 1, 2)).astype(int).tolist()
        for drop, light in ((int(heap.grain / 4), 0.2), (0, rng.uniform(0.4, 1.5))):
            shade = (colour * light).clip(0, 255).tolist()
            cv2.ellipse(image, (x, y + drop), axes, rng.uniform(0, 180), 0, 360, shade, -1)


def _windows(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """A slanted wall with a grid of framed panes."""
    axes = np.array([[1, rng.normal(0, 0.35)], [rng.normal(0, 0.15), 1]])
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])

    def fill(middle: np.ndarray, half: np.ndarray, colour: list[float]) -> None:
        corners = heap.centre + (middle + square * half) @ axes
        cv2.fillConvexPoly(image, corners.astype(np.int32), colour)

    reach = heap.reach
    half, frame = heap.grain * rng.uniform(0.6, 1.6, 2), _colour(rng)
    pitch = half * rng.uniform(2.3, 5, 2)
    fill(np.zeros(2), reach + pitch / 2, _colour(rng))
    for middle in np.mgrid[-reach[0] : reach[0] : pitch[0], -reach[1] : reach[1] : pitch[1]].T:
        for pane in middle:
            fill(pane, half, frame)
            for side in (-0.5, 0.5):
                glass = (np.array(_colour(rng)) * rng.uniform(0.1, 0.7)).tolist()
                fill(pane + half * (side, 0), half * (0.4, 0.85), glass)


def _stripes(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """A zebra crossing or hatching: worn bars as large as cars, and as closely parked."""
    angle = rng.uniform(0, np.pi) if rng.random() < 0.6 else rng.integers(2) * np.pi / 2
    along = np.array([np.cos(angle), np.sin(angle)])
    across = along[::-1] * (-1, 1) + along * rng.normal(0, 0.25)
    half = heap.grain * rng.uniform((0.3, 2), (1.3, 5))
    pitch, bars = half[0] * rng.uniform(3, 4.6), int(rng.integers(4, 18))
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])

    def corners(middle: float, reach: np.ndarray) -> np.ndarray:
        outline = heap.centre + along * middle + square * reach @ np.stack([along, across])
        return outline.astype(np.int32)

    if rng.random() < 0.6:
        road = half * (0, rng.uniform(1.3, 4)) + (pitch * (bars / 2 + 1), 0)
        asphalt = rng.normal(rng.uniform(40, 150), 4, 3).tolist()
        cv2.fillConvexPoly(image, corners(0, road), asphalt)
    painted = image.copy()
    paints = [(240, 240, 235), (235, 205, 60)][: rng.choice([1, 2], p=[0.8, 0.2])]
    for index in range(bars):
        middle = (index - bars / 2) * pitch
        cv2.fillConvexPoly(painted, corners(middle, half), paints[-1 - index % len(paints)])
    wear = noise(rng, image.shape[1], image.shape[0], 2) * rng.uniform(0, 0.2) + rng.uniform(
        0.55, 1
    )
    cover = wear.clip(0, 1).astype(np.float32)
    image[:] = cv2.blendLinear(painted, image, cover, 1 - cover)


def _shadows(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """Ragged patches, as crowns and bushes cast them, with sunlight in the gaps."""
    shade, lean = np.zeros(image.shape[:2], np.uint8), rng.uniform(0, 180)
    for centre in heap.places(rng)[:: int(rng.integers(20, 80))]:
        for x, y in rng.normal(centre, heap.grain * rng.uniform(0.5, 2, 2), (30, 2)).astype(int):
            axes = (heap.grain * rng.uniform((0.2, 0.1), (1.4, 0.7))).astype(int).tolist()
            cv2.ellipse(shade, (x, y), axes, lean + rng.normal(0, 25), 0, 360, (255,), -1)
    soft = cv2.GaussianBlur(shade, (0, 0), rng.uniform(0.7, 3)).astype(np.float32)
    image[:] = shaded(image, 1 - soft * rng.uniform(0.5, 0.88) / 255)


def _lettering(rng: np.random.Generator, image: np.ndarray, heap: _Heap) -> None:
    """Shop signs."""
    for x, y in heap.places(rng)[::25]:
        text, scale = "".join(rng.choice(list(string.ascii_letters), 5)), heap.grain / 12
        (width, height), _ = cv2.getTextSize(text, 0, scale, 2)
        cv2.rectangle(image, (x - 4, y + 6), (x + width + 4, y - height - 6), _colour(rng), -1)
        cv2.putText(image, text, (x, y), 0, scale, _colour(rng), 2)
