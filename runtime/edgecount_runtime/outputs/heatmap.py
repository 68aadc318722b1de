"""A picture of where the count came from, gathered in the same pass and of bounded size."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from edgecount_runtime.detection.detector import Collector, Geometry, TileResult
from edgecount_runtime.detection.result import Result
from edgecount_runtime.geometry.tiling import Span, Tile
from edgecount_runtime.outputs.drawing import (
    draw_figures,
    draw_licence,
    draw_lines,
    draw_objects,
    draw_zones,
    trace_zones,
)
from edgecount_runtime.system.files import write_file
from edgecount_runtime.zones import Line

_LONGEST_SIDE = 2048
MOST_PIXELS = 2_400_000
_DRAWING_ROWS = 64
_PNG_HEADER = 33  # bytes


class HeatMap(Collector):
    needs_pixels = True

    @classmethod
    def of_frame(cls, bgr: np.ndarray, result: Result) -> "HeatMap":
        """For a picture that is in memory whole, and has been counted."""
        heatmap, objects = cls(), result.objects
        heatmap._allocate(result.width, result.height, min(result.cell_size))
        heatmap._has_sizes = objects is not None and bool(np.isfinite(objects.size).any())
        shrunk = cv2.resize(bgr, heatmap._shape[::-1], interpolation=cv2.INTER_AREA)
        cv2.cvtColor(shrunk, cv2.COLOR_BGR2RGB, heatmap._picture)
        if result.density is not None:
            heatmap._add_cells(result.density, 0, 0)
        return heatmap

    def start(self, geometry: Geometry) -> None:
        self._has_sizes = geometry.detector.has_sizes
        self._allocate(geometry.source.width, geometry.source.height, geometry.detector.stride)

    def _allocate(self, width: int, height: int, stride: float) -> None:
        self._zoom = min(
            1, _LONGEST_SIDE / max(width, height), (MOST_PIXELS / width / height) ** 0.5
        )
        self._shape = (max(round(height * self._zoom), 1), max(round(width * self._zoom), 1))
        self._stride = stride
        # Cells are merged until one covers at least four pixels of the picture.
        self._merged = int(np.ceil(4 / (stride * self._zoom)))
        self._picture = np.zeros((*self._shape, 3), np.uint8)
        bins = (int(-(-side // (stride * self._merged))) for side in (height, width))
        self._heat = np.zeros(tuple(bins), np.float32)
        # The picture, the heat at the picture's size, and the encoder's share.
        self.memory = self._picture.nbytes * 5 // 3 + 3 * self._heat.nbytes

    def add_pixels(self, tile: Tile, pixels: np.ndarray) -> None:
        target = self._picture[self._shrunk(tile.y), self._shrunk(tile.x)]
        if target.size:
            core = pixels[tile.y.core(), tile.x.core()]
            target[:] = cv2.resize(core, target.shape[1::-1], interpolation=cv2.INTER_AREA)

    def add(self, core: TileResult) -> None:
        self._add_cells(core.cells, core.row, core.column)

    def _add_cells(self, cells: np.ndarray, row: int, column: int) -> None:
        rows, columns = np.nonzero(cells)
        bins = ((rows + row) // self._merged, (columns + column) // self._merged)
        np.add.at(self._heat, bins, cells[rows, columns])

    def save(self, path: Path, result: Result, licence: str, lines: Sequence[Line] = ()) -> None:
        levels = self._levels()
        strength = 0.4 if self._has_sizes else 0.7  # fainter under boxes, so that they stand out
        for top in range(0, len(levels), _DRAWING_ROWS):
            strip, level = (part[top : top + _DRAWING_ROWS] for part in (self._picture, levels))
            opacity = strength * np.minimum(level[..., None] / np.float32(90), 1)
            colours = cv2.applyColorMap(level, cv2.COLORMAP_TURBO)
            strip[:] = strip[..., ::-1] * (1 - opacity) + colours * opacity  # BGR from here on
        zoom = (self._shape[1] / result.width, self._shape[0] / result.height)
        if self._has_sizes and result.objects is not None:
            draw_objects(self._picture, result.objects, zoom)
        if result.zone_raster:
            outlines = trace_zones(result.zone_raster, *self._shape[::-1])
            draw_zones(self._picture, outlines, result.zones)
        draw_licence(self._picture, licence)
        draw_lines(self._picture, lines, zoom)
        draw_figures(self._picture, result)
        encode = _png if path.suffix.lower() == ".png" else _jpeg
        write_file(path, encode(self._picture, f"licence: {licence}".encode()[:60_000]))

    def _levels(self) -> np.ndarray:
        heat = cv2.GaussianBlur(self._heat, (0, 0), 0.8)
        # The floor keeps the faint haze of an empty scene from filling the colour scale.
        hottest = max(float(np.quantile(heat, 0.9995)), 0.08)
        levels = (heat * (255 / hottest)).clip(0, 255).astype(np.uint8)
        side = self._stride * self._merged * self._zoom
        to_picture = np.array([[side, 0, side / 2 - 0.5], [0, side, side / 2 - 0.5]])
        return cv2.warpAffine(
            levels, to_picture, self._shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )

    def _shrunk(self, span: Span) -> slice:
        return slice(round(span.core_start * self._zoom), round(span.core_stop * self._zoom))


def _jpeg(picture: np.ndarray, comment: bytes) -> bytes:
    """OpenCV writes no comment, so one goes in behind the first segment."""
    file = cv2.imencode(".jpg", picture)[1].tobytes()
    at = 4 + int.from_bytes(file[4:6], "big")
    return file[:at] + struct.pack(">HH", 0xFFFE, 2 + len(comment)) + comment + file[at:]


def _png(picture: np.ndarray, comment: bytes) -> bytes:
    file, chunk = cv2.imencode(".png", picture)[1].tobytes(), b"tEXtComment\0" + comment
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return file[:_PNG_HEADER] + framed + file[_PNG_HEADER:]
