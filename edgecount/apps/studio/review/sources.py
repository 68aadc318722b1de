"""Telling a survey, a report and records from the images that the studio labels."""

import json
import os
from pathlib import Path

from edgecount.apps.studio.review.subject import Subject
from edgecount_runtime import EdgecountError
from edgecount_runtime.errors import require
from edgecount_runtime.images import IMAGE_SUFFIXES
from edgecount_runtime.store import is_store
from edgecount_runtime.system import write_file

_RECORDS = {".jsonl", ".ndjson", ".json", ".log", ".txt"}
_OF_A_SURVEY, _OF_A_REPORT = {"findings.sqlite", "objects.geojson"}, {".report.json", "flow.csv"}
_PARTS = {"report.html", "count.xlsx", "corrections.json", *_OF_A_SURVEY, *_OF_A_REPORT}


def subject_of(source: Path, for_images: bool) -> Subject | None:
    """None if it is nothing to review. `for_images` says that options for those were given."""
    folder = source.parent if source.name in _PARTS and source.is_file() else source
    is_survey, is_report = _holds(folder, _OF_A_SURVEY), _holds(folder, _OF_A_REPORT)
    if not (is_survey or is_report or _is_records(source)):
        return None
    # A survey or a report may have been written among the images that it was made of.
    is_reviewable = _holds(folder, {"findings.sqlite", ".report.json"})
    if source.is_dir() and (for_images or not is_reviewable) and _holds_images(source):
        return None
    if for_images:
        raise EdgecountError(
            f"{source} opens for corrections, which take no `zones`, `model`, `init` or "
            "`backbone`; leave those out"
        )
    if is_survey:
        _require_surveys()
        from edgecount.apps.studio.review.surveys import SurveySubject

        return SurveySubject(folder)
    from edgecount.apps.studio.review.crossings import CrossingsSubject

    return CrossingsSubject(folder)


def mosaic_for(zones: Path, source: Path) -> Path | None:
    """What a survey's zones are drawn on. A new file is begun in longitude and latitude."""
    if not _holds(source, {"findings.sqlite"}):
        return None
    _require_surveys()
    require("rasterio", "geo")
    from edgecount.apps.surveys.geotiffs import mosaics_in

    mosaics = mosaics_in(source)
    if len(mosaics) != 1:
        raise EdgecountError(
            f"{source} holds {len(mosaics)} mosaics, and zones are drawn on one; "
            "survey each site by itself, or draw them in a GIS"
        )
    if not zones.exists():
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
        write_file(zones, json.dumps({"type": "FeatureCollection", "crs": crs, "features": []}))
    return mosaics[0]


def _require_surveys() -> None:
    for module in ("scipy", "tifffile"):
        require(module, "survey")


def _holds(folder: Path, names: set[str]) -> bool:
    return any(os.path.isfile(folder / name) for name in names)  # noqa: PTH113, which can raise


def _holds_images(folder: Path) -> bool:
    images = (path for path in folder.rglob("*") if path.suffix.lower() in IMAGE_SUFFIXES)
    return any(not path.relative_to(folder).parts[0].startswith((".", "mosaic")) for path in images)


def _is_records(path: Path) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in _RECORDS or file.read(2) == b'{"' or is_store(path)
