"""Make a clean painting look photographed: shade, dusk and night, haze, blur and grain."""

import cv2
import numpy as np

from edgecount.scenes.textures import noise, shaded


def develop(rng: np.random.Generator, image: np.ndarray, may_darken: bool = True) -> np.ndarray:
    height, width = image.shape[:2]
    gain = 1 + noise(rng, width, height, 0.8) * rng.uniform(0.015, 0.06)
    if rng.random() < 0.25:
        gain *= _shade(rng, width, height)
    night = may_darken and rng.random() < 0.08
    if night:
        gain *= np.clip(0.4 + 0.22 * noise(rng, width, height, 2.2), 0.18, 1.1)
    image = cv2.LUT(shaded(image, gain), _tone_curve(rng, night))
    soft = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.35, 0.95))
    if rng.random() < 0.4:
        # Drone cameras sharpen, which leaves halos along edges.
        amount = rng.uniform(0.3, 1.1)
        soft = cv2.addWeighted(soft, 1 + amount, cv2.GaussianBlur(soft, (0, 0), 1.4), -amount, 0)
    grain = noise(rng, width, height, 0) * rng.uniform(0.5, 6 if night else 3.5)
    return cv2.add(soft, cv2.merge([grain] * 3), dtype=cv2.CV_8U)


def _shade(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """The shadow of trees or a building out of view, which falls on vehicles too."""
    if rng.random() < 0.5:
        mask = np.clip((noise(rng, width, height, 1.6) - rng.uniform(0.3, 1.2)) * 7, 0, 1)
    else:
        mask = np.zeros((height, width), np.float32)
        middle, size = rng.random(2) * (width, height), rng.uniform(0.2, 0.9, 2) * (width, height)
        corners = cv2.boxPoints((middle.tolist(), size.tolist(), rng.uniform(0, 180)))
        cv2.fillConvexPoly(mask, corners.astype(np.int32), (1,))
        mask = cv2.blur(mask, (3, 3))
    return 1 - mask * rng.uniform(0.3, 0.62)


def _tone_curve(rng: np.random.Generator, night: bool) -> np.ndarray:
    warmth = rng.uniform(-0.05, 0.3) if night else rng.normal(0, 0.04)
    balance = np.array([1 + warmth, 1 + rng.normal(0, 0.012), 1 - warmth])
    dusk = not night and rng.random() < 0.1
    exposure = rng.uniform(0.5, 0.8) if dusk else rng.uniform(0.92, 1.25)
    haze = 0.02 if night else min(rng.exponential(0.04), 0.25)
    levels = np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.85, 1.2) * balance * exposure
    return (np.clip(haze + levels * (1 - haze), 0, 1) * 255).astype(np.uint8)[None]
