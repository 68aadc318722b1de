"""A site's mosaic as a GeoTIFF, written without GDAL."""

import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import tifffile

from edgecount_runtime.ground import LocalFrame
from edgecount_runtime.system import replacing

_MAKER = "edgecount survey"
_PIXEL_SCALE, _TIE_POINT, _GEO_KEYS = 33550, 33922, 34735  # GeoTIFF's tags
# Version 1.1.0 with three keys: the model is geographic, a pixel is an area, and EPSG:4326.
_IN_DEGREES = (1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 1, 2048, 0, 1, 4326)


def mosaics_in(folder: Path) -> list[Path]:
    """Those that a survey wrote, in the order of its sites. A user's own may be named alike."""
    paths = sorted(folder.glob("*.tif"), key=lambda path: (len(path.name), path.name))
    return [path for path in paths if is_mosaic(path)]


def is_mosaic(path: Path) -> bool:
    """A copy under another name is the user's."""
    if not path.match("mosaic*.tif"):
        return False
    with suppress(OSError, ValueError, IndexError, struct.error), tifffile.TiffFile(path) as file:
        return file.pages[0].software == f"{_MAKER}: {path.name}"
    return False


def write_geotiff(
    path: Path, rgba: np.ndarray, frame: LocalFrame, corner: tuple[float, float], cell: float
) -> None:
    """`corner` is the north-west one, and `cell` a pixel's side, both in the metres of `frame`.

    Those are linear in longitude and latitude, so nothing is resampled.
    """
    step = cell / frame.metres(np.add(frame, 1))
    tags = [
        (_PIXEL_SCALE, "d", 3, (*step, 0), True),
        (_TIE_POINT, "d", 6, (0, 0, 0, *frame.degrees(corner), 0), True),
        (_GEO_KEYS, "H", len(_IN_DEGREES), _IN_DEGREES, True),
    ]
    with replacing(path) as scratch:
        tifffile.imwrite(
            scratch,
            rgba,
            photometric="rgb",
            extrasamples=["unassalpha"],
            tile=(256, 256),
            compression="zlib",
            compressionargs={"level": 1},
            predictor=True,
            software=f"{_MAKER}: {path.name}",
            metadata=None,
            extratags=tags,
            maxworkers=1,
        )
