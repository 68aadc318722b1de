"""The input shapes that one engine is built for.

A build takes minutes on a Jetson, so one engine serves every image, and the tile planner is held
to the shapes that it covers.
"""

from typing import NamedTuple

from edgecount_runtime.bundle.manifest import Manifest
from edgecount_runtime.geometry.tiling import Grid, round_up

_BATCH = 4
# A frame's width and height, and the side of batched tiles that hold about as many pixels.
_SIZES = ((1920, 1080, 704), (1280, 720, 448), (768, 512, 320))
_BUDGET_SHARE = 0.25
_BYTES_PER_VALUE = {"int8": 2, "fp16": 3, "fp32": 6}  # with room for padded channels
_PIXEL_BYTES = 36  # the float copies of the image, and both pairs of input buffers


class Profile(NamedTuple):
    """The largest input of one optimisation profile. The smallest is one tile of `alignment`."""

    batch: int
    height: int
    width: int

    def covers(self, width: int, height: int) -> bool:
        return width <= self.width and height <= self.height

    @property
    def pixels(self) -> int:
        return self.batch * self.height * self.width


def choose_profiles(
    manifest: Manifest, precision: str, max_memory: int, tile: int | None
) -> tuple[Profile, ...]:
    """Few and coarse, so that a small change of options does not cost a new build."""
    if size := manifest.fixed_input:
        return (Profile(1, size[1], size[0]),)
    grid = Grid(manifest.alignment, manifest.halo)
    shortest = min(grid.useful_sides(1 << 20).values())
    per_pixel = _PIXEL_BYTES + _BYTES_PER_VALUE[precision] * manifest.activations_per_pixel

    def side(length: int) -> int:
        return max(round_up(length, grid.alignment), shortest)

    fitting = (s for s in _SIZES if s[0] * s[1] * per_pixel <= _BUDGET_SHARE * max_memory)
    width, height, tile_side = next(fitting, _SIZES[-1])
    frame = Profile(1, side(height), side(width))
    if tile is not None and not frame.covers(*[grid.fit(tile, tile)] * 2):
        return (Profile(1, side(tile), side(tile)),)
    batch = min(_BATCH, frame.pixels // side(tile_side) ** 2)
    return (Profile(batch, side(tile_side), side(tile_side)), frame) if batch > 1 else (frame,)
