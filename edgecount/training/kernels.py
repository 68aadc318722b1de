"""How widely each dot is spread in the density that a network is taught."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from edgecount.data import Sample
from edgecount.data.perspective import own_map_paths, read_perspective
from edgecount.data.text import finite_number
from edgecount_runtime.errors import EdgecountError

# Each kind's number, unless one is given: σ in pixels, β, metres, and the cap in pixels.
_DEFAULTS = {"auto": 1.0, "fixed": 15.0, "adaptive": 0.3, "perspective": 0.2, "capped": 15.0}
_NEIGHBOURS = 3
_LONE_SIGMA = 15.0  # for the only object in an image


@dataclass(frozen=True)
class Kernel:
    kind: str = "auto"
    value: float = 1.0

    @classmethod
    def parse(cls, text: str) -> "Kernel":
        """From `KIND` or `KIND:NUMBER`."""
        kind, colon, number = text.partition(":")
        value = finite_number(number) if colon else _DEFAULTS.get(kind)
        if kind not in _DEFAULTS or value is None or value <= 0 or (colon and kind == "auto"):
            raise EdgecountError(
                f"unknown kernel '{text}'; choose from: {', '.join(_DEFAULTS)}, "
                "with an optional number, as in fixed:4"
            )
        return cls(kind, value)

    def sigmas(self, sample: Sample) -> np.ndarray | None:
        """Each point's standard deviation in pixels. None leaves it to the boxes and the stride."""
        points = sample.points
        if self.kind == "auto":
            return None
        if self.kind == "perspective":
            return self.value * _pixels_per_metre(sample)
        if self.kind == "fixed" or len(points) < 2:
            return np.full(len(points), _LONE_SIGMA if self.kind == "adaptive" else self.value)
        distances = KDTree(points).query(points, min(_NEIGHBOURS + 1, len(points)))[0][:, 1:]
        if self.kind == "adaptive":
            return self.value * distances.mean(axis=1)
        return np.minimum(distances[:, 0], self.value)


def _pixels_per_metre(sample: Sample) -> np.ndarray:
    scale = read_perspective(sample)
    if scale is None:
        own, shared = own_map_paths(sample)
        raise EdgecountError(f"{sample.image} has no perspective map; add {own} or {shared}")
    # The map covers the image, at any resolution.
    columns, rows = (sample.points / (sample.width, sample.height) * scale.shape[::-1]).T
    return scale[rows.astype(int), columns.astype(int)]
