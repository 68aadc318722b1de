"""What a release stored opens whole. The folders of tests/fixtures are never written again.

Commit e28dc13 wrote v2 from generated images, and v2/expected.json has the values that it gave.
"""

import csv
import hashlib
import json

import numpy as np
import pytest

import edgecount
import edgecount_runtime
from edgecount.data import read_dataset
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.images import read_image
from squares import picture
from support import CPU_BACKENDS, FIXTURES

COUNTS = {"bundle": 78.097, "peaks-bundle": 75}  # of self-test-1.png, as the release counted it
V2 = FIXTURES.with_name("v2")
SCENE = V2 / "bundle" / "self-test-1.png"
EXPECTED = json.loads((V2 / "expected.json").read_text())


@pytest.mark.parametrize(
    ("folder", "expected"),
    [(FIXTURES, "c6611aa2f7038b74"), (V2, "fdfb0e7ca672e8aa")],
    ids=["v1", "v2"],
)
def test_the_stored_files_are_the_release_s(folder, expected):
    files = sorted(path.as_posix() for path in folder.rglob("*") if path.is_file())
    digest = hashlib.sha256()
    for name in files:
        digest.update((folder / name).read_bytes())
    assert digest.hexdigest()[:16] == expected


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("name", ["bundle", "peaks-bundle"])
def test_every_variant_counts_as_it_did(name, backend):
    variants = json.loads((FIXTURES / name / "manifest.json").read_text())["variants"]
    for variant in (v for v in variants if v["backend"] == backend):
        precision = variant["precision"]
        counter = edgecount_runtime.load(FIXTURES / name, backend=backend, precision=precision)
        result = counter.count(FIXTURES / name / "self-test-1.png")
        assert result.count == pytest.approx(COUNTS[name], rel=0.03)
        assert (result.points is None) == (name == "bundle")


def test_the_checkpoint_has_the_weights_of_its_bundle(checkpoint, bundle):
    import torch

    from edgecount.checkpoint import load_checkpoint

    image = read_image(bundle / "self-test-1.png")
    pixels = torch.from_numpy(np.array(image)).permute(2, 0, 1)[None] / 255
    network = load_checkpoint(checkpoint).network.eval()
    with torch.no_grad():
        maps = network(pixels)
    assert float(maps[0].sum()) == pytest.approx(COUNTS["bundle"], rel=1e-3)


@pytest.mark.slow
def test_the_calibration_file_exports_without_its_images(bundle, tmp_path):
    import edgecount_export

    images = sorted(bundle.glob("self-test-*.png"))
    model, stored = bundle / "model.fp32.onnx", FIXTURES / "model.calibration"
    edgecount_export.export(
        model, stored, tmp_path / "new", validation=images, targets=["onnx"], max_drift=0.2
    )
    counter = edgecount_runtime.load(tmp_path / "new", backend="onnxruntime", precision="int8")
    assert counter.count(images[0]).count == pytest.approx(COUNTS["bundle"], rel=0.03)


def assert_counts_as_it_did(folder, backend, precision):
    result = edgecount_runtime.load(folder, backend, precision, scale=1).count(SCENE)
    expected = EXPECTED["bundle"][f"{backend} {precision}"]
    # INT8 rounds a little differently on each kind of processor, and a weak peak may go with it.
    slack = 1 if precision == "int8" else 0
    assert result.count == pytest.approx(expected["count"], abs=0.02 + 0.2 * slack)
    assert result.classes == pytest.approx(expected["classes"], abs=0.02 + 0.2 * slack)
    assert len(result.objects) == pytest.approx(expected["objects"], abs=slack)
    assert result.objects.xy.mean(axis=0) == pytest.approx(expected["centre"], abs=0.05 + 3 * slack)
    assert result.objects.size.mean(axis=0) == pytest.approx(expected["size"], abs=0.05 + slack / 2)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("precision", ["fp32", "fp16", "int8"])
def test_every_format_2_variant_finds_what_it_did(backend, precision):
    assert_counts_as_it_did(V2 / "bundle", backend, precision)


def test_a_format_2_manifest_keeps_all_that_it_says():
    stored = json.loads((V2 / "bundle" / "manifest.json").read_text())
    manifest = open_bundle(V2 / "bundle").manifest
    for key in ("stride", "halo", "exact", "outputs", "gsd", "licence", "credits", "max_drift"):
        assert getattr(manifest, key) == stored[key]
    assert manifest.class_names == stored["classes"] == ["car", "truck", "bus"]
    assert list(manifest.object_size) == stored["object_size"]
    assert [variant.passed for variant in manifest.variants] == [True] * 9
    options = edgecount_runtime.LoadOptions("onnxruntime", "int8")
    assert [check.passed for check in edgecount_runtime.verify(V2 / "bundle", options)] == [
        True
    ] * 2


def map_sums(network, inputs):
    maps = network.head.named(network.cpu().eval()(inputs))
    return {name: float(values.detach().abs().sum()) for name, values in maps.items()}


def test_a_format_2_checkpoint_gives_the_maps_that_it_did():
    import torch

    from edgecount.checkpoint import load_checkpoint

    checkpoint = load_checkpoint(V2 / "checkpoint.safetensors")
    pixels = torch.from_numpy(np.array(read_image(SCENE))).permute(2, 0, 1)[None] / 255
    assert map_sums(checkpoint.network, pixels) == pytest.approx(EXPECTED["checkpoint"], rel=1e-4)
    metadata, manifest = checkpoint.metadata, open_bundle(V2 / "bundle").manifest
    assert (metadata.readout, metadata.gsd) == ("sum", 0.12)
    assert metadata.provenance.licence == manifest.licence == "Apache-2.0"
    assert metadata.peak_threshold == manifest.locator.threshold
    assert list(checkpoint.network.head.classes) == manifest.class_names


def test_a_format_2_calibration_file_gives_the_int8_that_it_did(tmp_path):
    edgecount.export(
        *(V2 / "checkpoint.safetensors", V2 / "model.calibration", tmp_path / "new"),
        validation=[SCENE],
        targets=["onnx"],
        timed=False,
    )
    assert_counts_as_it_did(tmp_path / "new", "onnxruntime", "int8")


def test_a_teacher_s_head_gives_the_maps_that_it_did():
    import torch

    from edgecount.teacher import load_head

    head = load_head(V2 / "head.safetensors")
    features = torch.linspace(-2, 2, 32 * 64).sin().reshape(1, 32, 8, 8)
    assert map_sums(head, features) == pytest.approx(EXPECTED["head"], rel=1e-3, abs=1e-4)
    assert head.head.classes == ("car", "bus") and "CC-BY-4.0" in head.provenance.licences


def test_labels_keep_their_objects_masks_makers_and_licence():
    dataset = read_dataset(V2 / "labels")
    assert (dataset.classes, dataset.labelled_by) == (("red", "green", "blue"), "squares")
    assert dataset.provenance.licences == ("CC-BY-NC-4.0",)
    assert dataset.provenance.credits == ("Squares generated by edgecount",)
    found = [
        {
            "image": sample.image.name,
            "model_labelled": sample.model_labelled,
            **{key: getattr(sample.objects, key).tolist() for key in ("xy", "size", "class_id")},
            "region": sample.region().sum(),
        }
        for sample in dataset.split("all")
    ]
    assert found == EXPECTED["labels"]


def test_zones_divide_a_picture_as_they_did(squares):
    counter = edgecount_runtime.load(squares, "onnxruntime", zones=V2 / "zones.json")
    result = counter.count(picture((40, 40, 0), (140, 96, 1)))
    counts = {name: zone["count"] for name, zone in result.zones.items()}
    assert counts == pytest.approx({"A1": 1, "A2": 0, "lane": 1}, abs=1e-4)
    assert [result.zones[bay]["occupied"] for bay in ("A1", "A2")] == [True, False]
    assert result.spaces == {"capacity": 6, "taken": 2, "free": 4, "unknown": 0}


def test_records_are_reported_as_they_were(tmp_path):
    """Four intervals of two seconds, with a crossing in each but the second, which is a gap."""
    edgecount.report(V2 / "records.jsonl", tmp_path, time_zone="UTC")

    def column(table, key, **where):
        rows = csv.DictReader((tmp_path / f"{table}.csv").read_text("utf-8-sig").splitlines())
        cells = (row[key] for row in rows if row.items() >= where.items())
        return [float(cell) if cell else None for cell in cells]

    assert column("flow", "start", direction="out") == [0, 2, 4, 6]
    assert column("flow", "coverage", direction="out") == [0.9, 0, 1, 1]
    assert column("flow", "crossings", line="gate", direction="out") == [1, None, 0, 1]
    assert column("flow", "crossings", line="gate", direction="in") == [0, None, 1, 0]
    assert column("flow", "classes.blue", direction="out") == [0, None, 0, 1]
    assert column("occupancy", "mean", what="taken spaces") == [2, None, 2, 2]
    assert column("occupancy", "mean", what="zone lane") == [1, None, 1, 1]
    assert column("occupancy", "capacity", what="zone lane") == [4] * 4
