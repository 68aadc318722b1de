import numpy as np
import pytest

from edgecount_runtime import ImageError, load, prefetch
from support import CPU_BACKENDS, car_park, save_image


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_overlapped_tiles_give_the_same_map(bundle, backend, tmp_path):
    path = save_image(tmp_path / "a.png", car_park(656, 560).image)
    one, two = (load(bundle, backend, "fp32", n, tile=320).count(path) for n in (1, 2))
    assert two.tiles > 4
    np.testing.assert_allclose(two.density, one.density, atol=1e-5)


@pytest.mark.parametrize("scale", [1.0, 0.4])
def test_reading_ahead_changes_no_count(bundle, tmp_path, scale):
    paths = [save_image(tmp_path / f"{n}.jpg", car_park(seed=n).image) for n in range(4)]
    paths[1].write_bytes(paths[1].read_bytes()[:3000])
    counter, counts = load(bundle, threads=2, scale=scale), []
    assert counter.spare_memory
    for turn in prefetch.prefetched(counter, paths):
        try:
            counts.append(turn(heatmap=None, density=None).count)
        except ImageError as error:
            counts.append("truncated" in str(error))
    assert counts == [path == paths[1] or counter.count(path).count for path in paths]


def test_nothing_is_read_beside_an_image_too_large_for_it(bundle, tmp_path, monkeypatch):
    paths = [save_image(tmp_path / f"{n}.jpg", car_park().image) for n in range(2)]
    read, seen, counter = prefetch._read, [], load(bundle, threads=2)
    monkeypatch.setattr(prefetch, "_read", lambda c, path, _: seen.append(path) or read(c, path, 1))
    turn = next(prefetch.prefetched(counter, paths))
    assert turn(heatmap=None, density=None).count == counter.count(paths[0]).count
    assert seen == paths[:1] and not load(bundle, threads=2, max_memory="100M").spare_memory
