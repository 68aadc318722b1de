"""Recomputing only what changed gives what recomputing everything gives."""

import numpy as np
import pytest

from edgecount_runtime import EdgecountError, count_record, load
from edgecount_runtime.counting.stream import StreamCounter
from squares import build_bundle
from support import CPU_BACKENDS, car_park

SIZE = (1190, 1000)
SCENE = np.tile(car_park().image, (4, 3, 1))[: SIZE[1], : SIZE[0]]


def camera(counter, size=SIZE):
    stream = StreamCounter(counter, "camera", reuse=True)
    stream.fit(size, held=0)
    return stream


@pytest.mark.parametrize(
    ("backend", "tile"), [*((name, None) for name in CPU_BACKENDS), (None, 768)]
)
def test_patched_maps_equal_the_whole_frames(bundle, backend, tile):
    counter = load(bundle, backend, "fp32", tile=tile)
    stream, frame, rng = camera(counter), SCENE.copy(), np.random.default_rng(0)
    assert stream.count(frame).reused == 0 and stream.count(frame).reused == 1
    corners = [(0, 0), (1144, 960), (600, 0), *8 * rng.integers(0, 110, (4, 2))]
    for left, top in corners:
        patch = frame[top : top + 40, left : left + 48]
        patch[:] = 255 * (patch.mean(axis=(0, 1)) < 128)
        patched = stream.count(frame)
        assert 0.5 < patched.reused < 1
    np.testing.assert_allclose(patched.density, counter.count(frame).density, atol=1e-5)
    assert count_record(counter, "camera", patched)["reused"] == round(patched.reused, 3)


@pytest.mark.parametrize("seed", range(3))
def test_changes_of_any_size_and_number_are_patched_exactly(bundle, seed):
    counter, rng = load(bundle, precision="fp32"), np.random.default_rng(seed)
    stream, frame = camera(counter), SCENE.copy()
    stream.count(frame)
    for changes, longest in ((1, 4), (2, 4), (1, 24)):
        boxes = 8 * rng.integers(1, (148, 124, longest, 8), (changes, 4))
        for left, top, width, height in boxes:
            frame[top : top + height, left : left + width] = (255, 0, 80 * changes)
        patched = stream.count(frame)
        assert 0 < patched.reused < 1
    np.testing.assert_allclose(patched.density, counter.count(frame).density, atol=1e-5)


def test_a_clock_in_the_corner_costs_a_small_window(bundle):
    counter, frame = load(bundle), SCENE.copy()
    stream = camera(counter)
    stream.count(frame)
    frame[:16, :64] = (255, 0, 255)
    reach = counter.bundle.manifest.halo + counter.bundle.manifest.alignment
    assert 0 < 1 - stream.count(frame).reused <= (16 + reach) * (64 + reach) / frame[..., 0].size


def test_noise_is_no_change_and_a_slow_dusk_is(bundle):
    counter, scene = load(bundle), car_park().image
    stream, rng = camera(counter, (400, 304)), np.random.default_rng(0)
    noisy = (scene + rng.normal(0, 6, (3, *scene.shape))).clip(0, 255).astype(np.uint8)
    assert [stream.count(frame).reused for frame in noisy] == [0, 1, 1]
    dusk = [stream.count((scene * (1 - step / 100)).astype(np.uint8)).reused for step in range(20)]
    assert 1 <= dusk.count(0) <= 5


def test_a_change_below_the_tolerance_is_counted_in_the_end(bundle):
    counter, scene = load(bundle), car_park().image[:128, :128].clip(0, 240)
    stream = camera(counter, (128, 128))
    first = stream.count(scene).count
    counts = [stream.count(scene + 8).count for _ in range(60)]
    assert counts[0] == first != counts[-1] == pytest.approx(counter.count(scene + 8).count)


def test_an_inexact_model_is_refused(tmp_path):
    with pytest.raises(EdgecountError, match="drop `reuse`"):
        camera(load(build_bundle(tmp_path, exact=False)))
