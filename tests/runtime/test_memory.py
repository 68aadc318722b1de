import re
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from edgecount_runtime import BudgetError, Collector, ImageError, Objects, load
from edgecount_runtime.detection import collectors
from edgecount_runtime.detection.budget import Budget
from edgecount_runtime.detection.collectors import _BYTES_PER_OBJECT, ObjectList
from edgecount_runtime.detection.tiled import _BYTES_PER_TILE
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.system.memory import parse_size
from squares import build_bundle, draw_squares
from support import car_park, save_image


@pytest.mark.parametrize(
    ("text", "size"),
    [("512M", 512 << 20), ("1.5g", 3 << 29), ("256 MiB", 256 << 20), ("64MB", 64 << 20), (99, 99)],
)
def test_sizes(text, size):
    assert parse_size(text) == size


def test_the_advised_budget_is_enough_and_gives_the_same_count(bundle):
    image = car_park(656, 560).image
    with pytest.raises(BudgetError, match="smallest that would do") as error:
        load(bundle, "onnxruntime", max_memory="1M").count(image)
    advised = re.search(r'max_memory="(\d+M)"', str(error.value))[1]
    count = load(bundle, "onnxruntime", max_memory=advised).count(image).count
    assert count == pytest.approx(load(bundle, "onnxruntime").count(image).count, rel=1e-5)


def test_what_cannot_be_streamed_is_refused_by_its_header(bundle, tmp_path):
    pixels = np.zeros((4000, 4000, 3), np.uint8)
    path = save_image(tmp_path / "progressive.jpg", pixels, interlace=True)
    load(bundle, "onnxruntime")  # so that the import is not charged to the small budget
    with pytest.raises(ImageError, match=r"progressive\.jpg.*max_memory.*tiled TIFF"):
        load(bundle, "onnxruntime", max_memory="80M").count(path)


def test_a_plan_of_many_tiles_takes_no_more_than_it_is_charged(tmp_path):
    class Nothing(Collector):
        def accepts(self, tile):
            return False

    counter = load(build_bundle(tmp_path), "onnxruntime", tile=120)
    image = np.broadcast_to(np.uint8(0), (8000, 8000, 3))
    source, tiles = open_source(image), counter.bundle.manifest.grid.tiles_along(8000, 120) ** 2
    peak = traced_peak(lambda: counter.detector.detect(source, [Nothing()], Budget(1 << 30)))
    assert tiles > 5000
    assert peak < tiles * _BYTES_PER_TILE


def test_objects_that_arrive_one_by_one_take_no_more_than_they_are_charged():
    found, count = ObjectList(), 10_000
    found.start(SimpleNamespace(source=None))
    found.grant(count * _BYTES_PER_OBJECT)

    def collect():
        for number in range(count):
            found.add(SimpleNamespace(objects=Objects.of([(number, 0)])))

    assert traced_peak(collect) < count * _BYTES_PER_OBJECT
    assert found.objects.xy[:, 0].tolist() == list(range(count))


def test_objects_that_do_not_fit_are_refused_unless_only_counts_are_asked_for(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(collectors, "_ALWAYS_KEPT", 0)
    monkeypatch.setattr(collectors, "_BYTES_PER_OBJECT", 64 << 20)
    counter, (image, truth) = load(build_bundle(tmp_path), "onnxruntime"), draw_squares()
    with pytest.raises(BudgetError, match=r"its 24 objects do not fit.*raise `max_memory` by"):
        counter.count(image)
    assert counter.count(image, objects=False).count == pytest.approx(len(truth))


def test_an_inexact_network_keeps_its_tile_whatever_the_budget(tmp_path):
    counter = load(build_bundle(tmp_path, exact=False, tile=400), "onnxruntime", threads=1)
    image, spent = np.zeros((700, 700, 3), np.uint8), counter.budget.spent
    assert counter.count(image).tiles == 4
    counter.budget.limit = spent + (30 << 20)
    assert counter.count(image).tiles == 4
    counter.budget.limit = spent + (20 << 20)
    with pytest.raises(BudgetError, match="tiles of 400 px"):
        counter.count(image)


def test_a_look_at_another_scale_that_cannot_fit_loads_no_library(tmp_path):
    script = """
import sys, numpy as np, edgecount_runtime
counter = edgecount_runtime.load(sys.argv[1], "onnxruntime", threads=1)
counter.budget.limit = counter.budget.spent + (20 << 20)
print(counter.count(np.zeros((600, 600, 3), np.uint8)).scale, "cv2" in sys.modules)
"""
    command = [sys.executable, "-c", script, build_bundle(tmp_path, surest_side=12)]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["1.0", "False"]
    assert "another scale could not be tried" in run.stderr


def traced_peak(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
