"""DeepStream's box parser, compiled against a double of its header, beside the runtime."""

import configparser
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from detectors import build_detector_bundle
from edgecount_export import write_deepstream
from edgecount_export.box_parser import parser_files
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.backends import open_session
from edgecount_runtime.bundle import Peaks, open_bundle
from edgecount_runtime.bundle.readout import NearPass, PeakDecoder
from edgecount_runtime.images import open_image
from squares import OUTPUTS, build_bundle, draw_squares
from support import car_park

DOUBLE = Path(__file__).with_name("deepstream")

pytestmark = pytest.mark.skipif(
    not (shutil.which("make") and shutil.which("g++")), reason="it needs make and g++"
)


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk")
    shutil.copytree(DOUBLE, folder / "sources/includes")
    command = ["g++", "-std=c++17", DOUBLE / "nvinfer.cpp", "-o", folder / "nvinfer", "-ldl"]
    subprocess.run(command, check=True)
    return folder


class Nvinfer:
    """What DeepStream does with a folder, by its nvinfer.txt."""

    def __init__(self, sdk, folder):
        self._sdk, self._folder, self.settings = sdk, folder, configparser.ConfigParser()
        self.settings.read(folder / "nvinfer.txt")
        flags = {"DEEPSTREAM": str(sdk), "CXXFLAGS": "-Wall -Wextra -Werror"}
        subprocess.run(
            ["make", "-sC", "edgecount_parser"], cwd=folder, env=os.environ | flags, check=True
        )

    def objects(self, picture):
        _, height, width = map(int, self.settings["property"]["infer-dims"].split(";"))
        pixels = np.zeros((1, 3, height, width), np.float32)
        pixels[0, :, : picture.shape[0], : picture.shape[1]] = picture.transpose(2, 0, 1)
        session = open_session(self._folder / self.settings["property"]["onnx-file"], 1)
        results = session.run(None, {session.get_inputs()[0].name: pixels})
        names = (each.name for each in session.get_outputs())
        return self.parse(dict(zip(names, results, strict=True)))

    def parse(self, outputs):
        own = self.settings["property"]
        command = [self._sdk / "nvinfer", self._folder / own["custom-lib-path"]]
        command += [own["parse-bbox-func-name"], own["num-detected-classes"]]
        command += [self.settings["class-attrs-all"]["pre-cluster-threshold"]]
        data = b"".join(
            f"{n} {each.size} ".encode() + each.tobytes() for n, each in outputs.items()
        )
        done = subprocess.run(command, input=data, capture_output=True, check=False)
        if done.returncode:
            return done.stderr.decode()
        return np.array(done.stdout.split(), float).reshape(-1, 7)


def assert_same_boxes(rows, objects, size, pixels=0.01):
    corners = objects.xyxy.clip(0, (*size, *size))
    expected = np.column_stack([corners, objects.class_id, objects.score, 0 * objects.score])
    expected = expected[(corners[:, 2:] > corners[:, :2]).all(axis=1)]
    assert len(rows) == len(expected) > 0
    nearest = np.abs(expected[:, None] - rows).sum(axis=2).argmin(axis=1)
    np.testing.assert_allclose(rows[nearest, :4], expected[:, :4], atol=pixels)
    np.testing.assert_allclose(rows[nearest, 4:], expected[:, 4:], atol=pixels / 10)


def test_the_default_model_gives_the_runtimes_boxes(sdk, tmp_path):
    write_deepstream("vehicles-open", tmp_path, (416, 300))
    image, nvinfer = car_park(416, 300).image, Nvinfer(sdk, tmp_path)
    expected = load("vehicles-open", "onnxruntime", "fp32").count(image, scale=1).objects
    assert_same_boxes(nvinfer.objects(image), expected, (416, 300))
    labels = tmp_path / nvinfer.settings["property"]["labelfile-path"]
    assert labels.read_text().splitlines() == open_bundle("vehicles-open").manifest.class_names


def test_a_near_object_replaces_its_parts(sdk, tmp_path):
    bundle = build_bundle(tmp_path / "near", readout=Peaks(0.3, 1), near_pass=NearPass(0.34, 80))
    write_deepstream(bundle, tmp_path, (480, 320))
    image = draw_squares()[0]
    image[160:, 240:] = 0
    image[196:296, 316:416, 1] = 240
    expected = load(bundle, "onnxruntime").count(image).objects
    assert expected.size.max() > 90
    assert_same_boxes(Nvinfer(sdk, tmp_path).objects(image), expected, (480, 320), pixels=0.5)


def with_parser_for(manifest, size, folder, sdk):
    """The folder's files, with a parser for other outputs than its model's."""
    for name, content in parser_files(manifest, size, size).items():
        (folder / name).write_bytes(content)
    return Nvinfer(sdk, folder)


def test_a_spacing_parts_neighbours_as_in_the_runtime(sdk, tmp_path):
    readout, rng = Peaks(0.3, 1, spacing=0.35), np.random.default_rng(0)
    write_deepstream(build_bundle(tmp_path / "spaced", readout=readout), tmp_path, (240, 160))
    ranges = {"score": (0, 1), "offset": (-2, 2), "log_size": (2, 4.5), "class_logits": (0, 1)}
    maps = {
        name: rng.uniform(*each, (OUTPUTS[name], 20, 30)).astype(np.float32)
        for name, each in ranges.items()
    }
    maps["score"] = maps["score"].round(1)  # so that many tie
    maps["score"][maps["score"] < 0.35] = 0
    expected = readout.decoder.objects(maps, 8)
    expected.xy.clip(0, (239.5, 159.5), out=expected.xy)
    assert_same_boxes(Nvinfer(sdk, tmp_path).parse(maps), expected, (240, 160))


def test_ties_and_dots_are_read_as_in_the_runtime_and_a_wrong_engine_is_refused(sdk, tmp_path):
    bundle = build_bundle(
        tmp_path / "dots", locator=PeakDecoder(0.3, 2), classes=["a;b\nc", "d", "e"]
    )
    write_deepstream(bundle, tmp_path, (240, 160))
    assert (tmp_path / "edgecount_parser/labels.txt").read_text() == "a b c\nd\ne\n"
    manifest = open_bundle(bundle).manifest
    manifest.outputs = {"density": 1, "score": 1}
    nvinfer = with_parser_for(manifest, (240, 160), tmp_path, sdk)
    score = np.random.default_rng(0).integers(0, 5, (1, 20, 30)).astype(np.float32) / 4
    expected = manifest.locator.objects({"score": score}, 8)
    expected.size[:] = 32
    assert_same_boxes(nvinfer.parse({"score": score}), expected, (240, 160))
    assert "run make again" in nvinfer.parse({"score": score[:, 1:]})
    assert "not finite" in nvinfer.parse({"score": score * np.nan})


@pytest.mark.parametrize(("frame", "centred"), [((512, 288), True), ((200, 120), False)])
def test_a_detector_gives_the_runtimes_boxes(sdk, tmp_path, frame, centred):
    bundle = build_detector_bundle(tmp_path / "boxes", centred=centred, shrinks_up_to=1000)
    write_deepstream(bundle, tmp_path, frame)
    image, counter = np.zeros((*frame[::-1], 3), np.uint8), load(bundle, "onnxruntime")
    image[:24, 20:44, 0] = image[-50:-22, -40:-12, 2] = 250
    with open_image(image, counter.scaling) as opened:
        source = opened.source()
    found = Nvinfer(sdk, tmp_path).objects(source.whole())
    expected = counter.count(image).objects.scaled(source.scale)
    assert len(found) == 2
    assert_same_boxes(found, expected, (source.width, source.height))


@pytest.mark.parametrize("rows", [4, 5], ids=["upright", "oriented"])
def test_crowded_boxes_are_suppressed_as_in_the_runtime(sdk, tmp_path, rows):
    bundle = build_detector_bundle(tmp_path / "boxes", iou=0.3, same_class_iou=0.5)
    write_deepstream(bundle, tmp_path, size := (256, 192))
    manifest, rng = open_bundle(bundle).manifest, np.random.default_rng(0)
    manifest.outputs["boxes"], count = rows, manifest.readout.candidates
    boxes = rng.uniform((-20, -20, 10, 10, -2), (280, 210, 60, 60, 2), (count, 5)).T[:rows]
    maps = {"boxes": boxes, "scores": rng.random((3, count)).round(2) ** 3}
    maps = {name: np.ascontiguousarray(each, np.float32) for name, each in maps.items()}
    found = with_parser_for(manifest, size, tmp_path, sdk).parse(maps)
    assert len(found) < count / 2
    assert_same_boxes(found, manifest.readout.objects(maps), size)


def test_a_detector_that_would_slice_is_refused(tmp_path):
    bundle = build_detector_bundle(tmp_path / "boxes")
    with pytest.raises(EdgecountError, match="slices frames of 1920×1080"):
        write_deepstream(bundle, tmp_path / "out", (1920, 1080))
    assert not (tmp_path / "out").exists()


def test_a_model_that_only_sums_has_no_parser_and_leaves_none_behind(bundle, squares, tmp_path):
    write_deepstream(squares, tmp_path, (64, 64))
    (tmp_path / "edgecount_parser/libedgecount_parser.so").touch()
    written = write_deepstream(bundle, tmp_path, (64, 64))
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(written)
    assert "network-type=100" in (tmp_path / "nvinfer.txt").read_text()
