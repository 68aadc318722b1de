"""Writing `report.html`, which needs no other file and no network."""

import base64
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np

from edgecount.apps.surveys.results import Survey, SurveyObject
from edgecount.apps.surveys.totals import SiteMap
from edgecount.apps.surveys.zoning import GroundZones
from edgecount_runtime.outputs.pages import write_page
from edgecount_runtime.system import writing

_UNSEEN = (228, 231, 236)
_DOT_METRES = 0.7


class _Pictures:
    """JPEGs that wait in a file until the page is written: there may be many thousands."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._spans: dict[object, tuple[int, int]] = {}

    def add(self, key: object, rgb: np.ndarray) -> None:
        bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR, dst=rgb)
        jpeg = cv2.imencode(
            ".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, 80, cv2.IMWRITE_JPEG_OPTIMIZE, 1)
        )[1]
        self._spans[key] = self._file.tell(), self._file.write(jpeg.tobytes())

    def address(self, key: object) -> str:
        start, length = self._spans[key]
        self._file.seek(start)
        return "data:image/jpeg;base64," + base64.b64encode(self._file.read(length)).decode()


def write_report(
    path: Path,
    title: str,
    survey: Survey,
    maps: list[SiteMap],
    zones: GroundZones | None,
    advance: Callable[[float], None],
) -> None:
    with writing(path), tempfile.TemporaryFile(dir=path.parent) as file:
        pictures, done = _Pictures(file), 0
        for number, (site, listed, _) in enumerate(maps):
            mosaic = np.full((site.grid.height, site.grid.width, 3), _UNSEEN, np.uint8)
            for index, crop in site.draw(mosaic, [merged for _, merged in listed]):
                pictures.add(listed[index].item.id, crop)
                advance((done := done + 1) / (survey.count + len(survey.doubtful)))
            pictures.add(("map", number), mosaic)
            del mosaic
        write_page(
            path,
            Path(__file__).with_name("report.html"),
            title=title,
            survey=survey,
            maps=(_drawing(site_map, zones) for site_map in maps),
            picture=pictures.address,
            counted=sorted(survey.objects, key=_certainty),
            doubtful=sorted(survey.doubtful, key=_certainty, reverse=True),
        )


def _certainty(item: SurveyObject) -> float:
    return item.score * len(item.photos) / item.views


def _drawing(site_map: SiteMap, zones: GroundZones | None) -> dict[str, Any]:
    """What lies over a site's mosaic, in its pixels."""
    site, grid = site_map.site, site_map.site.grid
    outlines = {}
    for name, shape in (zones.shapes if zones else {}).items():
        rings = [grid.pixels(site.frame.metres(ring)) for part in shape.parts for ring in part]
        if np.abs(rings[0]).max() < 100 * max(grid.width, grid.height):  # not another site's
            outlines[name] = "".join(map(_path, rings))
    bar = 10 ** np.floor(np.log10(grid.width * grid.cell / 3))
    return {
        "grid": grid,
        "footprints": zip(
            site.names, map(_path, grid.pixels(site.footprints)), site.loose, strict=True
        ),
        "holes": "".join(map(_path, site_map.holes)),
        "zones": outlines,
        "objects": (
            (item, *grid.pixels(merged.ground).round(1)) for item, merged in site_map.listed
        ),
        "radius": round(_DOT_METRES / grid.cell, 2),
        "bar": (bar, bar / grid.cell),
    }


def _path(ring: np.ndarray) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring) + "Z"
