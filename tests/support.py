"""Helpers for tests. They need only the base install."""

import functools
import importlib.util
from pathlib import Path

import numpy as np
import pyvips

from edgecount.scenes import draw_scene

FIXTURES = Path(__file__).parent / "fixtures" / "v1"
CPU_BACKENDS = ["onnxruntime"] + (["openvino"] if importlib.util.find_spec("openvino") else [])


@functools.cache
def car_park(width=400, height=304, seed=0):
    """A scene that the fixture bundles count well. Do not write to its `image`."""
    return draw_scene(np.random.default_rng(seed), width, height, easy=True)


def as_nv12(rgb):
    import cv2

    planes = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    colour = planes[len(rgb) :]
    colour[:] = colour.reshape(2, -1).T.reshape(colour.shape)
    return planes


def save_image(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    image = pyvips.Image.new_from_array(np.ascontiguousarray(pixels))
    path.write_bytes(image.write_to_buffer(path.suffix.lower(), **options))
    return path
