"""What `count` writes and prints, and that it loses nothing."""

import csv
import io
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from importlib import metadata
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from edgecount import count_files
from edgecount.data import mark_reviewed, read_dataset
from edgecount_runtime import EdgecountError, load
from scenery import box, write_zones
from squares import CLASSES, assert_same_objects, build_bundle, draw_squares
from support import save_image

IMAGE, TRUTH = draw_squares()


@pytest.fixture
def photo(tmp_path):
    return save_image(tmp_path / "images" / "a.png", IMAGE)


def count(model, photo, **options):
    overwrite = options.pop("overwrite", False)
    labels = photo.parents[1] / "labels"
    (record,) = count_files(load(model, **options), photo, points=labels, overwrite=overwrite)
    return record, labels / "a.csv"


@pytest.mark.parametrize("output", ["heatmaps", "points"])
def test_the_last_of_the_disk_is_left_free(squares, photo, tmp_path, monkeypatch, output):
    records = count_files(load(squares), [photo, photo], **{output: tmp_path / "out"})
    assert next(records)["count"] == pytest.approx(len(TRUTH))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=1e11, free=1e8))
    with pytest.raises(EdgecountError, match="the disk is nearly full"):
        next(records)
    assert [path.name[:2] for path in (tmp_path / "out").glob("a*")] == ["a."]


@pytest.mark.parametrize("classes", [CLASSES, ["=1+1", 'van, "big"', "vélo"]])
def test_points_read_back_as_labels(photo, tmp_path, classes):
    _, labels = count(build_bundle(tmp_path / ".model", classes=classes), photo)
    assert labels.read_text().startswith("x,y,class,score,width,height\n")
    assert ",=" not in labels.read_text() and len(list(labels.parent.iterdir())) == 3
    dataset = read_dataset(tmp_path)
    (sample,) = dataset.split("all")
    ids = np.array([dataset.classes.index(name) for name in classes])
    assert_same_objects(sample.objects, replace(TRUTH, class_id=ids[TRUTH.class_id]), pixels=0.02)


def test_points_keep_the_models_terms_and_say_that_it_made_them(photo, tmp_path):
    terms = {"licence": "CC-BY-NC-SA-3.0 AND MIT", "credits": ["A university"]}
    count(build_bundle(tmp_path / ".first", **terms), photo)
    mark_reviewed(tmp_path, photo)
    assert not read_dataset(tmp_path).split("all")[0].model_labelled
    count(build_bundle(tmp_path / ".second", licence="Apache-2.0"), photo, overwrite=True)
    dataset = read_dataset(tmp_path)
    assert dataset.provenance.licence == "Apache-2.0 AND CC-BY-NC-SA-3.0 AND MIT AND unspecified"
    assert dataset.provenance.credits == ("A university",)
    assert dataset.split("all")[0].model_labelled


@pytest.mark.parametrize("name", ["heat.jpg", "heat.png"])
def test_a_heat_map_holds_the_licence_and_shows_a_non_commercial_one(tmp_path, name):
    corners = []
    for licence in ("MIT", "CC-BY-NC-4.0 AND MIT"):
        counter = load(build_bundle(tmp_path / licence, licence=licence), "onnxruntime")
        counter.count(IMAGE, heatmap=tmp_path / name)
        assert f"licence: {licence}".encode() in (tmp_path / name).read_bytes()
        corners.append(cv2.imread(str(tmp_path / name))[-12:, -60:].max())
    assert corners[0] < 60 and corners[1] > 120


def test_its_own_untouched_points_are_replaced(squares, photo):
    every = count(squares, photo)[1].read_text()
    record, labels = count(squares, photo, min_score=0.75)
    assert record["type"] == "count" and set(labels.read_text().split()) < set(every.split())


@pytest.mark.parametrize("keep_time", [False, True])
def test_corrected_points_are_replaced_only_when_asked(squares, photo, keep_time):
    _, labels = count(squares, photo)
    ours, times = labels.read_text(), labels.stat()
    labels.write_text(corrected := ours.replace("red", "blue", 1))
    if keep_time:
        os.utime(labels, ns=(times.st_atime_ns, times.st_mtime_ns))
    record, _ = count(squares, photo)
    assert str(labels) in record["error"] and labels.read_text() == corrected
    assert count(squares, photo, overwrite=True)[0]["type"] == "count"
    assert labels.read_text() == ours


def test_a_copy_of_the_same_points_is_no_conflict_and_stays_protected(squares, photo):
    _, labels = count(squares, photo)
    os.utime(labels, (1e9, 1e9))
    assert count(squares, photo)[0]["type"] == "count"
    assert count(squares, photo, min_score=0.75)[0]["type"] == "error"


def test_the_command_keeps_a_persons_labels_and_counts_the_rest(cli, squares, photo, tmp_path):
    save_image(photo.with_name("b.png"), IMAGE)
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    done = cli("count", photo.parent, "-m", squares, "--points", tmp_path, "--min-score", 0.75)
    assert done.returncode == 1 and done.stderr.endswith("give --overwrite\n")
    assert (tmp_path / "a.csv").read_text() == "x,y\n1,2\n" and "[red " in done.stdout
    scores = [float(row["score"]) for row in csv.DictReader((tmp_path / "b.csv").open())]
    assert min(scores) >= 0.75 and len(scores) < len(TRUTH)


@pytest.mark.parametrize(("flag", "name"), [("--points", "a.csv"), ("--heatmap", "a.heatmap.jpg")])
def test_a_failed_write_names_the_file_and_keeps_the_old(cli, squares, photo, tmp_path, flag, name):
    earlier = tmp_path / "out" / name
    earlier.parent.mkdir()
    earlier.write_text("earlier")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    arguments = ("count", photo, "-m", squares, flag, earlier.parent, "--overwrite")
    done = cli(*arguments, preexec_fn=small_disk, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 1 and done.stderr.startswith(f"error: {earlier} cannot be written")
    assert earlier.read_text() == "earlier" and list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_standard_output_is_one_line(squares, photo):
    command = f"{sys.executable} -m edgecount count {photo} -m {squares} --json > /dev/full"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and line.startswith("error: standard output cannot be written")


@pytest.mark.parametrize("argument", ["heatmaps", "points"])
def test_a_folder_that_cannot_be_made_is_refused_before_counting(squares, photo, argument):
    with pytest.raises(EdgecountError, match="cannot be made"):
        count_files(load(squares), photo, **{argument: photo / "inside"})


def test_an_earlier_heat_map_among_the_inputs_is_not_counted(squares, photo):
    list(count_files(load(squares), photo, heatmaps=photo.parent))
    records = count_files(load(squares), sorted(photo.parent.iterdir()))
    assert [record["source"] for record in records] == [str(photo)]


def test_csv_has_a_column_for_each_class_in_each_zone(cli, squares, photo, tmp_path):
    zones = write_zones(tmp_path, {"north\xa0side": box(0, 0, 480, 80)})
    (row,) = csv.DictReader(
        io.StringIO(cli("count", photo, "-m", squares, "--zones", zones, "--csv").stdout)
    )
    expected = np.bincount(TRUTH.class_id[TRUTH.xy[:, 1] < 80], minlength=3)
    for prefix in ("", "north\xa0side."):
        found = [float(row[f"{prefix}classes.{name}"]) for name in CLASSES]
        assert found == pytest.approx(expected, abs=1e-3)


def test_a_zone_named_spaces_keeps_its_columns(cli, squares, photo, tmp_path):
    shapes = {"spaces": box(0, 0, 480, 80), "other": box(0, 80, 480, 160)}
    zones = write_zones(tmp_path, shapes, capacity=10)
    done = cli("count", photo, "-m", squares, "--zones", zones, "--csv")
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (row["zones.spaces.taken"], row["spaces.taken"]) == ("6", "12")


def test_a_geotiffs_objects_have_their_classes_and_licence_on_the_map(tmp_path):
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(0.1, 0, 5e5, 0, -0.1, 5e6)}
    with rasterio.open(tmp_path / "g.tif", "w", "GTiff", 480, 320, 3, dtype="uint8", **place) as f:
        f.write(IMAGE.transpose(2, 0, 1))
    counter = load(build_bundle(tmp_path / "model", licence="MIT"))
    list(count_files(counter, tmp_path / "g.tif", heatmaps=tmp_path, points=tmp_path))
    collection = json.loads((tmp_path / "g.geojson").read_text())
    with rasterio.open(tmp_path / "g.density.tif") as density:
        assert collection["licence"] == density.tags()["licence"] == "MIT"
    features = collection["features"]
    found = {tuple(f["properties"][key] for key in ("x", "y", "width", "class")) for f in features}
    rows = zip(TRUTH.xy.tolist(), TRUTH.size[:, 0], TRUTH.class_id, strict=True)
    assert found == {(x, y, width, CLASSES[index]) for (x, y), width, index in rows}


def test_the_version(cli):
    assert cli("--version").stdout == f"edgecount {metadata.version('edgecount')}\n"


@pytest.mark.parametrize("module", ["typer", "numpy", "onnxruntime"])
def test_ctrl_c_while_a_library_loads_is_status_130_and_silent(squares, photo, tmp_path, module):
    """A native module turns the interrupt into an ImportError, as this stand-in does."""
    (tmp_path / f"{module}.py").write_text(
        "import signal\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: raise ImportError('initialization failed')\n"
    )
    done = subprocess.run(
        [sys.executable, "-m", "edgecount", "count", photo, "-m", squares, "--backend=onnxruntime"],
        cwd=tmp_path,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        check=False,
    )
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("inputs", [None, [None], 3])
def test_inputs_that_are_no_paths_are_refused(squares, inputs):
    with pytest.raises(EdgecountError, match="`inputs` must be a path"):
        count_files(load(squares), inputs)


@pytest.mark.parametrize("scale", ["1", "0.7"])
def test_counting_a_picture_on_a_cpu_imports_nothing_that_it_does_not_need(squares, photo, scale):
    script = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
import edgecount.__main__
"""
    command = [sys.executable, "-c", script, "count", photo, "-m", squares, "--device", "CPU"]
    command += ["--scale", scale]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    unneeded = {"streams", "tracking", "telemetry", "mqtt", "geo", "tensor_rt", "diagnostics"}
    unneeded |= {"zones", "annotation_tools"}
    ours = [name for name in modules if name.startswith("edgecount_runtime.")]
    assert ours and not [name for name in ours if unneeded & set(name.split("."))]
    assert not {"cv2", "paho", "rasterio", "tensorrt", "cuda", "torch", "onnx"} & set(modules)
