"""A self-test scene that a detector finds something in, as it seldom does in drawn ones."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgecount_calibration import Graph, Runner
from edgecount_runtime.bundle import Boxes

_CELL, _OBJECT = 96, 48  # pixels: too few to read a number plate or to know a face
_MOST_CELLS = 4  # on each side


def thumbnails(graph: Graph, readout: Boxes, tiles: Sequence[np.ndarray]) -> np.ndarray:
    """The surest objects of these tiles, small and side by side, in a scene that fits the input."""
    run, crops = Runner(graph.model), []
    for pixels in tiles:
        found = readout.objects(run.maps(pixels))[:4]
        for xy, size, score in zip(found.xy, found.size, found.score, strict=True):
            side = max(round(float(size.max()) * _CELL / _OBJECT), _CELL)
            crop = cv2.getRectSubPix(pixels, (side, side), xy.tolist())
            crops.append((score, cv2.resize(crop, (_CELL, _CELL), interpolation=cv2.INTER_AREA)))
    crops.sort(key=lambda crop: -crop[0])
    rows, columns = (min(max(n // _CELL, 1), _MOST_CELLS) for n in (readout.height, readout.width))
    scene = np.full((rows, columns, _CELL, _CELL, 3), readout.padding, np.uint8)
    for place, (_, crop) in zip(np.ndindex(rows, columns), crops, strict=False):
        scene[place] = crop
    return scene.swapaxes(1, 2).reshape(rows * _CELL, columns * _CELL, 3)
