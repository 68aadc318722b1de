"""Turn a painting of roads by day into one by lamplight, with the glare that hides vehicles."""

import cv2
import numpy as np

from edgecount.scenes.camera import Camera
from edgecount.scenes.shapes import Solid, Thing
from edgecount.scenes.textures import noise

_STREET_LIGHTS = np.array([(1.0, 0.75, 0.3), (1.0, 0.85, 0.6), (0.85, 0.95, 1.0), (0.5, 0.7, 1.0)])
_NEON = np.array([(1.0, 0.1, 0.2), (0.1, 0.4, 1.0), (0.2, 1.0, 0.6), (0.8, 0.3, 1.0), (1, 1, 1)])
_HEADLIGHTS = np.array([(1.0, 0.95, 0.8), (0.8, 0.9, 1.0), (0.45, 0.7, 1.0)])
_TAIL_LIGHT = np.array([0.7, 0.1, 0.06])
_LAMP_HEIGHT = np.array([0, 0, 0.7])
_BEAM = 3.5  # metres ahead, where headlights light the road


def lamplit(
    rng: np.random.Generator, image: np.ndarray, camera: Camera, things: list[Thing]
) -> np.ndarray:
    lamps, beams = np.zeros((2, *image.shape), np.float32)
    lit_share, metre = rng.choice([0.05, 0.3, 0.9, 1.0]), camera.pixels_per_metre
    for thing in things:
        if isinstance(thing, Solid) and thing.vehicle and rng.random() < lit_share:
            _switch_on(rng, lamps, beams, camera, thing)
    # Lights that are no vehicle's, so that a light alone does not make one.
    for place in rng.uniform(0, image.shape[1::-1], (rng.integers(3, 25), 2)):
        _dot(lamps, place, metre * rng.uniform(0.08, 0.4), rng.choice(_STREET_LIGHTS) * 2)
    light = _spread(beams, 0.8 * metre)
    for colours, most in ((_STREET_LIGHTS, 0.7), (_NEON, 0.25)):
        pools = np.exp(0.7 * noise(rng, camera.width, camera.height, 2.2)).clip(max=1.8)
        light += pools[..., None] * rng.choice(colours) * most * rng.uniform(0.2, 1)
    glare = _spread(lamps, 0.06 * metre) + _spread(lamps, 0.4 * metre) * rng.uniform(0.4, 3)
    if rng.random() < 0.4:  # the road mirrors each lamp in a streak
        streak = max(round(metre * rng.uniform(1.5, 4)), 1)
        glare += cv2.blur(glare, (1, streak), anchor=(0, streak - 1)) * rng.uniform(0.5, 2)
    return (image * light + 255 * glare).clip(0, 255).astype(np.uint8)


def _switch_on(
    rng: np.random.Generator, lamps: np.ndarray, beams: np.ndarray, camera: Camera, vehicle: Solid
) -> None:
    floor, metre = vehicle.faces[0], camera.pixels_per_metre  # a vehicle's first face
    front, rear = floor[1:3], floor[::3]
    ahead = (front[0] - rear[0]) / np.linalg.norm(front[0] - rear[0])
    white = rng.choice(_HEADLIGHTS) * rng.uniform(0.6, 2)
    oncoming = ahead @ (camera.position - front[0]) > 0
    end, colour = (front, white) if oncoming else (rear, _TAIL_LIGHT * rng.uniform(0.6, 2))
    for place in camera.project(0.75 * end + 0.25 * end.mean(axis=0) + _LAMP_HEIGHT):
        _dot(lamps, place, metre * rng.uniform(0.12, 0.2), colour)
    _dot(beams, camera.project(front.mean(axis=0) + ahead * _BEAM), metre, white * 0.8)


def _dot(canvas: np.ndarray, place: np.ndarray, radius: float, colour: np.ndarray) -> None:
    cv2.circle(canvas, place.astype(int).tolist(), max(round(radius), 1), colour.tolist(), -1)


def _spread(light: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(light, (0, 0), max(sigma, 0.5))
