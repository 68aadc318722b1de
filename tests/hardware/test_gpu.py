"""On a real GPU: `pytest tests/hardware`. Elsewhere these skip, and say what is missing.

EDGECOUNT_BUNDLE names the bundle to test. By default it is the default shipped model.
"""

import json
import os

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, load
from edgecount_runtime.backends.tensor_rt.cuda import Gpu, count_gpus
from edgecount_runtime.backends.tensor_rt.engine import TensorRtEngine
from edgecount_runtime.bundle.shipped import DEFAULT_MODEL
from squares import assert_same_objects
from support import as_nv12, car_park, save_image

MODEL = os.environ.get("EDGECOUNT_BUNDLE", DEFAULT_MODEL)


def skip_unless(check):
    try:
        check()
    except EdgecountError as error:
        pytest.skip(str(error))


@pytest.fixture(autouse=True)
def gpu():
    skip_unless(count_gpus)
    return Gpu(0)


@pytest.fixture
def tensorrt(gpu):
    skip_unless(TensorRtEngine.check_usable)


def records(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_bytes_cross_two_streams_in_order(gpu):
    size = 32 << 20
    sent, received, device = (
        gpu.allocate_pinned(size),
        gpu.allocate_pinned(size),
        gpu.allocate(size),
    )
    sent[:] = np.random.default_rng(0).integers(0, 256, size, np.uint8)
    up, down, done = gpu.stream(), gpu.stream(), gpu.event()
    gpu.upload(sent, device, up)
    gpu.follow(up, down, gpu.event())
    gpu.download(device, received, down)
    gpu.record(done, down)
    gpu.wait_for_event(done)
    assert np.array_equal(sent, received)


def test_every_variant_passes_its_self_test(tensorrt, cli):
    _, *checks = records(cli("verify", MODEL, "--backend", "tensorrt", "--json"))
    assert checks and all(check["passed"] and check["hardware"]["gpu"] for check in checks)


def test_batched_tiles_give_the_whole_frames_map(tensorrt):
    image, whole = car_park(1280, 720).image, load(MODEL, "tensorrt", "fp32")
    tiled = load(MODEL, "tensorrt", "fp32", tile=2 * whole.bundle.manifest.halo + 160)
    expected, result = whole.count(image), tiled.count(image)
    assert result.tiles > 8 and expected.count > 0
    np.testing.assert_allclose(result.density, expected.density, atol=1e-3)


@pytest.mark.parametrize("size", [(1920, 1080), (3840, 2160)])
def test_nv12_frames_are_prepared_on_the_gpu_as_on_the_cpu(tensorrt, monkeypatch, caplog, size):
    counter, scales = load(MODEL, "tensorrt", max_memory="4G"), (1, 2 / 3, 0.37)
    frame = as_nv12(np.tile(car_park(640, 360).image, (size[1] // 360, size[0] // 640, 1)))
    on_gpu = [counter.count(frame, "nv12", scale=scale).objects for scale in scales]
    agrees = counter.engine.frames(size, counter.budget.room).agrees
    assert len(agrees) >= len(scales) and all(agrees.values()), caplog.text
    monkeypatch.setattr(TensorRtEngine, "frames", lambda *_: None)
    for scale, found in zip(scales, on_gpu, strict=True):
        # The CPU's tiles may go in batches, for which TensorRT may choose other kernels.
        assert_same_objects(found, counter.count(frame, "nv12", scale=scale).objects, pixels=0.5)


def test_a_damaged_engine_is_built_again(tensorrt, tmp_path):
    image = car_park().image
    expected = load(MODEL, "tensorrt", "fp32", cache_dir=tmp_path).count(image).count
    (plan,) = tmp_path.glob("*.plan")
    plan.write_bytes(plan.read_bytes()[:-1000])
    again = load(MODEL, "tensorrt", "fp32", cache_dir=tmp_path)
    assert again.count(image).count == pytest.approx(expected, rel=1e-3)


def test_count_picks_the_gpu_and_bench_stays_in_the_budget(tensorrt, cli, tmp_path):
    image = save_image(tmp_path / "cars.png", car_park().image)
    (counted,) = records(cli("count", image, "-m", MODEL, "--max-memory", "2G", "--json"))
    assert counted["backend"] == "tensorrt"
    options = ("--backend", "tensorrt", "--frame", "6000x4000", "--max-memory", "2G", "--json")
    assert all(row["peak_memory_mb"] < 2048 for row in records(cli("bench", MODEL, *options)))
