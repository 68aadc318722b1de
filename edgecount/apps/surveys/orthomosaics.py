"""A GeoTIFF as a survey of one picture, which is placed already."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from edgecount.apps.surveys.merging import Merged, Sighting
from edgecount.apps.surveys.sites import CROP, Site, crop_metres, cut
from edgecount_runtime import ImageError, Objects
from edgecount_runtime.images import open_image

_ROWS = 32  # of the map, read at once


class Orthomosaic(Site):
    def __init__(self, name: str, path: Path) -> None:
        with open_image(path) as opened:
            ground, gsd = opened.raster and opened.raster.ground, opened.measured.gsd
            self._size = np.array([opened.width, opened.height], float)
        if not (ground and gsd and ground.frame):
            raise ImageError(f"{path} has no place on the Earth; export it with its projection")
        self._path, self._ground, self._gsd = path, ground, gsd
        self.frame = ground.frame
        self._corners = self._size * [(0, 0), (1, 0), (1, 1), (0, 1)]
        self.footprints = ground.to_ground(self._corners)[None]
        self.names, self.loose, self.objects = [name], [False], []

    def add(self, found: Objects) -> None:
        places = self._ground.to_ground(found.xy)
        lengths = found.size.max(axis=1) * self._gsd
        columns = (lengths, found.class_id, found.score, found.xy)
        rows = zip(places, *(column.tolist() for column in columns), strict=True)
        self.objects += [
            Merged(place, length, class_id, score, [Sighting(0, tuple(xy))], 1, "")
            for place, length, class_id, score, xy in rows
        ]

    def views(self) -> np.ndarray:
        return (self._overview[..., 3] > 127).astype(np.uint8)

    def draw(self, mosaic: np.ndarray, objects: list[Merged]) -> Iterator[tuple[int, np.ndarray]]:
        np.copyto(mosaic, self._overview[..., :3], where=self._overview[..., 3:] > 127)
        del self._overview
        with open_image(self._path) as opened:
            source = opened.source(min(self._gsd / (8 / CROP), 1.0))
            zoom = np.divide((source.width, source.height), self._size)
            # From the top down, so that a file in strips is decoded once.
            for index in np.argsort([merged.sightings[0].xy[1] for merged in objects]).tolist():
                middle = objects[index].sightings[0].xy * zoom
                side = crop_metres(objects[index]) / self._gsd * zoom[0]
                low = np.maximum(middle - side / 2 - 1, 0).astype(int)
                high = np.minimum(middle + side / 2 + 2, (source.width, source.height)).astype(int)
                window = source.window(*low.tolist(), *(high - low).tolist())
                yield index, cut(np.ascontiguousarray(window[..., :3]), middle - low, side)

    @cached_property
    def _overview(self) -> np.ndarray:
        """On the map's grid, in RGBA."""
        with open_image(self._path) as opened:
            source = opened.source(min(self._gsd / self.grid.cell, 1.0))
            small = np.full((source.height, source.width, 4), 255, np.uint8)
            for top in range(0, source.height, _ROWS):
                rows = source.window(0, top, source.width, min(_ROWS, source.height - top))
                small[top : top + _ROWS, :, : rows.shape[2]] = rows
        corners = (
            self._corners * small.shape[1::-1] / self._size,
            self.grid.pixels(self.footprints[0]),
        )
        warp = cv2.getPerspectiveTransform(*((part - 0.5).astype(np.float32) for part in corners))
        return cv2.warpPerspective(small, warp, (self.grid.width, self.grid.height))
