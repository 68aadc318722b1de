"""Paint a layout as a camera sees it, and find the boxes of its vehicles."""

from typing import NamedTuple

import cv2
import numpy as np

from edgecount.data.targets import LEAST_SHOWN
from edgecount.scenes.camera import Camera
from edgecount.scenes.layout import Mark
from edgecount.scenes.shapes import Solid, Sprite, Thing
from edgecount.scenes.textures import shaded

# Painting large and shrinking gives smoother edges than OpenCV's anti-aliased polygons, sooner.
_ZOOM = 2
_SHIFT = 3
_LEAST_VISIBLE, _LEAST_IF_HARD = 0.45, 0.33


class Light(NamedTuple):
    sun: np.ndarray  # unit vector towards it
    shadow: float  # share of the light that a shadow takes away
    softness: float  # of a shadow's edge, in pixels


PLAIN_LIGHT = Light(np.array([0.3, 0.3, 0.9]), 0.35, 1)


def pick_light(rng: np.random.Generator) -> Light:
    bearing, elevation = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 1.35)
    level = np.cos(elevation)
    sun = np.array([np.cos(bearing) * level, np.sin(bearing) * level, np.sin(elevation)])
    if rng.random() < 0.6:
        return Light(sun, rng.uniform(0.45, 0.78), rng.uniform(0.5, 1))
    return Light(sun, rng.uniform(0.08, 0.35), rng.uniform(1.5, 3.5))


def _fixed(pixels: np.ndarray, zoom: int = 1) -> np.ndarray:
    """OpenCV's fixed-point coordinates, in which whole numbers are the middles of pixels."""
    return (pixels * (zoom << _SHIFT) + (0.5 - (1 << _SHIFT) / 2)).astype(np.int32)


def _fill_hull(canvas: np.ndarray, pixels: np.ndarray, value: float) -> None:
    cv2.fillConvexPoly(canvas, cv2.convexHull(_fixed(pixels)), (value,), cv2.LINE_8, _SHIFT)


def paint_marks(ground: np.ndarray, camera: Camera, marks: list[Mark]) -> np.ndarray:
    if not marks:
        return ground
    canvas = cv2.resize(ground, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_NEAREST)
    for faces, colour in marks:
        for face in _fixed(camera.project(faces), _ZOOM):
            cv2.fillConvexPoly(canvas, face, colour.tolist(), cv2.LINE_8, _SHIFT)
    return cv2.resize(canvas, (camera.width, camera.height), interpolation=cv2.INTER_AREA)


def cover(camera: Camera, marks: list[Mark]) -> np.ndarray:
    """H×W float32: 1 where the marks lie, and 0 elsewhere."""
    mask = np.zeros((camera.height, camera.width), np.float32)
    for mark in marks:
        for face in camera.project(mark.faces):
            _fill_hull(mask, face, 1)
    return cv2.blur(mask, (2, 2))


def arrange(
    camera: Camera, things: list[Thing], hard: bool = False
) -> tuple[list[Thing], np.ndarray]:
    """Things from far to near, and the boxes of the vehicles, cut to the image.

    A box is its centre, size and class. A vehicle that would be mostly hidden is left out, since
    neither label would be fair to it.
    """
    things = sorted(things, key=lambda thing: -_distance(camera, thing))
    size = np.array([camera.width, camera.height])
    covered = np.zeros((camera.height, camera.width), np.uint8)
    kept, boxes, least = [], [], _LEAST_IF_HARD if hard else _LEAST_VISIBLE
    for thing in reversed(things):
        pixels = camera.project(thing.outline)
        if thing.vehicle:
            low, high = pixels.min(axis=0), pixels.max(axis=0)
            if _hidden_share(covered, pixels, low, high) > 1 - least:
                continue
            near, far = low.clip(0, size), high.clip(0, size)
            if (far - near).prod() > LEAST_SHOWN * (high - low).prod():
                boxes.append([*(near + far) / 2, *(far - near), thing.class_id])
        _fill_hull(covered, pixels, 1)
        kept.append(thing)
    return kept[::-1], np.array(boxes).reshape(-1, 5)


def _distance(camera: Camera, thing: Thing) -> float:
    x, y, _ = thing.outline.mean(axis=0) - camera.position
    # Height counts for more than it should, so that a crown covers the car beside its trunk.
    return float(np.hypot(x, y) * np.sin(camera.tilt) - thing.outline[:, 2].max() * 0.5)


def _hidden_share(
    covered: np.ndarray, pixels: np.ndarray, low: np.ndarray, high: np.ndarray
) -> float:
    (x0, y0), (x1, y1) = np.maximum(low, 0).astype(int), np.maximum(high, 0).astype(int)
    window = covered[y0:y1, x0:x1]
    if not window.any():
        return 0
    own = np.zeros_like(window)
    _fill_hull(own, pixels - (x0, y0), 1)
    return cv2.countNonZero(own & window) / max(cv2.countNonZero(own), 1)


def cast_shadows(
    ground: np.ndarray, camera: Camera, things: list[Thing], light: Light
) -> np.ndarray:
    cast, under = np.zeros((2, camera.height, camera.width), np.uint8)
    straight_down = np.diag([1.0, 1, 0])
    along_sun = np.eye(3) - np.outer([0, 0, 1], light.sun / light.sun[2])
    for thing in things:
        points = thing.outline
        _fill_hull(cast, camera.project(points @ along_sun), 255)
        _fill_hull(under, camera.project(points @ straight_down), 255)
    sunless = cv2.GaussianBlur(cast, (0, 0), light.softness).astype(np.float32)
    spread = int(camera.pixels_per_metre * 0.3) * 2 + 1
    skyless = cv2.blur(under, (spread, spread)).astype(np.float32)
    return shaded(ground, (1 - sunless * (light.shadow / 255)) * (1 - skyless * (0.6 / 255)))


def paint_things(
    rng: np.random.Generator, ground: np.ndarray, camera: Camera, things: list[Thing], light: Light
) -> np.ndarray:
    # Enlarging by repetition is undone exactly, so the ground stays as sharp as it was.
    canvas = cv2.resize(ground, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_NEAREST)
    sky = np.array([0.82, 0.93, 1.1]) * rng.uniform(8, 42)
    for thing in things:
        if isinstance(thing, Solid):
            _paint_solid(rng, canvas, camera, thing, light, sky)
        else:
            _paint_sprite(canvas, camera, thing)
    return cv2.resize(canvas, (camera.width, camera.height), interpolation=cv2.INTER_AREA)


def _paint_solid(
    rng: np.random.Generator,
    canvas: np.ndarray,
    camera: Camera,
    thing: Solid,
    light: Light,
    sky: np.ndarray,
) -> None:
    view = camera.position - thing.faces[:, 0]
    facing = np.einsum("ij,ij->i", view, thing.normals) > 0
    if not facing.any():
        return
    normals = thing.normals[facing]
    direct = np.maximum(normals @ light.sun, 0) / max(light.sun[2], 0.75)
    lit = (1 - light.shadow) * (0.8 + 0.2 * normals[:, 2]) + light.shadow * (0.15 + 0.85 * direct)
    halfway = light.sun + view[0] / np.sqrt(view[0] @ view[0])
    glint = np.maximum(normals @ halfway / np.sqrt(halfway @ halfway), 0) ** 70 * light.shadow
    mirrored = rng.uniform(0.6, 1.4) + rng.normal(0, 0.2, len(normals)) + glint * 4
    reflection = (thing.gloss[facing] * mirrored)[:, None] * sky
    colours = thing.colours[facing] * lit[:, None]
    colours += reflection * (1 - colours / 255)
    faces = _fixed(camera.project(thing.faces[facing]), _ZOOM)
    for face, colour in zip(faces, colours.tolist(), strict=True):
        cv2.fillConvexPoly(canvas, face, colour, cv2.LINE_8, _SHIFT)


def _paint_sprite(canvas: np.ndarray, camera: Camera, sprite: Sprite) -> None:
    origin, right, below = camera.project(sprite.corners) * _ZOOM
    corners = np.array([origin, right, below, right + below - origin])
    x0, y0 = np.maximum(corners.min(axis=0), 0).astype(int)
    x1, y1 = np.maximum(corners.max(axis=0) + 1, 0).astype(int)
    window = canvas[y0:y1, x0:x1]
    if not window.size:
        return
    height, width = sprite.pixels.shape[:2]
    across, down = (right - origin) / width, (below - origin) / height
    matrix = np.column_stack([across, down, origin - (x0, y0) + (across + down - 1) / 2])
    warped = cv2.warpAffine(sprite.pixels, matrix, (window.shape[1], window.shape[0]))
    alpha = warped[..., 3].astype(np.float32) / 255
    window[:] = cv2.blendLinear(cv2.cvtColor(warped, cv2.COLOR_RGBA2RGB), window, alpha, 1 - alpha)
