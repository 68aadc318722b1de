"""Zones, bays, lines and pictures need nothing of a model but the `Detector` protocol."""

import cv2
import numpy as np
import pytest

from edgecount_runtime import Counter, CountOptions, Objects, load, watch
from edgecount_runtime.bundle import class_table
from edgecount_runtime.detection import Geometry, Grid, TileResult
from edgecount_runtime.images import read_image
from scenery import box
from squares import assert_same_objects, draw_squares, passing, picture


class Blobs:
    """Gives boxes and no map, as a YOLO would: red ones are cars, and the others are people."""

    name, classes, names_classes = "blobs", class_table(["car", "person", "cyclist"]), True
    threshold, counts_objects, has_sizes, usual_size = 0.3, True, True, 20.0
    least_size, stride, reach = 10.0, 16, 0

    def detect(self, source, collectors, budget, rescale):
        (tile,) = Grid(1, 0).tiles(source.width, source.height, source.width, source.height)
        pixels = source.tile_pixels(tile)
        _, _, boxes, _ = cv2.connectedComponentsWithStats(np.uint8(pixels.max(axis=2) > 20))
        xy, size = boxes[1:, :2] + boxes[1:, 2:4] / 2, boxes[1:, 2:4]
        colours = pixels[tuple(xy[:, ::-1].astype(int).T)]
        found = Objects.of(xy, size, colours.argmax(axis=1), colours.max(axis=1) / 255)

        def locate(threshold):
            return found[found.score > threshold]

        core = TileResult.of_objects(Geometry(source, self), tile, locate(self.threshold), locate)
        for collector in collectors:
            collector.grant(budget.room)
            collector.add_pixels(tile, pixels)
            core = collector.add(core) or core
        return 1


@pytest.fixture
def within(squares):
    """Makes a counter of `Blobs`, for zones that are given as GeoJSON features."""
    loaded = load(squares, "onnxruntime")
    loaded.model.detector = Blobs
    return lambda *zones: Counter(loaded.model, loaded.budget, CountOptions().within(list(zones)))


def zone(name, corners, **more):
    geometry = {"type": "Polygon", "coordinates": [corners]}
    return {"properties": {"name": name, **more}, "geometry": geometry}


def test_zones_and_pictures(within, tmp_path):
    image, truth = draw_squares()
    result = within(zone("west", box(0, 0, 160, 320))).count(image, heatmap=tmp_path / "a.png")
    assert_same_objects(result.objects, truth[truth.xy[:, 0] < 160])
    assert result.count == result.zones["west"]["count"] == result.density.sum() == 8
    columns, rows = (result.points // 16).astype(int).T
    assert (result.density[rows, columns] == 1).all()
    assert (read_image(tmp_path / "a.png") != image).any()


def test_only_a_class_that_parks_takes_a_bay(within):
    bays = [zone(f"{x}", box(x - 20, 70, x + 20, 120), capacity=1) for x in (40, 140)]
    result = within(*bays).count(picture((40, 96, 0), (140, 96, 1)))
    assert [bay["occupied"] for bay in result.zones.values()] == [True, False]


def test_lines(within):
    counter = within({"geometry": {"type": "LineString", "coordinates": [[20, 96], [180, 96]]}})
    records = watch(counter, passing(), source_fps=10)
    assert [r["direction"] for r in records if r["type"] == "crossing"] == ["forward"]
