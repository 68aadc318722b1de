"""OpenVINO is compiled for a shape that keeps coming, which must not show in the counts."""

import numpy as np
import pytest

from edgecount_runtime import load
from edgecount_runtime.backends import import_openvino
from support import CPU_BACKENDS, car_park

pytestmark = pytest.mark.skipif("openvino" not in CPU_BACKENDS, reason="needs OpenVINO")

WIDE, TALL = car_park(400, 304).image, car_park(304, 400).image


@pytest.fixture
def compilations(monkeypatch):
    """For each model that OpenVINO is asked to compile, whether it takes any shape."""
    core, asked = import_openvino().Core, []
    compile_model = core.compile_model

    def record(self, model, *arguments):
        asked.append(model.is_dynamic())
        return compile_model(self, model, *arguments)

    monkeypatch.setattr(core, "compile_model", record)
    return asked


@pytest.mark.parametrize("threads", [1, 2])
def test_a_stream_gets_a_fixed_shape_and_the_same_counts(bundle, compilations, threads):
    counter = load(bundle, "openvino", "int8", threads)
    photos = [counter.count(image).density for image in (WIDE, TALL)]
    assert all(compilations)
    counter.engine.streaming = True
    for image, expected in zip((WIDE, TALL), photos, strict=True):
        np.testing.assert_allclose(counter.count(image).density, expected, rtol=0, atol=1e-6)
        assert expected.sum() > 1 and not compilations[-1]


def test_photos_of_changing_sizes_wait_for_no_compilation(bundle, compilations):
    counter = load(bundle, "openvino", "int8")
    compilations.clear()
    for image in [WIDE, WIDE, TALL] * 4:
        counter.count(image)
    assert not compilations
