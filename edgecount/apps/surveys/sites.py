"""The ground that one set of photos, or one orthomosaic, shows: its map and its close-ups."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from edgecount.apps.surveys.merging import Merged
from edgecount.apps.surveys.placing import Placed
from edgecount.apps.surveys.workspace import reduced
from edgecount_runtime.ground import LocalFrame

CROP = 96  # pixels on a side
CROP_METRES = 8.0
_MAP_PIXELS, _FINEST = 3_000_000, 0.05
_LARGEST_PICTURE = 2_500_000  # pixels of one photo, held to cut crops from
_SMALLEST_HOLE = 4.0  # square metres


class Grid(NamedTuple):
    """The pixels of a site's map, north up."""

    west: float
    north: float
    cell: float  # metres
    width: int
    height: int

    @classmethod
    def around(cls, ground: np.ndarray) -> "Grid":
        (west, south), (east, north) = ground.min(axis=0).tolist(), ground.max(axis=0).tolist()
        cell = max(math.sqrt((east - west) * (north - south) / _MAP_PIXELS), _FINEST)
        cell = max(cell, (east - west) / 16_000, (north - south) / 16_000)
        return cls(
            west, north, cell, int((east - west) / cell) + 1, int((north - south) / cell) + 1
        )

    def pixels(self, ground: np.ndarray) -> np.ndarray:
        return (ground - (self.west, self.north)) / (self.cell, -self.cell)

    def ground(self, pixels: np.ndarray) -> np.ndarray:
        return pixels * (self.cell, -self.cell) + (self.west, self.north)


class Site(ABC):
    frame: LocalFrame
    names: list[str]  # of its photos
    footprints: np.ndarray  # for each, the corners of its outline on the ground
    loose: list[bool]  # for each, whether it is placed by its tags alone
    objects: list[Merged]

    @cached_property
    def grid(self) -> Grid:
        return Grid.around(self.footprints.reshape(-1, 2))

    @abstractmethod
    def views(self) -> np.ndarray:
        """How many photos show each pixel of the map."""

    @abstractmethod
    def draw(self, mosaic: np.ndarray, objects: list[Merged]) -> Iterator[tuple[int, np.ndarray]]:
        """Paint the map in RGB, and yield the index and the crop of each of these objects."""

    def holes(self, views: np.ndarray) -> list[np.ndarray]:
        """The outlines, in pixels of the map, of unseen ground with seen ground all around."""
        seen = (views > 0).astype(np.uint8)
        outlines, nesting = cv2.findContours(seen, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        return [
            cv2.approxPolyDP(outline, 1, True)[:, 0]
            for index, outline in enumerate(outlines)
            if nesting[0, index, 3] >= 0
            and cv2.contourArea(outline) * self.grid.cell**2 >= _SMALLEST_HOLE
        ]


@dataclass(eq=False)
class PhotoSite(Site):
    placed: Placed
    objects: list[Merged]

    def __post_init__(self) -> None:
        self.frame, self.footprints = self.placed.frame, self.placed.cameras.footprints()
        self.names = [photo.name for photo in self.placed.photos]
        self.loose = self.placed.loose.tolist()

    def views(self) -> np.ndarray:
        views = np.zeros((self.grid.height, self.grid.width), np.uint8)
        for photo in range(len(self.names)):
            window, inside = self._window(photo)
            views[window] = cv2.add(views[window], inside)
        return views

    def draw(self, mosaic: np.ndarray, objects: list[Merged]) -> Iterator[tuple[int, np.ndarray]]:
        best_in = defaultdict(list)
        for index, merged in enumerate(objects):
            best_in[merged.sightings[0].photo].append(index)
        nearest = np.full(mosaic.shape[:2], np.inf, np.float16)
        gsds, centres = self.placed.cameras.gsds, self.placed.cameras.centres()
        for photo, source in enumerate(self.placed.photos):
            wanted = min(self.grid.cell, CROP_METRES / CROP) if best_in[photo] else self.grid.cell
            most = (_LARGEST_PICTURE / source.size[0] / source.size[1]) ** 0.5
            picture = reduced(source, float(np.clip(gsds[photo] / wanted, 1 / 32, most)))
            zoom = picture.shape[1] / source.size[0]
            for index in best_in[photo]:
                middle = np.multiply(objects[index].sightings[0].xy, zoom)
                yield index, cut(picture, middle, crop_metres(objects[index]) / gsds[photo] * zoom)
            self._paint(mosaic, nearest, photo, picture, centres[photo])

    def _paint(
        self,
        mosaic: np.ndarray,
        nearest: np.ndarray,
        photo: int,
        picture: np.ndarray,
        centre: np.ndarray,
    ) -> None:
        """Each pixel of the map comes from the photo whose middle is nearest."""
        cameras, (window, inside) = self.placed.cameras, self._window(photo)
        rows, columns = (np.arange(part.start, part.stop, dtype=np.float32) for part in window)
        x, y = self.grid.pixels(centre).astype(np.float32)
        distances = np.hypot(columns - x, rows[:, None] - y)
        mine = (inside > 0) & (distances < nearest[window])
        nearest[window][mine] = distances[mine]
        size = cameras.sizes[photo] * cameras.gsds[photo] / self.grid.cell
        if size[0] < picture.shape[1]:
            picture = cv2.resize(picture, size.clip(1).astype(int), interpolation=cv2.INTER_AREA)
        # The lens bends the outline a little, so rays are traced on a coarse lattice.
        steps = (np.arange(32) + 0.5) / 32
        lattice = np.meshgrid(columns[0] + steps * len(columns), rows[0] + steps * len(rows))
        pixels = cameras.plane(photo).to_pixels(self.grid.ground(np.stack(lattice, axis=-1)))
        pixels = pixels * picture.shape[1::-1] / cameras.sizes[photo] - 0.5
        places = cv2.resize(pixels.astype(np.float32), (len(columns), len(rows)))
        warped = cv2.remap(picture, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        np.copyto(mosaic[window], warped, where=mine[..., None])

    def _window(self, photo: int) -> tuple[tuple[slice, slice], np.ndarray]:
        """The part of the map around a photo, and in it, 1 where the photo is."""
        outline = self.grid.pixels(self.footprints[photo]).astype(np.int32)
        (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0) + 1
        inside = np.zeros((bottom - top, right - left), np.uint8)
        cv2.fillPoly(inside, [outline - (left, top)], (1,))
        return (slice(top, bottom), slice(left, right)), inside


def crop_metres(merged: Merged) -> float:
    return float(np.fmax(CROP_METRES, 1.3 * merged.length))


def cut(picture: np.ndarray, middle: np.ndarray, side: float, size: int = CROP) -> np.ndarray:
    """A square around a point, at `size` pixels, and grey beyond the picture."""
    whole = max(round(side), 1)
    left, top = np.round(middle - whole / 2)
    shift = np.array([[1, 0, -left], [0, 1, -top]])
    square = cv2.warpAffine(picture, shift, (whole, whole), borderValue=(128,) * 3)
    method = cv2.INTER_AREA if whole > size else cv2.INTER_CUBIC
    return cv2.resize(square, (size, size), interpolation=method)
