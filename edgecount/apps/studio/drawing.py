"""Editing the shapes and ground points of a GeoJSON document, and nothing else in it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from edgecount.apps.studio.history import StaleError
from edgecount.apps.studio.placing import Placement
from edgecount_runtime import EdgecountError
from edgecount_runtime.ground import GroundPointError, PointsPlane
from edgecount_runtime.zones import Line, Zone, Zones

Json = dict[str, Any]

_MOST_BAYS = 500  # in one row
_FEWEST_POINTS = 4


class Drawing:
    """A document that is valid. An edit that raises an error leaves it unfit to be saved.

    Attributes:
        ids: Each feature's, by which a command finds it after it has been renamed.
        draft: The ground points, while they fit no plane. The document keeps the last that did.
    """

    def __init__(self, document: Json, ids: list[str] | None, draft: list[Json] | None) -> None:
        self.document, self.draft = document, draft
        self._features: list[Json] = document["features"]
        self._parse()
        self.ids = list(ids or (f"{_kind(shape)} {shape.name}" for shape in self._shapes))

    def placement(self, image: Path) -> Placement:
        match _member(self.document, "crs"):
            case {"properties": {"name": str(crs)}}:
                return Placement.of(self.zones, crs, image)
        return Placement.of(self.zones, None, image)

    def describe(self, image: Path | None) -> Json:
        """For the page, in the pixels of `image`. Shapes that do not fit it have no rings."""
        placement, fault = None, None
        try:
            placement = self.placement(image) if image else None
        except EdgecountError as error:
            fault = str(error)
        shapes = []
        for own_id, shape, feature in zip(self.ids, self._shapes, self._features, strict=True):
            rings = [_in_image(ring, placement) for ring in _rings(feature)] if placement else []
            shapes.append({"id": own_id, "kind": _kind(shape), "rings": rings, **_about(shape)})
        return {"shapes": shapes, "fault": fault, "ground": self._describe_ground(placement)}

    def add(self, shapes: Mapping[str, tuple[ArrayLike, Json]], kind: str, image: Path) -> None:
        """Zones or lines by their ids, each with its corners in `image` and its properties."""
        placement = self.placement(image)
        if self.zones is None and not placement.on_map:
            _set_member(self.document, "image_size", list(placement.size))
        for own_id, (pixels, properties) in shapes.items():
            if own_id in self.ids:
                raise EdgecountError("that shape has been drawn already")
            corners = placement.to_file(np.array(pixels, float)).tolist()
            geometry = {"type": "LineString", "coordinates": corners}
            if kind != "line":
                geometry = {"type": "Polygon", "coordinates": [[*corners, list(corners[0])]]}
            feature = {"type": "Feature", "properties": properties, "geometry": geometry}
            self._features.append(feature)
            self.ids.append(own_id)
        self._reshaped([], image)

    def set_properties(self, own_id: str, properties: Json) -> None:
        """A property that is None is taken away."""
        feature = self._features[self._index(own_id)]
        for key, value in properties.items():
            _set_property(feature, key, value)
        self._parse()

    def move(self, own_id: str, by: ArrayLike, corner: int | None, image: Path) -> None:
        """The whole shape, or one corner, counted through all its rings."""
        feature, placement = self._features[self._index(own_id)], self.placement(image)
        corners = [point for ring in _rings(feature) for point in ring]
        if corner is not None:
            if corner >= len(corners):
                raise StaleError("that corner was removed elsewhere; this is the newer version")
            corners = [point for point in corners if point[:2] == corners[corner][:2]]
        pixels = np.add(_in_image(corners, placement), np.asarray(by))
        for point, moved in zip(corners, placement.to_file(pixels).tolist(), strict=True):
            point[:2] = moved
        self._reshaped([feature], image)

    def turn(self, own_id: str) -> None:
        for ring in _rings(self._features[self._index(own_id)]):
            ring.reverse()

    def remove(self, ids: Collection[str]) -> None:
        gone = {self._index(own_id) for own_id in ids}
        names = [shape.name for n, shape in enumerate(self._shapes) if n not in gone]
        for index in sorted(gone, reverse=True):
            del self._features[index], self.ids[index]
        # A shape with no name is called after its place in the file, which may just have changed.
        for number, (feature, name) in enumerate(zip(self._features, names, strict=True), 1):
            given = _member(feature.get("properties") or {}, "name"), _member(feature, "id")
            is_named = any(value is not None and str(value).strip() for value in given)
            if not is_named and not name.endswith(f"-{number}"):
                _set_property(feature, "name", name)
        self._parse()

    def clear(self) -> None:
        self._set_ground([], None)
        self.remove(list(self.ids))

    def set_point(
        self, index: int | None, pixel: ArrayLike | None, metres: Json, image: Path
    ) -> None:
        """Change a ground point's pixel, "east" or "north". With no `index`, it is a new one."""
        placement, points = self.placement(image), self._points()
        if placement.on_map:
            raise EdgecountError("this image is a map, which has its metres already")
        if index is None:
            points.append({"pixel": None, "metres": [None, None]})
        point = points[-1 if index is None else self._point_index(index)]
        if pixel is not None:
            _set_member(point, "pixel", placement.to_file(np.array([pixel], float))[0].tolist())
        east, north = _member(point, "metres")
        _set_member(point, "metres", [metres.get("east", east), metres.get("north", north)])
        self._set_ground(points, placement.size)
        self.placement(image)

    def remove_point(self, index: int) -> None:
        points = self._points()
        del points[self._point_index(index)]
        self._set_ground(points, None)

    def _parse(self) -> None:
        is_blank = not (self._features or _member(self.document, "ground"))
        self.zones = None if is_blank else Zones.from_geojson(self.document)
        parsed = self.zones or Zones(None, [])
        zones, lines = iter(parsed.zones), iter(parsed.lines)
        self._shapes: list[Zone | Line] = [
            next(lines) if "linestring" in feature["geometry"]["type"].lower() else next(zones)
            for feature in self._features
        ]

    def _index(self, own_id: str) -> int:
        if own_id not in self.ids:
            raise StaleError("that shape was changed elsewhere; this is the newer version")
        return self.ids.index(own_id)

    def _reshaped(self, moved: Sequence[Json], image: Path) -> None:
        """A `bbox` is meant to hold its features, and must go on doing so."""
        self._parse()
        self.placement(image)
        for owner, features in [(self.document, self._features), *((f, [f]) for f in moved)]:
            if isinstance(box := owner.get("bbox"), list) and len(box) == 4:
                corners = [point[:2] for f in features for ring in _rings(f) for point in ring]
                table = np.array(corners, float)
                owner["bbox"] = [*table.min(axis=0).tolist(), *table.max(axis=0).tolist()]

    def _points(self) -> list[Json]:
        return [dict(point) for point in self.draft or _member(self.document, "ground") or []]

    def _point_index(self, index: int) -> int:
        if index >= len(self._points()):
            raise StaleError("that point was removed elsewhere; this is the newer version")
        return index

    def _set_ground(self, points: list[Json], size: tuple[int, int] | None) -> None:
        self.draft = points if points and self._plane(points)[0] is None else None
        if self.draft is None:
            if size and not (self.zones and self.zones.size):
                _set_member(self.document, "image_size", list(size))
            _set_member(self.document, "ground", points or None)
            self._parse()

    def _plane(self, points: list[Json]) -> tuple[PointsPlane | None, GroundPointError | None]:
        pixels, metres = ([_member(point, key) for point in points] for key in ("pixel", "metres"))
        if (missing := _FEWEST_POINTS - len(points)) > 0:
            return None, GroundPointError(f"mark {missing} more, and give each its metres")
        for index, place in enumerate(metres):
            if None in place:
                return None, GroundPointError(f"give point {index + 1} its metres", index)
        try:
            return PointsPlane(pixels, metres, self.zones.size if self.zones else None), None
        except GroundPointError as error:
            return None, error

    def _describe_ground(self, placement: Placement | None) -> Json:
        if not (points := self._points()) or placement is None:
            return {"points": []}
        pixels = _in_image([_member(point, "pixel") for point in points], placement)
        shown = [
            {"pixel": pixel, "metres": _member(point, "metres")}
            for pixel, point in zip(pixels, points, strict=True)
        ]
        plane, fault = self._plane(points)
        if plane is None:
            kept = bool(self.zones and self.zones.ground)
            return {
                "points": shown,
                "fault": str(fault),
                "worst": fault and fault.point,
                "kept": kept,
            }
        step, lines = plane.grid()
        grid = [_in_image(line, placement) for line in lines if np.isfinite(line).all()]
        return {"points": shown, "step": step, "grid": grid, "miss": float(plane.errors.max())}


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


def _kind(shape: Zone | Line) -> str:
    return "line" if isinstance(shape, Line) else "zone"


def _about(shape: Zone | Line) -> Json:
    keys = ("forward", "backward") if isinstance(shape, Line) else ("capacity",)
    return {key: getattr(shape, key) for key in ("name", "classes", *keys)}


def _rings(feature: Json) -> Iterator[list[list[float]]]:
    """The document's own lists of corners, however deep its kind of geometry nests them."""

    def within(coordinates: list[Any]) -> Iterator[list[list[float]]]:
        if isinstance(coordinates[0][0], list):
            for part in coordinates:
                yield from within(part)
        else:
            yield coordinates

    return within(feature["geometry"]["coordinates"])


def _in_image(points: Any, placement: Placement) -> list[list[float]]:
    return list(placement.to_image(np.array([point[:2] for point in points], float)).tolist())


def _spelling(mapping: Json, key: str) -> str:
    """GIS programs write `Name` and `CAPACITY` too. Of two spellings, the last is read."""
    return next((own for own in reversed(mapping) if own.strip().lower() == key), key)


def _member(mapping: Json, key: str) -> Any:
    return mapping.get(_spelling(mapping, key))


def _set_member(mapping: Json, key: str, value: Any) -> None:
    if value is not None:
        mapping[_spelling(mapping, key)] = value
    while value is None and _spelling(mapping, key) in mapping:
        del mapping[_spelling(mapping, key)]


def _set_property(feature: Json, key: str, value: Any) -> None:
    properties = feature["properties"] = feature.get("properties") or {}
    if isinstance(value, list) and isinstance(_member(properties, key), str):
        value = ", ".join(value)  # a column of text in a GIS must stay one
    _set_member(properties, key, value)
