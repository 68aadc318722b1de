"""A zones file on the disk. GeoJSON is edited in place, and any other kind through a copy."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edgecount.apps.studio.drawing import Drawing, Json
from edgecount.apps.studio.json_text import rewritten
from edgecount.data import StudioNotes
from edgecount_runtime import EdgecountError
from edgecount_runtime.system import write_file
from edgecount_runtime.zones import Polygons, Zone, Zones, read_zones

_Stored = tuple[bytes | None, list[Json] | None]  # the file, and unfinished ground points

_ORIGIN = "converted_from"
_TRACED_SIDE = 3000  # pixels; a mask is held no larger


class ZonesFile:
    """`original` is the file that was opened, which need not exist yet."""

    def __init__(self, original: Path, root: Path) -> None:
        self.original, self._root = original, root
        self.key = Path(os.path.relpath(original, root)).as_posix()
        self._ids: dict[str, list[str]] = {}  # of the shapes, for each version that we wrote
        if last := StudioNotes.read(root).shapes.get(self.key):
            self._ids[last[0]] = last[1]
        self._converted: tuple[bytes, Json] | None = None

    @property
    def target(self) -> Path:
        """Where changes are saved. Each version of another tool's file has a copy of its own."""
        content = _content(self.original)
        if content is None or _geojson(content) is not None:
            return self.original
        for number in count(1):
            ending = f".edited{f'-{number}' * (number > 1)}.geojson"
            path = self.original.with_name(self.original.stem + ending)
            copy = _content(path)
            if copy is None or (_geojson(copy) or {}).get(_ORIGIN) == _origin(content):
                break
        return path

    @property
    def path(self) -> Path:
        """The file to give to `count` and `watch`."""
        return target if (target := self.target).is_file() else self.original

    def read(self) -> Drawing:
        content, draft = _content(self.path), self._draft()
        if content is None:
            return Drawing({"type": "FeatureCollection", "features": []}, None, draft)
        if (document := _geojson(content)) is None:
            document = self._convert(content)
        try:
            return Drawing(document, self._ids.get(_digest(content)), draft)
        except EdgecountError as error:
            fault = str(error).removeprefix("the GeoJSON: ")
            raise EdgecountError(f"{self.path}: {fault}") from None

    def write(self, drawing: Drawing) -> None:
        target, document = self.target, drawing.document
        earlier = _content(target)
        if earlier is not None:
            content = rewritten(earlier, document)
        elif target != self.original and document == self.read().document:
            content = None
        else:
            content = _laid_out(document)
        is_bare = document.keys() <= {"type", "features", "image_size"} and not document["features"]
        if is_bare and (earlier is None or target == self._root / "zones.geojson"):
            content = None
        if content is not None:
            self._ids[_digest(content)] = drawing.ids
        self.restore((content, drawing.draft))

    def snapshot(self) -> _Stored:
        return _content(self.target), self._draft()

    def restore(self, snapshot: _Stored) -> None:
        (content, draft), target = snapshot, self.target
        if content is None:
            target.unlink(missing_ok=True)
        elif content != _content(target):
            write_file(target, content)
            self._keep_ids(_digest(content))
        if draft != self._draft():
            notes = StudioNotes.read(self._root)
            notes.ground.pop(self.key, None)
            notes.ground |= {self.key: draft} if draft else {}
            notes.write(self._root)

    def _keep_ids(self, digest: str) -> None:
        if digest in self._ids:
            notes = StudioNotes.read(self._root)
            notes.shapes[self.key] = digest, self._ids[digest]
            with suppress(OSError):  # zones may be drawn on a data set that is read-only
                notes.write(self._root)

    def _draft(self) -> list[Json] | None:
        return StudioNotes.read(self._root).ground.get(self.key)

    def _convert(self, content: bytes) -> Json:
        if self._converted is None or self._converted[0] != content:
            zones = read_zones(self.original)
            outlined = replace(zones, zones=[_outlined(zone, zones) for zone in zones.zones])
            self._converted = content, outlined.to_geojson() | {_ORIGIN: _origin(content)}
        return json.loads(json.dumps(self._converted[1]))


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _origin(content: bytes) -> str:
    return f"sha256:{_digest(content)}"


def _geojson(content: bytes) -> Json | None:
    """The document, if it is a collection of features as GeoJSON spells them."""
    document: Any = None
    with suppress(ValueError, RecursionError):
        document = json.loads(content)
    match document:
        case {"features": list(features)} if all(map(_is_feature, features)):
            return dict(document)
        case {"ground": _} if document.keys() <= {"type", "ground", "image_size"}:
            return {**document, "features": []}
    return None


def _is_feature(item: Any) -> bool:
    match item:
        case {"geometry": {"type": str(), "coordinates": list()}}:
            return not {"attributes", "Properties", "PROPERTIES"} & item.keys()
    return False


def _laid_out(document: Json) -> bytes:
    """A line for each member and each feature, as a GIS writes them."""

    def member(key: str, value: Any) -> str:
        if key not in ("features", "ground") or not value:
            return json.dumps({key: value}, ensure_ascii=False)[1:-1]
        rows = ",\n".join(json.dumps(item, ensure_ascii=False) for item in value)
        return f'"{key}": [\n{rows}\n]'

    members = sorted(document.items(), key=lambda item: item[0] == "features")
    return ("{\n" + ",\n".join(member(*item) for item in members) + "\n}\n").encode()


def _outlined(zone: Zone, zones: Zones) -> Zone:
    """A zone that is painted in a mask, with an outline that holds the same pixels."""
    if isinstance(zone.shape, Polygons) or zones.size is None:
        return zone
    step = max(1, max(zones.size) / _TRACED_SIDE)
    painted = zone.shape.holds(*(np.arange(step / 2, side, step) for side in zones.size))
    # Contours run through the outermost pixels' centres, which lie nearer the edge when doubled.
    doubled = painted.repeat(2, axis=0).repeat(2, axis=1).astype(np.uint8)
    contours, links = cv2.findContours(doubled, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parts: dict[int, list[np.ndarray]] = {}
    for number, contour in enumerate(contours):
        corners, parent = cv2.approxPolyDP(contour, 1.5, True)[:, 0], links[0, number, 3]
        ring = (np.round((corners + 0.5) / 2) * step).round(2)
        if cv2.contourArea(ring.astype(np.float32)) < 1:
            continue
        if parent < 0:
            parts[number] = [ring]
        elif parent in parts:
            parts[parent].append(ring)
    return replace(zone, shape=Polygons(list(parts.values())))
