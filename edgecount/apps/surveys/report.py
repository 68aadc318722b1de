"""Writing `report.html`, which needs no other file and no network."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from edgecount.apps.surveys.findings import SiteMap
from edgecount.apps.surveys.results import SurveyObject
from edgecount.apps.surveys.revision import Revision
from edgecount.apps.surveys.zoning import GroundZones
from edgecount_runtime.outputs.pages import write_page

_DOT_METRES = 0.7


def write_report(path: Path, revision: Revision) -> None:
    """Each picture is read as the page reaches it: there may be many thousands."""
    survey, overview = revision.survey, revision.findings.overview
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        title=overview.title,
        survey=survey,
        maps=(_drawing(revision, number) for number in range(len(overview.maps))),
        picture=lambda id: _address(revision.crop(id)),
        counted=sorted(survey.objects, key=lambda item: item.certainty),
        doubtful=sorted(survey.doubtful, key=lambda item: item.certainty, reverse=True),
    )


def zone_outlines(site: SiteMap, zones: GroundZones | None) -> dict[str, list[np.ndarray]]:
    """Each zone's rings in the pixels of a map, but for those of another site."""
    outlines, far = {}, 100 * max(site.grid.width, site.grid.height)
    for name, shape in (zones.shapes if zones else {}).items():
        rings = [site.pixels(ring) for part in shape.parts for ring in part]
        if np.abs(rings[0]).max() < far:
            outlines[name] = rings
    return outlines


def _address(jpeg: bytes) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()


def _drawing(revision: Revision, number: int) -> dict[str, Any]:
    """A site's mosaic and what lies over it, in its pixels."""
    site = revision.findings.overview.maps[number]
    items = [item for item, own, *_ in revision.objects if own == number]
    zones = zone_outlines(site, revision.zones)
    bar = 10 ** np.floor(np.log10(site.grid.width * site.grid.cell / 3))
    return {
        "grid": site.grid,
        "picture": _address(revision.findings.picture(f"map {number}")),
        "footprints": [(name, _path(ring), loose) for name, ring, loose in site.footprints],
        "holes": "".join(map(_path, site.holes)),
        "zones": {name: "".join(map(_path, rings)) for name, rings in zones.items()},
        "objects": (
            (item, _layer(item), *site.pixels((item.longitude, item.latitude)).round(1))
            for item in filter(revision.is_listed, items)
        ),
        "radius": round(_DOT_METRES / site.grid.cell, 2),
        "bar": (bar, bar / site.grid.cell),
    }


def _layer(item: SurveyObject) -> str:
    return "rejected" if item.review == "rejected" else "doubtful" if item.doubt else "counted"


def _path(ring: Iterable[Iterable[float]]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring) + "Z"
