"""However the threads divide the work, the counts are those of one thread."""

import numpy as np
import pytest

from edgecount_runtime import ImageError, count_each, load
from scenery import box, write_zones
from support import CPU_BACKENDS, car_park, save_image


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_overlapped_tiles_give_the_same_map(bundle, backend, tmp_path):
    path = save_image(tmp_path / "a.png", car_park(656, 560).image)
    one, two = (load(bundle, backend, "fp32", n, tile=320).count(path) for n in (1, 2))
    assert two.tiles > 4
    np.testing.assert_allclose(two.density, one.density, atol=1e-5)


@pytest.mark.parametrize(
    ("backend", "files", "scale"), [(None, 4, 0.4), *((name, 30, 1) for name in CPU_BACKENDS)]
)
@pytest.mark.slow
def test_a_list_gives_each_files_own_outcome_in_order(bundle, tmp_path, backend, files, scale):
    paths = [save_image(tmp_path / f"{n}.jpg", car_park().image[:, 4 * n :]) for n in range(3)]
    paths[1].write_bytes(paths[1].read_bytes()[:3000])
    zones = write_zones(tmp_path, {"west": box(0, 0, 200, 250)})
    counter = load(bundle, backend, threads=2, scale=scale, zones=zones)
    expected = [path == paths[1] or counter.count(path).zones for path in paths]
    for _ in range(2):
        outcomes = count_each(counter, [paths[n % 3] for n in range(files)])
        found = [isinstance(each, ImageError) or each.zones for each in outcomes]
        assert found == (expected * 10)[:files]


def test_a_file_that_needs_the_whole_budget_gets_it(bundle, tmp_path):
    small = save_image(tmp_path / "small.jpg", car_park().image[:96, :96])
    large = save_image(tmp_path / "large.jpg", np.zeros((4500, 4500, 3), "uint8"), interlace=True)
    load(bundle, "onnxruntime")  # so that the import is not charged to the budget
    options = {"threads": 2, "scale": 0.1}
    with pytest.raises(ImageError, match="max_memory"):
        load(bundle, "onnxruntime", max_memory="115M", **options).count(large)
    counter = load(bundle, "onnxruntime", max_memory="250M", **options)
    paths = [small] * 12 + [large] + [small] * 12
    widths = [result.width for result in count_each(counter, paths)]
    assert widths == [96] * 12 + [4500] + [96] * 12
