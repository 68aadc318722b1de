"""A self-test scene that a detector finds something in, as it seldom does in drawn ones."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgecount_calibration import box_tiles, spread
from edgecount_export.report.measure import open_variant
from edgecount_runtime.bundle import Boxes, Bundle
from edgecount_runtime.images import Image, open_image

_CELL, _OBJECT = 96, 48  # pixels: too few to read a number plate
_MOST_CELLS = 4  # on each side
_IMAGES, _OBJECTS_PER_IMAGE = 12, 3

THUMBNAILS_NOTE = (
    f"Its self-test holds {_OBJECT} px pictures of a few objects from the calibration images; "
    "give `self_test` to use others."
)


def thumbnails(bundle: Bundle, images: Sequence[Image]) -> np.ndarray:
    """The surest objects of some images, small and side by side, in a scene that fits the input."""
    readout, crops = bundle.manifest.readout, []
    assert isinstance(readout, Boxes)
    counter = open_variant(bundle, bundle.manifest.variants[0])
    for image in spread(images, _IMAGES):
        with open_image(image, counter.scaling) as opened:
            (pixels,) = box_tiles(opened.source(), readout, 1, seed=0)[0].values()
        found = counter.count(pixels, scale=1).objects
        assert found is not None
        for index in np.argsort(-found.score)[:_OBJECTS_PER_IMAGE]:
            side = max(round(float(found.size[index].max()) * _CELL / _OBJECT), _CELL)
            crop = cv2.getRectSubPix(pixels, (side, side), found.xy[index].tolist())
            small = cv2.resize(crop, (_CELL, _CELL), interpolation=cv2.INTER_AREA)
            crops.append((found.score[index], small))
    crops.sort(key=lambda crop: -crop[0])
    rows, columns = (min(max(n // _CELL, 1), _MOST_CELLS) for n in (readout.height, readout.width))
    scene = np.full((rows, columns, _CELL, _CELL, 3), readout.padding, np.uint8)
    for place, (_, crop) in zip(np.ndindex(rows, columns), crops, strict=False):
        scene[place] = crop
    return scene.swapaxes(1, 2).reshape(rows * _CELL, columns * _CELL, 3)
