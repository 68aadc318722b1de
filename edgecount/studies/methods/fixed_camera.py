"""What a fixed camera's frames have in common: the empty scene, and its perspective."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgecount.data import Sample, read_perspective
from edgecount_runtime.images import read_image

_BACKGROUND_FRAMES = 100

Size = tuple[int, int]  # width, height


def evenly(samples: Sequence[Sample], most: int) -> list[Sample]:
    return [samples[n] for n in np.unique(np.linspace(0, len(samples) - 1, most).astype(int))]


def is_one_view(samples: Sequence[Sample]) -> bool:
    """As far as their sizes tell."""
    return len({(sample.width, sample.height) for sample in samples}) == 1


def resized(values: np.ndarray, size: Size) -> np.ndarray:
    return cv2.resize(values.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def read_frame(sample: Sample, size: Size) -> np.ndarray:
    """RGB, from 0 to 1."""
    return resized(read_image(sample.image), size) / 255


def empty_scene(samples: Sequence[Sample], size: Size) -> np.ndarray:
    """Each pixel's median, which is the background wherever that shows half of the time."""
    return np.median([read_frame(s, size) for s in evenly(samples, _BACKGROUND_FRAMES)], axis=0)


def change_from(background: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """How far each pixel's colour is from the background's, once the exposure is matched."""
    gain = np.median((frame[::4, ::4] + 0.01) / (background[::4, ::4] + 0.01), axis=(0, 1))
    return np.linalg.norm(frame / gain - background, axis=2).astype(np.float32)


def area_weights(sample: Sample, size: Size) -> np.ndarray:
    """How much of a person each pixel covers, with a median of 1. Without a map, all are 1."""
    scale = read_perspective(sample)
    if scale is None or not np.median(scale):
        return np.ones(size[::-1], np.float32)
    # At the horizon, a pixel's weight would have no bound.
    return np.maximum(resized(scale / np.median(scale), size), 0.2) ** -2


def region_shares(sample: Sample, size: Size) -> np.ndarray:
    region = sample.region()
    return np.ones(size[::-1], np.float32) if region is None else resized(region, size)
