import re

import numpy as np
import pytest

from edgecount_runtime import BudgetError, ImageError, load
from edgecount_runtime.system.memory import parse_size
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
