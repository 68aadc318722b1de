"""A damaged file gives a sound result or an error of one line, and nothing else."""

import json
import shutil

import numpy as np
import pytest

import exports
from damage import damaged
from edgecount.data import read_dataset, summarize
from edgecount_runtime import EdgecountError
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.zones import ZoneRaster, read_zones

pytestmark = pytest.mark.filterwarnings("error")

COCO = {
    "images": [{"id": 7, "file_name": "a.png", "width": 100, "height": 50}],
    "annotations": [
        {"image_id": 7, "category_id": 3, "bbox": [10, 20, 20, 4], "iscrowd": 0, "score": 0.5},
        {"image_id": 7, "category_id": 3, "bbox": [60, 20, 20, 9], "iscrowd": 1},
        {"image_id": 7, "category_id": 3, "segmentation": [[1, 2, 9, 2, 9, 9]]},
    ],
    "categories": [{"id": 3, "name": "car"}],
}
VOC = """<annotation><size><width>100</width><height>50</height></size><object><name>car</name>
<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>30</xmax><ymax>24</ymax></bndbox></object></annotation>"""
YOLO = {"labels/a.txt": "0 0.5 0.5 0.1 0.1 0.9\n1 0.1 0.1 0.3 0.1 0.3 0.4\n"}
TOOLS = [(name, tool()) for tool, name in exports.DRAWING_TOOLS.items()]
LABELS = [
    *TOOLS,
    *YOLO.items(),
    ("labels/a.csv", "x,y,class,score,width,height\n10.5,20,car,0.9,8,4\n30,40,bus,,,\n"),
    (
        "data.yaml",
        "train: list.txt\nval: [images]\nkpt_shape: [0, 2]\nnames:\n  0: car\n  1: bus\n",
    ),
    ("train.txt", "./images/a.png\n"),
    ("labels.json", json.dumps(COCO)),
    ("Annotations/a.xml", VOC),
    ("via.csv", exports.via_csv()),
    ("boxes.csv", "filename,width,height,class,xmin,ymin,xmax,ymax\na.png,100,50,car,1,2,30,24\n"),
]
RING = [[0, 0], [40, 0], [40, 30], [0, 0]]
GEOJSON = {
    "image_size": [100, 50],
    "features": [
        {"properties": {"name": "a", "capacity": 1}, "geometry": {"type": kind, "coordinates": at}}
        for kind, at in (("Polygon", [RING]), ("LineString", RING[:2]))
    ]
    + [{"id": 3, "geometry": {"type": "MultiPolygon", "coordinates": [[RING], [RING, RING]]}}],
}
ZONES = [
    *((name, tool(dot=False)) for tool, name in exports.DRAWING_TOOLS.items()),
    ("zones.geojson", json.dumps(GEOJSON)),
    ("parking.json", json.dumps([{"points": RING}, {"points": RING[1:]}])),
]


def survivors(path, text, read):
    for copy in damaged(text):
        path.write_text(copy, encoding="utf-8")
        try:
            yield read()
        except EdgecountError as error:
            assert "\n" not in str(error), copy
        except Exception as error:
            pytest.fail(f"{error!r} from {copy!r}")


@pytest.mark.parametrize(("name", "text"), LABELS, ids=[name for name, _ in LABELS])
def test_labels(build, name, text):
    others = YOLO | {"list.txt": "a.png"} if name in ("data.yaml", "train.txt") else {}
    root = build({"images/a.png": None, name: text} | others)
    assert read_dataset(root).splits

    def read():
        dataset = read_dataset(root)
        for samples in dataset.splits.values():
            summarize(samples)
            samples[0].region()
        return dataset

    for dataset in survivors(root / name, text, read):
        for objects in (sample.objects for split in dataset.splits.values() for sample in split):
            assert ((objects.xy >= 0) & (objects.xy < (100, 50))).all()
            assert not ((objects.size < 0) | np.isinf(objects.size)).any()
            assert (objects.class_id < max(len(dataset.classes), 1)).all()


@pytest.mark.parametrize(("name", "text"), ZONES, ids=[name for name, _ in ZONES])
def test_zones(tmp_path, name, text):
    def read():
        zones = read_zones(tmp_path / name)
        layout = ZoneRaster(zones.zones, 100, 50)
        return zones, layout.runs(layout.image)

    for zones, runs in survivors(tmp_path / name, text, read):
        assert ((runs.start >= 0) & (runs.start < runs.stop) & (runs.stop <= 100)).all()
        assert read_zones(zones.to_geojson()).to_geojson() == zones.to_geojson()


@pytest.mark.parametrize("model", ["peaks_bundle", "squares"])
def test_manifests(request, tmp_path, model):
    path = tmp_path / "manifest.json"
    shutil.copy(request.getfixturevalue(model) / path.name, path)
    for bundle in survivors(path, path.read_text(), lambda: open_bundle(tmp_path)):
        manifest = bundle.manifest
        assert manifest.halo % manifest.stride == 0 and "density" in manifest.channels
