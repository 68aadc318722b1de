"""Format 1 files open whole. tests/fixtures/v1 is never written again."""

import hashlib
import json

import numpy as np
import pytest

import edgecount_runtime
from support import CPU_BACKENDS, FIXTURES

COUNTS = {"bundle": 78.097, "peaks-bundle": 75}  # of self-test-1.png, as the release counted it


def test_the_stored_files_are_the_release_s():
    files = sorted(path.as_posix() for path in FIXTURES.rglob("*") if path.is_file())
    digest = hashlib.sha256()
    for name in files:
        digest.update((FIXTURES / name).read_bytes())
    assert digest.hexdigest()[:16] == "c6611aa2f7038b74"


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
    from edgecount_runtime.images import read_image

    image = read_image(bundle / "self-test-1.png")
    pixels = torch.from_numpy(np.array(image)).permute(2, 0, 1)[None] / 255
    network = load_checkpoint(checkpoint).network.eval()
    with torch.no_grad():
        maps = network(pixels)
    assert float(maps[0].sum()) == pytest.approx(COUNTS["bundle"], rel=1e-3)


def test_the_calibration_file_exports_without_its_images(bundle, tmp_path):
    import edgecount_export

    images = sorted(bundle.glob("self-test-*.png"))
    model, stored = bundle / "model.fp32.onnx", FIXTURES / "model.calibration"
    edgecount_export.export(
        model, stored, tmp_path / "new", validation=images, targets=["onnx"], max_drift=0.2
    )
    counter = edgecount_runtime.load(tmp_path / "new", backend="onnxruntime", precision="int8")
    assert counter.count(images[0]).count == pytest.approx(COUNTS["bundle"], rel=0.03)
