"""The zones file as the studio edits it, and rows of bays."""

import json
import threading
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from edgecount.apps.studio.workspace import StaleError, revision_of
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import write_file
from edgecount_runtime.zones import Zones, read_zones

_MOST_BAYS = 500  # in one row


class ZonesFile:
    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()

    def zones(self) -> Zones | None:
        return read_zones(self.path) if self.path.is_file() else None

    def read(self) -> tuple[dict[str, Any], str]:
        """GeoJSON in pixels, and the revision that `save` must be given."""
        with self._lock:
            if (zones := self.zones()) is None:
                return {"type": "FeatureCollection", "features": []}, ""
            if zones.crs:
                raise EdgecountError(f"{self.path} is in map coordinates; edit it in a GIS")
            return self._with_other_properties(zones.to_geojson()), self._revision()

    def save(self, document: dict[str, Any], revision: str) -> str:
        """Write the file, or remove it if nothing is drawn. Returns its new revision."""
        with self._lock:
            if revision != self._revision():
                raise StaleError("the zones were changed elsewhere; this is the newer version")
            if document.get("features"):
                Zones.from_geojson(document)
                write_file(self.path, json.dumps(document, indent=1, ensure_ascii=False) + "\n")
            else:
                self.path.unlink(missing_ok=True)
            return self._revision()

    def _revision(self) -> str:
        return revision_of(self.path.read_bytes()) if self.path.is_file() else ""

    def _with_other_properties(self, document: dict[str, Any]) -> dict[str, Any]:
        """What the file says of a zone, beyond what counting reads, must outlive an edit."""
        stored = json.loads(self.path.read_bytes())
        features = stored.get("features", []) if isinstance(stored, dict) else []
        others = {str(p.get("name")): p for item in features if (p := item.get("properties"))}
        for feature in document["features"]:
            own = feature["properties"]
            feature["properties"] = others.get(own["name"], {}) | own
        return document


def row_of_bays(corners: ArrayLike, count: int) -> np.ndarray:
    """Divide a row into bays that are equal on the ground, and so narrower further away.

    Args:
        corners: The row's four corners in order around it. The first two lie along its length.
        count: The number of bays.

    Returns:
        `count` × 4 × 2 corners.
    """
    outline = np.array(corners, np.float32)
    if outline.shape != (4, 2) or not cv2.isContourConvex(outline):
        raise EdgecountError(
            "those corners do not outline a row; click all four, in order around it"
        )
    if not 1 <= count <= _MOST_BAYS:
        raise EdgecountError(f"a row has 1 to {_MOST_BAYS} bays, not {count}")
    bay = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    to_image = cv2.getPerspectiveTransform(bay * np.array([count, 1], np.float32), outline)
    bays = np.array([bay + np.array([number, 0]) for number in range(count)])
    return cv2.perspectiveTransform(bays, to_image).round(1)
