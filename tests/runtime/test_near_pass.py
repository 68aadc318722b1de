"""Objects that the network can see whole only in a smaller copy of the image."""

from unittest.mock import create_autospec

import cv2
import numpy as np
import pytest

from edgecount_runtime import Counter, Objects, load, watch
from edgecount_runtime.backends.onnx_runtime import OnnxRuntimeEngine
from edgecount_runtime.bundle import SUM, NearPass, Peaks
from edgecount_runtime.detection.collectors import AllObjects
from edgecount_runtime.diagnostics.timing import time_frames
from edgecount_runtime.errors import BundleError
from edgecount_runtime.streams.sharing import CameraEngine, SharedEngine
from scenery import box
from squares import assert_same_objects, build_bundle

PEAKS = {"readout": Peaks(0.3, radius=1), "gsd": 0.1}
# x, y, side, class and brightness. The large ones lie across the seams of small tiles.
SQUARES = np.array([(160, 160, 112, 0, 250), (544, 352, 96, 2, 200), (500, 60, 20, 1, 250)])
TRUTH = Objects.of(SQUARES[:, :2], SQUARES[:, [2, 2]], SQUARES[:, 3], SQUARES[:, 4] / 255)


def scene(shift=0, width=704):
    image = np.zeros((480, width, 3), np.uint8)
    for x, y, side, colour, brightness in SQUARES:
        left, top = x + shift - side // 2, y - side // 2
        image[top : top + side, left : left + side, colour] = brightness
    return image


def spy(monkeypatch, name):
    method = getattr(OnnxRuntimeEngine, name)
    monkeypatch.setattr(OnnxRuntimeEngine, name, create_autospec(method, side_effect=method))
    return getattr(OnnxRuntimeEngine, name)


@pytest.fixture(scope="module")
def near(tmp_path_factory):
    return build_bundle(tmp_path_factory.mktemp("near"), near_pass=NearPass(0.34, 80), **PEAKS)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return load(build_bundle(tmp_path_factory.mktemp("plain"), **PEAKS), "onnxruntime")


@pytest.mark.parametrize("tile", [None, 160, 248])
def test_each_is_found_once_whatever_the_tiling(near, tile):
    weak = AllObjects(0.2)
    result = load(near, "onnxruntime", tile=tile).count(scene(), collectors=[weak])
    assert_same_objects(result.objects, TRUTH, pixels=0.1)
    assert_same_objects(weak.objects, TRUTH, pixels=0.1)
    assert result.count == 3 and result.classes == {"red": 1, "green": 1, "blue": 1}
    assert np.argwhere(result.density).tolist() == sorted((result.points[:, ::-1] // 8).tolist())


def test_sizes_are_those_of_the_resized_image(near, tmp_path):
    cv2.imwrite(tmp_path / "twice.png", scene().repeat(2, 0).repeat(2, 1)[..., ::-1])
    result = load(near, "onnxruntime", scale=0.5).count(tmp_path / "twice.png")
    assert_same_objects(result.objects, TRUTH.scaled(2), pixels=0.2)


def test_a_zone_that_holds_only_the_centre_has_the_object(near):
    shapes = {"centre": box(150, 150, 170, 170), "corner": box(560, 370, 600, 410)}
    zones = [
        {"properties": {"name": name}, "geometry": {"type": "Polygon", "coordinates": [ring]}}
        for name, ring in shapes.items()
    ]
    result = load(near, "onnxruntime", zones=zones, tile=160).count(scene())
    assert [zone["count"] for zone in result.zones.values()] == [1, 0]


def test_a_weak_object_is_left_to_the_full_pass(plain, tmp_path):
    strict = load(build_bundle(tmp_path, near_pass=NearPass(0.99, 80), **PEAKS), "onnxruntime")
    assert_same_objects(strict.count(scene()).objects, plain.count(scene()).objects)


@pytest.mark.parametrize(("width", "gsd"), [(704, 0.1), (4104, None)])
def test_a_view_from_above_and_a_map_have_no_near_pass(near, plain, width, gsd):
    image = scene(width=width)
    found = load(near, "onnxruntime").count(image, gsd=gsd).objects
    assert_same_objects(found, plain.count(image).objects)
    assert found.size.max() < 80


@pytest.mark.parametrize("reuse", [False, True])
def test_a_stream_reshapes_no_engine_and_reuses_both_passes(near, reuse, monkeypatch):
    reshape, infer = spy(monkeypatch, "_reshape"), spy(monkeypatch, "_infer")
    records = watch(load(near, "onnxruntime"), [scene()] * 4, source_fps=10, every_frame=not reuse)
    assert [record["count"] for record in records if "count" in record] == [3] * 4
    assert (reshape.call_count, infer.call_count) == (2, 2 if reuse else 8)


def test_timing_reshapes_no_engine_either(near, monkeypatch):
    reshape = spy(monkeypatch, "_reshape")
    time_frames(load(near, "onnxruntime"), scene(), seconds=0)
    assert reshape.call_count == 2


def test_a_near_object_is_tracked(near):
    line = {"geometry": {"type": "LineString", "coordinates": [[200, 20], [200, 260]]}}
    ground = (
        np.random.default_rng(0).integers(0, 2, (60, 88, 1), np.uint8).repeat(8, 0).repeat(8, 1)
    )
    frames = [np.maximum(scene(shift), 18 * ground) for shift in range(-64, 112, 16)]
    records = watch(load(near, "onnxruntime", zones=[line]), frames, source_fps=10)
    assert [record["class"] for record in records if record["type"] == "crossing"] == ["red"]


def test_a_tight_budget_does_without_the_second_engine(near):
    counter = load(near, "onnxruntime")
    counter.count(scene())
    counter.budget.limit = counter.budget.spent + int(counter.engine.memory(400, 400))
    for _ in range(2):
        assert_same_objects(counter.count(scene()).objects, TRUTH, pixels=0.1)
        assert counter.model.pool.spare_memory == 0


def test_a_near_pass_needs_the_peaks_readout(tmp_path):
    with pytest.raises(BundleError, match="needs the peaks read-out"):
        load(build_bundle(tmp_path, near_pass=NearPass(0.34, 80), readout=SUM))


def test_cameras_that_share_an_engine_stop_reshaping_it(near, monkeypatch):
    reshape, counter = spy(monkeypatch, "_reshape"), load(near, "onnxruntime")
    shared = SharedEngine(counter, counter.budget.room / 4)
    camera = Counter(counter.model.on(CameraEngine(shared)), counter.budget, counter.options)
    with shared:
        assert [camera.count(scene()).count for _ in range(5)] == [3] * 5
    assert reshape.call_count == 3  # the first near pass finds the engine with no shape to lose
