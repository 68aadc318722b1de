"""The runner's buffers, shapes and streams, against doubles of TensorRT and CUDA."""

import gc
import math
import sys
from enum import Enum

import numpy as np
import pytest

from detectors import build_detector_bundle
from edgecount_runtime import BudgetError, EdgecountError, load
from edgecount_runtime.backends.tensor_rt.cuda import Gpu
from edgecount_runtime.backends.tensor_rt.profiles import choose_profiles
from edgecount_runtime.bundle.manifest import Manifest, open_bundle
from edgecount_runtime.bundle.readout import SUM
from edgecount_runtime.detection.budget import Budget, choose_tile
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.system.hardware import has_nvidia_driver
from edgecount_runtime.system.memory import MIB
from squares import assert_same_objects, draw_squares
from support import car_park


def scene(width=400, height=304):
    pixels = car_park().image
    return np.tile(pixels, (-(-height // 304), -(-width // 400), 1))[:height, :width]


def count_of(state, name):
    return sum(called == name for called, _ in state.calls)


@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
@pytest.mark.parametrize("version", ["8.6.2", "10.3.0", "11.4.1"])
def test_each_version_builds_and_counts(gpu, gpu_bundle, monkeypatch, version, precision):
    monkeypatch.setenv("DOUBLE_VERSION", version)
    image = scene(200, 150)
    expected = load(gpu_bundle, "onnxruntime", precision.replace("16", "32")).count(image)
    assert load(gpu_bundle, "tensorrt", precision).count(image).count == pytest.approx(
        expected.count, rel=0.005
    )


def test_a_detector_of_one_size_is_sliced(gpu, tmp_path):
    manifest = open_bundle(build_detector_bundle(tmp_path / "boxes")).manifest
    manifest.variants[0].backend = "tensorrt"
    manifest.write(tmp_path / "boxes")
    image, truth = draw_squares(faintest=200)
    assert_same_objects(load(tmp_path / "boxes", "tensorrt").count(image).objects, truth)


def test_batched_tiles_give_the_whole_image_map(gpu, gpu_bundle):
    image, counter = scene(), load(gpu_bundle, "tensorrt", "fp32", tile=256)
    result = counter.count(image)
    batches = counter.engine._network.loaded.context._batches
    assert sum(batches) == result.tiles and batches[0] > batches[-1] >= 1
    whole = load(gpu_bundle, "onnxruntime", "fp32").count(image)
    np.testing.assert_allclose(result.density, whole.density, atol=1e-5)


def test_slots_are_reused_without_mixing_tiles_up(gpu, gpu_peaks_bundle):
    image, counter = scene(), load(gpu_peaks_bundle, "tensorrt", "fp32", tile=224)
    result = counter.count(image)
    assert len(counter.engine._network.loaded.context._batches) > 2
    whole = load(gpu_peaks_bundle, "onnxruntime", "fp32").count(image)
    np.testing.assert_allclose(result.points, whole.points, atol=1e-2)


def test_shapes_and_profiles_change_with_no_new_allocation_or_build(gpu, gpu_bundle):
    counter, cpu = load(gpu_bundle, "tensorrt", "fp32"), load(gpu_bundle, "onnxruntime", "fp32")
    before = count_of(gpu, "cudaMalloc"), count_of(gpu, "cudaMallocHost")
    for size in [(1, 1), (900, 100), (333, 207), (40, 1300), (2100, 40)]:
        image = scene(*size)
        assert counter.count(image).count == pytest.approx(cpu.count(image).count, abs=1e-3)
    assert (count_of(gpu, "cudaMalloc"), count_of(gpu, "cudaMallocHost")) == before
    assert gpu.builds == 1


def test_the_next_batch_is_filled_and_queued_while_one_is_in_flight(gpu, gpu_bundle):
    in_flight = []

    def fill(buffer):
        in_flight.append(gpu.held)
        buffer[:] = 0

    engine = load(gpu_bundle, "tensorrt", "fp32").engine
    outputs = engine.run(32, 32, [fill] * 12)
    next(outputs)
    assert gpu.held == 1  # the first results are read while the second batch waits its turn
    assert len(list(outputs)) == 11
    assert in_flight == [0] * 4 + [1] * 8
    copies = {arguments[3:] for name, arguments in gpu.calls if name == "cudaMemcpyAsync"}
    assert len({stream for _, stream in copies} | {engine._network.stream}) == 3


def test_each_fill_is_called_before_the_next_is_asked_for(gpu, gpu_bundle):
    engine, steps = load(gpu_bundle, "tensorrt", "fp32").engine, []

    def fills():
        for _ in range(5):
            steps.append("asked")
            yield lambda buffer: steps.append("filled")

    assert len(list(engine.run(32, 32, fills()))) == 5
    assert steps == ["asked", "filled"] * 5
    assert not list(engine.run(32, 32, []))  # zones may leave no tile to count


@pytest.mark.parametrize("skipped", ["follow", "wait_for_event"])
def test_the_double_notices_a_missing_wait(gpu, gpu_bundle, monkeypatch, skipped):
    image = scene(200, 150)
    assert load(gpu_bundle, "tensorrt", "fp32").count(image).count > 0
    monkeypatch.setattr(Gpu, skipped, lambda *_: None)
    with pytest.raises(EdgecountError, match="not finite"):  # what unwritten memory adds up to
        load(gpu_bundle, "tensorrt", "fp32").count(image)


@pytest.mark.parametrize("tile", [None, 168])
def test_maps_of_several_channels_give_objects_and_classes(gpu, gpu_squares, tile):
    image, truth = draw_squares()
    assert_same_objects(
        load(gpu_squares, "tensorrt", "fp32", tile=tile).count(image).objects, truth
    )


def test_closing_frees_the_gpu(gpu, gpu_bundle):
    with load(gpu_bundle, "tensorrt", "fp32") as counter:
        counter.count(scene(32, 32))
    assert not (gpu.device or gpu.pinned or gpu.streams or gpu.events)


def test_an_abandoned_image_does_not_reach_the_next(gpu, gpu_bundle):
    counter, image = load(gpu_bundle, "tensorrt", "fp32"), scene(160, 160)
    expected = counter.count(image).count
    abandoned = counter.engine.run(160, 160, [lambda buffer: buffer.fill(255)] * 12)
    next(abandoned)
    assert counter.count(image).count == expected


def test_a_graph_that_cannot_batch_runs_tile_by_tile(gpu, gpu_bundle, monkeypatch):
    monkeypatch.setenv("DOUBLE_FAULT", "fixed-batch")
    counter = load(gpu_bundle, "tensorrt", "fp32", tile=256)
    tiles = counter.count(scene(400, 100)).tiles
    assert counter.engine._network.loaded.context._batches == [1] * tiles and tiles > 1


def test_everything_is_freed_with_the_counter(gpu, gpu_bundle):
    counter = load(gpu_bundle, "tensorrt", "fp32")
    next(counter.engine.run(32, 32, [lambda buffer: buffer.fill(0)] * 12))
    del counter
    gc.collect()
    assert not (gpu.device or gpu.pinned or gpu.streams or gpu.events)


@pytest.mark.parametrize(
    "call",
    [
        *("cudaGetDeviceCount", "cudaSetDevice", "cudaGetDeviceProperties", "cudaMalloc"),
        *("cudaMallocHost", "cudaStreamCreateWithFlags", "cudaEventCreateWithFlags"),
        *("cudaMemcpyAsync", "cudaEventRecord", "cudaStreamWaitEvent", "cudaEventSynchronize"),
        "cudaStreamSynchronize",
    ],
)
def test_every_cuda_status_is_checked(gpu, gpu_bundle, call):
    gpu.failures[call] = sys.modules["cuda.bindings.runtime"].cudaError_t.cudaErrorLaunchFailure
    with pytest.raises(EdgecountError, match="cudaErrorLaunchFailure"):
        load(gpu_bundle, "tensorrt", "fp32").count(scene(32, 32))


def test_only_an_integrated_gpu_counts_against_the_budget(gpu, gpu_bundle):
    engine = load(gpu_bundle, "tensorrt", "fp32").engine
    buffers = sum(map(len, [*gpu.device.values(), *gpu.pinned.values()]))
    assert engine.memory(256, 256) > buffers + engine._network.loaded.engine.device_memory_size_v2
    with pytest.raises(BudgetError, match="max_memory"):
        load(gpu_bundle, "tensorrt", "fp32", max_memory="10M").count(scene(32, 32))
    gpu.properties.integrated = 0
    assert load(gpu_bundle, "tensorrt", "fp32").engine.memory(256, 256) == 0


def test_an_unknown_device_is_refused(gpu, gpu_bundle):
    assert load(gpu_bundle, "tensorrt", "fp32", device="GPU.0").engine.gpu.name == "Orin (SM 8.7)"
    with pytest.raises(EdgecountError, match=r"choose from: GPU\.0"):
        load(gpu_bundle, "tensorrt", "fp32", device="cuda:1")


@pytest.mark.parametrize(("alignment", "halo"), [(8, 0), (16, 80), (32, 416), (48, 960)])
@pytest.mark.parametrize("memory", [64 * MIB, 8192 * MIB])
def test_the_profiles_cover_what_the_planner_may_choose(alignment, halo, memory):
    manifest = Manifest(
        stride=8, alignment=alignment, halo=halo, exact=True, readout=SUM, activations_per_pixel=30
    )
    grid = Grid(alignment, halo)
    for tile in (None, grid.smallest_tile, 3001):
        profiles = choose_profiles(manifest, "fp32", memory, tile)
        assert all(p.width % alignment == p.height % alignment == 0 for p in profiles)

        def cost(width, height, profiles=profiles):
            return 0 if any(profile.covers(width, height) for profile in profiles) else math.inf

        for size in [(1, 1), (1920, 1080), (1080, 1920), (30000, 20000)]:
            assert cost(*choose_tile(grid, *size, cost, Budget(1, 0), tile)) == 0


def test_the_real_cuda_bindings_take_our_calls(gpu, gpu_bundle):
    """With no driver, they still convert every argument before they return an error status."""
    if has_nvidia_driver():
        pytest.skip("the double's addresses must not reach a real driver")
    counter = load(gpu_bundle, "tensorrt", "fp32")
    counter.count(scene(32, 32))
    del counter
    gc.collect()
    double = sys.modules["cuda.bindings.runtime"]
    gpu.remove_doubles()
    real = pytest.importorskip("cuda.bindings.runtime")
    for name, arguments in dict(gpu.calls).items():
        same = [getattr(real, type(a).__name__)(a) if isinstance(a, Enum) else a for a in arguments]
        try:
            status = getattr(real, name)(*same)[0]
        except RuntimeError as error:  # JetPack 6's bindings raise this in place of the status
            assert "libcuda.so" in str(error) or "cuInit" in str(error)
        else:
            assert status == real.cudaError_t.cudaErrorInsufficientDriver
    for flag in ("cudaStreamNonBlocking", "cudaEventBlockingSync", "cudaEventDisableTiming"):
        assert getattr(real, flag) == getattr(double, flag)
    assert all(getattr(real.cudaError_t, status.name) == status for status in double.cudaError_t)
    assert all(hasattr(real.cudaDeviceProp, field) for field in vars(gpu.properties))
