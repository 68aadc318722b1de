import numpy as np
import pytest

from edgecount_runtime import load
from edgecount_runtime.backends import open_vino
from edgecount_runtime.diagnostics.timing import time_frames
from support import CPU_BACKENDS, car_park

pytestmark = pytest.mark.skipif("openvino" not in CPU_BACKENDS, reason="needs OpenVINO")

WIDE, TALL = car_park(400, 304).image, car_park(304, 400).image


@pytest.fixture
def compiled(monkeypatch):
    """The shapes compiled for, in order, by engines that fix one on its third frame."""
    shapes, compile_model = [], open_vino.OpenVinoEngine._compile

    def record(engine, fixed=None):
        shapes.append(fixed)
        compile_model(engine, fixed)

    monkeypatch.setattr(open_vino, "_PIXELS_BEFORE_FIXING", 3 * 400 * 304)
    monkeypatch.setattr(open_vino.OpenVinoEngine, "_compile", record)
    return shapes


@pytest.mark.parametrize("threads", [1, 2])
def test_a_shape_that_keeps_coming_is_fixed_and_counts_the_same(bundle, compiled, threads):
    counter = load(bundle, "openvino", "int8", threads)
    images = [TALL, *[WIDE] * 5, TALL]
    first, *wide, last = (counter.count(image).density for image in images)
    assert compiled == [None, (400, 304), None]
    assert first.sum() > 1 and wide[0].sum() > 1
    np.testing.assert_allclose(wide[-1], wide[0], rtol=0, atol=1e-6)
    np.testing.assert_allclose(last, first, rtol=0, atol=1e-6)


def test_changing_sizes_compile_nothing(bundle, compiled):
    counter = load(bundle, "openvino", "int8")
    for image in [WIDE, WIDE, TALL] * 4:
        counter.count(image)
    assert compiled == [None]


def test_sizes_that_come_in_runs_stop_being_fixed(bundle, compiled):
    counter = load(bundle, "openvino", "int8")
    for image in ([WIDE] * 4 + [TALL] * 4) * 3:
        counter.count(image)
    assert compiled == [None, (400, 304), None]


def test_a_large_image_is_fixed_before_its_first_tile(bundle, compiled):
    image = car_park(656, 560).image
    tiled = load(bundle, "openvino", "int8", tile=320).count(image)
    assert compiled == [None, (320, 320)]
    assert tiled.count == pytest.approx(load(bundle, "openvino", "int8").count(image).count, 1e-5)


def test_timing_settles_during_its_warm_up(bundle, compiled):
    time_frames(load(bundle, "openvino", "int8"), WIDE[:64, :64], seconds=0)
    assert compiled == [None, (64, 64)]
