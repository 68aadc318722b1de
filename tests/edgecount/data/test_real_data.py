import os
from pathlib import Path

import pytest

from edgecount.data import read_dataset, summarize


@pytest.mark.parametrize(
    ("folder", "split", "images", "objects"),
    [
        ("aerial-cars", "train", 66, 2021),
        ("acpds/val", "val", 35, 831),
        ("topview-traffic/val", "val", 76, 241),
        ("junkyard", "train", 50, 1566),
        ("samples/visdrone", "all", 5, 257),
        ("samples/shanghaitech-b", "train", 3, 414),
        ("Mall", "test", 1200, 38680),
        ("UCF_CC_50/fold-2", "test", 10, 10125),
        ("ShanghaiTech_A", "test", 182, 78862),
        ("urban-trees", "val", 149, 8535),
    ],
)
def test_known_totals(folder, split, images, objects):
    data = os.environ.get("EDGECOUNT_DATA")
    if not data or not Path(data, folder.partition("/fold-")[0]).is_dir():
        pytest.skip(f"EDGECOUNT_DATA has no {folder}")
    summary = summarize(read_dataset(Path(data, folder)).split(split))
    assert (summary.images, summary.objects, summary.dropped) == (images, objects, 0)
