import json
import platform
import shutil
import sys

import pytest

from edgecount_runtime import BundleError, EdgecountError, load
from edgecount_runtime.bundle import ObjectClass, Variant, class_table, open_bundle
from squares import build_bundle
from support import CPU_BACKENDS, car_park


@pytest.fixture
def copy(bundle, tmp_path):
    return shutil.copytree(bundle, tmp_path / "bundle")


def edit(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def chosen(*arguments, **options):
    keys = load(*arguments, **options).describe()
    return keys["backend"], keys["precision"]


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("precision", ["fp32", "int8"])
@pytest.mark.parametrize("name", ["bundle", "peaks_bundle"])
def test_version_1_bundles_give_the_counts_they_were_stored_with(request, name, backend, precision):
    folder = request.getfixturevalue(name)
    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["format_version"] == 1
    counter = load(folder, backend, precision)
    counts = [counter.count(folder / scene["file"]).count for scene in manifest["self_test"]]
    stored = [scene["count"] for scene in manifest["self_test"]]
    assert min(stored) > 10
    assert counts == pytest.approx(stored, rel=1e-4 if precision == "fp32" else 0.05)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(format_version=99, variants="new"), "version 99.*upgrade"),
        (lambda m: m.update(readout={"kind": "masks"}), "unknown read-out 'masks'"),
        (lambda m: m.update(stride=0), "damaged"),
        (lambda m: m.update(halo=7), "damaged"),
        (lambda m: m.update(halo=2**30), "damaged.*halo"),
        (lambda m: m.update(format_version=0), "damaged.*format_version"),
        (lambda m: m.update(classes=[3]), "damaged.*classes"),
        (lambda m: m.update(exact=False, tile=8), "all halo"),
        (lambda m: m.pop("alignment"), "damaged"),
        (lambda m: m["variants"][0].update(files={"../outside.onnx": "0"}), "damaged"),
    ],
)
def test_a_bad_manifest_is_refused(copy, change, message):
    edit(copy, change)
    with pytest.raises(BundleError, match=message):
        load(copy)


def test_a_manifest_may_start_with_a_byte_order_mark(bundle, copy):
    (copy / "manifest.json").write_bytes(b"\xef\xbb\xbf" + (copy / "manifest.json").read_bytes())
    assert open_bundle(copy).manifest == open_bundle(bundle).manifest


def test_well_known_classes_are_known_by_their_synonyms():
    assert class_table(["Lorry", "pedestrian", "ring"]) == [
        ObjectClass("Lorry", long=True, parks=True),
        ObjectClass("pedestrian", long=False, parks=False),
        ObjectClass("ring", long=False, parks=True),
    ]
    assert class_table(["person"]) == [ObjectClass("person", parks=True)]


def test_format_2_gets_a_table_in_which_the_same_classes_are_long(tmp_path):
    folder = build_bundle(tmp_path)
    edit(folder, lambda m: m.update(format_version=2, classes=["bus", "lorry", "person"]))
    manifest = open_bundle(folder).manifest
    rows = [(row.name, row.long, row.parks) for row in manifest.classes]
    assert rows == [("bus", True, True), ("lorry", False, True), ("person", False, False)]
    manifest.write(folder)
    assert open_bundle(folder).manifest == manifest


@pytest.mark.parametrize(("activations", "tile"), [(2, 2048), (128, 440), (1e6, 88)])
def test_an_inexact_network_always_has_a_tile(tmp_path, activations, tile):
    folder = build_bundle(tmp_path, activations_per_pixel=activations)
    assert open_bundle(folder).manifest.tile is None
    edit(folder, lambda m: m.update(exact=False))
    assert open_bundle(folder).manifest.tile == tile


def test_only_fp32_loads_by_default_without_a_verdict():
    def loads(precision, passed):
        files = {"model.onnx": "0"}
        return Variant(backend="", precision=precision, files=files, passed=passed).loads_by_default

    assert loads("int8", True) and loads("fp32", None)
    assert not (loads("int8", None) or loads("fp16", None) or loads("fp32", False))


def test_unknown_keys_and_back_ends_are_ignored(bundle, copy):
    future = {"backend": "npu", "precision": "int4", "files": {"x": "0"}}
    edit(copy, lambda m: m.update(colour="blue", variants=[future, *m["variants"]]))
    assert load(copy).count(car_park().image).count == load(bundle).count(car_park().image).count


def test_damaged_and_missing_files_are_errors_not_fallbacks(copy):
    model = copy / "model.int8.onnx"
    model.write_bytes(model.read_bytes()[:-1] + b"x")
    with pytest.raises(BundleError, match="SHA-256"):
        load(copy, "onnxruntime")
    model.unlink()
    with pytest.raises(BundleError, match="missing"):
        load(copy, "onnxruntime")
    (copy / "manifest.json").write_bytes(b'{"format_ver\xff')
    with pytest.raises(BundleError, match="damaged"):
        load(copy)


def test_a_folder_that_is_no_bundle(tmp_path):
    with pytest.raises(BundleError, match="not a bundle"):
        load(tmp_path)


@pytest.mark.parametrize(("machine", "best"), [("x86_64", -1), ("aarch64", 0)])
def test_the_default_variant_suits_the_platform(bundle, monkeypatch, machine, best):
    load(bundle)  # the libraries look at the machine too, when they are first imported
    monkeypatch.setattr(platform, "machine", lambda: machine)
    assert chosen(bundle) == (CPU_BACKENDS[best], "int8")


def test_a_missing_back_end_is_skipped_unless_named(bundle, monkeypatch):
    monkeypatch.setitem(sys.modules, "openvino", None)
    assert chosen(bundle) == ("onnxruntime", "int8")
    with pytest.raises(EdgecountError, match=r'pip install "\.\[openvino\]"'):
        load(bundle, "openvino")


def test_a_failed_variant_runs_only_when_named(copy, caplog):
    edit(copy, lambda m: [v.update(passed=v["precision"] != "int8") for v in m["variants"]])
    assert chosen(copy, "onnxruntime") == ("onnxruntime", "fp32")
    assert chosen(copy, "onnxruntime", "int8") == ("onnxruntime", "int8")
    assert "failed its drift gate" in caplog.text


def test_counting_writes_nothing_to_the_bundle(copy):
    before = {path: path.stat().st_mtime_ns for path in copy.rglob("*")}
    load(copy).count(car_park().image)
    assert before == {path: path.stat().st_mtime_ns for path in copy.rglob("*")}
