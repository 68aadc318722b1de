"""Deciding from the calibration images how large the input is, and what to do with larger ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edgecount_calibration import Graph, Progress, Runner, Step, box_tiles, spread
from edgecount_export.detector.source import Size
from edgecount_runtime.bundle import Boxes
from edgecount_runtime.detection import round_up
from edgecount_runtime.images import Image, open_image, shrunk_to_fit

_IMAGES, _TILES_PER_IMAGE = 8, 4  # at each scale that is tried
_ENOUGH = 0.5  # of the objects that the best scale finds
_FEWEST_FOUND = 8  # with fewer, the scales differ by luck
_SAME_CAMERA = 1.5  # times the calibration images' side, as from 720p to 1080p
_MUCH_SMALLER = 1.25  # times that the input is larger than every image
_STEPS = (0.125, 0.25, 0.5, 1.0)


class Sizing(NamedTuple):
    shrinks_up_to: int
    scale: float  # at which a longer image is sliced
    note: str


def sizes_of(images: Sequence[Image]) -> list[Size]:
    sizes = []
    for image in spread(images, 4 * _IMAGES):
        with open_image(image) as opened:
            sizes.append((opened.width, opened.height))
    return sizes


def input_size(most: Size, stride: int, sizes: Sequence[Size], scale: float) -> Size:
    """For a file that takes any: within `most`, and no larger than images at `scale` need."""
    factors = [min(most[0] / width, most[1] / height, scale) for width, height in sizes]
    width, height = np.max(np.multiply(sizes, np.array(factors)[:, None]), axis=0).round()
    return round_up(max(int(width), 128), stride), round_up(max(int(height), 128), stride)


def choose_sizing(
    graph: Graph, readout: Boxes, images: Sequence[Image], progress: Progress
) -> Sizing:
    """Slicing is many times slower, so images are shrunk as far as keeps half of their objects."""
    sizes = sizes_of(images)
    longest = round(_SAME_CAMERA * max(readout.width, readout.height, *map(max, sizes)))
    shrinking = f"An image of up to {longest} px is shrunk to fit, and a larger one is sliced."
    fit = float(np.median([shrunk_to_fit(readout, *size) for size in sizes]))
    scales: list[float | None] = [None, *(each for each in _STEPS if each > _SAME_CAMERA * fit)]
    if len(scales) == 1:
        return Sizing(longest, 1.0, shrinking + _padding_note(readout, sizes))
    run, looked_at, found = Runner(graph.model), spread(images, _IMAGES), []
    step = Step(progress, "Choosing between shrinking and slicing", len(scales))
    for scale in scales:
        found.append(sum(_objects(run, readout, image, scale) for image in looked_at))
        step.advance()
    shares = np.divide(found, max(*found, 1))
    scale = scales[int(np.argmax(shares >= _ENOUGH))]
    if max(found) < _FEWEST_FOUND:
        return Sizing(longest, 1.0, shrinking)
    if scale is None:
        best = scales[int(shares.argmax())]
        loss = (
            f" Shrunk, these show about {shares[0]:.0%} of the objects that a scale of {best} does."
        )
        return Sizing(longest, 1.0, shrinking + (loss if shares[0] < 0.9 else ""))
    return Sizing(
        0,
        scale,
        f"An image that does not fit is sliced at a scale of {scale:g}, since shrinking these to "
        f"fit (a scale of {fit:.3g}) leaves about {shares[0]:.0%} of their objects. "
        "Give `scale` to choose.",
    )


def _padding_note(readout: Boxes, sizes: Sequence[Size]) -> str:
    """The makers' own tools enlarge a small image, and so find other objects in it."""
    room = min(min(readout.width / width, readout.height / height) for width, height in sizes)
    note = (
        " These are smaller, and are padded; to enlarge them as its maker's tool does, "
        f"give `scale={int(room * 100) / 100:g}`."
    )
    return note if room > _MUCH_SMALLER else ""


def _objects(run: Runner, readout: Boxes, image: Image, scale: float | None) -> float:
    """About how many the image holds, from the cores of a few tiles. None shrinks it to fit."""
    with open_image(image) as opened:
        source = opened.source(scale or shrunk_to_fit(readout, opened.width, opened.height))
        tiles, _ = box_tiles(source, readout, _TILES_PER_IMAGE, seed=0)
    corner, found, area = readout.corner(source.width, source.height), 0, 0
    for tile, pixels in tiles.items():
        left, top, right, bottom = tile.core_box
        xy = readout.objects(run.maps(pixels)).xy - corner + (tile.x.start, tile.y.start)
        found += int(((xy >= (left, top)) & (xy < (right, bottom))).all(axis=1).sum())
        area += (right - left) * (bottom - top)
    return found * source.width * source.height / area
