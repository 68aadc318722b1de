"""Drawing each site's mosaic and crops."""

from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from edgecount.apps.surveys.findings import as_jpeg
from edgecount.apps.surveys.geotiffs import mosaics_in, write_geotiff
from edgecount.apps.surveys.merging import Merged
from edgecount.apps.surveys.sites import Site

_UNSEEN = (228, 231, 236)


def draw_sites(
    folder: Path,
    source: Path,
    sites: dict[Site, dict[int, Merged]],
    advance: Callable[[float], None],
) -> Iterator[tuple[str, bytes]]:
    """The pictures for `save_findings`, from each site's objects by their ids.

    The GeoTIFFs are written on the way, and replace those of an earlier run.
    """
    earlier = [path for path in mosaics_in(folder) if not path.samefile(source)]
    names = (folder / ("mosaic.tif" if n == 1 else f"mosaic-{n}.tif") for n in count(1))
    free = (path for path in names if path in earlier or not path.exists())
    done, everything, written = 0, sum(map(len, sites.values())), []
    for number, (site, objects) in enumerate(sites.items()):
        seen, ids = cv2.threshold(site.views(), 0, 255, cv2.THRESH_BINARY)[1], list(objects)
        mosaic = np.full((*seen.shape, 3), _UNSEEN, np.uint8)
        for index, crop in site.draw(mosaic, list(objects.values())):
            yield f"crop {ids[index]}", as_jpeg(cv2.cvtColor(crop, cv2.COLOR_RGB2BGR))
            advance((done := done + 1) / everything)
        written.append(next(free))
        west, north, cell, *_ = site.grid
        write_geotiff(written[-1], np.dstack([mosaic, seen]), site.frame, (west, north), cell)
        yield f"map {number}", as_jpeg(cv2.cvtColor(mosaic, cv2.COLOR_RGB2BGR, dst=mosaic))
        yield f"seen {number}", cv2.imencode(".png", seen)[1].tobytes()
        del mosaic
    for path in set(earlier) - set(written):
        path.unlink()
