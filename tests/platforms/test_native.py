"""The installed C library and its program, beside the Python runtime."""

import json
import os
import re
import subprocess
from importlib import metadata
from pathlib import Path

import cv2
import numpy as np
import pytest
import pyvips

from edgecount_runtime import count_record, load
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.bundle.shipped import shipped_names
from squares import draw_squares
from support import CPU_BACKENDS, car_park, save_image

WALKTHROUGH = Path(__file__).parents[2] / "docs/walkthroughs/firmware.md"


@pytest.fixture(scope="module")
def prefix():
    return Path(os.environ["EDGECOUNT_NATIVE"])


@pytest.fixture(scope="module")
def native(prefix):
    def run(*arguments, frames=b"", status=0):
        command = [prefix / "bin/edgecount-native", *map(str, arguments)]
        done = subprocess.run(command, input=frames, capture_output=True, check=False)
        assert done.returncode == status, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr.decode()

    return run


def nv12(rgb):
    planes = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
    colour = planes[len(rgb) :]
    colour[:] = colour.reshape(2, -1).T.reshape(colour.shape)
    return planes


def write_zones(path, *features):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def feature(kind, coordinates, **properties):
    return {"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def test_the_version_is_the_packages(prefix):
    printed = subprocess.check_output([prefix / "bin/edgecount-native", "--version"], text=True)
    assert printed.strip() == metadata.version("edgecount")


def test_the_library_is_small_and_exports_only_its_interface(prefix):
    library = prefix / "lib/libedgecount.so"
    listed = subprocess.check_output(["nm", "-D", "--defined-only", "-j", library], text=True)
    declared = re.findall(r"\b(edgecount_\w+)\(", (prefix / "include/edgecount.h").read_text())
    assert set(listed.split()) == set(declared) and library.stat().st_size < 1e6


@pytest.mark.parametrize("backend", CPU_BACKENDS)
@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_models_count_as_in_python(native, photo, name, backend):
    folder = open_bundle(name).folder
    with load(name, backend) as counter:
        for scale, tolerance in ((1, 0.001), (0.7, 0.001)):
            options = ("--backend", backend, "--scale", scale, "--tile", 384, "--self-test")
            (test, record), _ = native(photo, "-m", folder, *options)
            expected = counter.count(photo, scale=scale).count
            assert test["passed"] and record["precision"] == counter.variant.precision
            assert expected > 1 and record["count"] == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize("backend", CPU_BACKENDS)
def test_a_stream_keeps_the_whole_process_within_its_budget(prefix, backend):
    options = ["--raw", "nv12:1920x1080", "--max-memory", "96M", "--backend", backend]
    command = [prefix / "bin/edgecount-native", "-", "-m", open_bundle("vehicles").folder, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(3):
            process.stdin.write(nv12(np.tile(car_park(640, 360).image, (3, 3, 1))).tobytes())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["count"] > 1
        status = Path(f"/proc/{process.pid}/status").read_text()
    assert int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) <= 96 * 1024


def test_a_record_has_the_keys_and_values_of_counts(native, squares, tmp_path):
    image = save_image(tmp_path / "squares.png", draw_squares()[0])
    zones = write_zones(
        tmp_path / "zones.json",
        feature("Polygon", [[[0, 0], [160, 0], [160, 160], [0, 160]]], name='é"', capacity=9),
        feature("Polygon", [[[180, 20], [220, 20], [220, 60], [180, 60]]], capacity=1),
        feature("Polygon", [[[600, 0], [700, 0], [700, 50]]], name="unseen", capacity=1),
    )
    (record,), warnings = native(image, "-m", squares, "--zones", zones)
    counter = load(squares, zones=zones)
    expected = count_record(counter, str(image), counter.count(image))

    def rounded(record):
        text = json.dumps(record | {"seconds": 0, "tiles": 0})
        return json.loads(text, parse_float=lambda number: round(float(number), 3))

    assert rounded(record) == rounded(expected) and "unseen lies outside" in warnings


def test_a_stream_gives_the_crossings_of_watch(native, cli, squares, tmp_path):
    frames = np.zeros((30, 160, 240, 3), np.uint8)
    for number, frame in enumerate(frames):
        frame[4 * number :][:20, 30:50, 0] = frame[140 - 4 * number :][:20, 170:190, 1] = 255
    stream = tmp_path / "road.nv12"
    stream.write_bytes(b"".join(nv12(frame).tobytes() for frame in frames))
    line = feature("LineString", [[0, 80], [240, 80]], name="gate", forward="in", backward="out")
    options = ["-m", squares, "--raw", "nv12:240x160", "--source-fps", 10]
    options += ["--zones", write_zones(tmp_path / "zones.json", line)]
    found, _ = native("-", *options, frames=stream.read_bytes())
    with stream.open() as file:
        watched = cli("watch", "-", *options, "--count-blind", "--json", stdin=file)
    expected = [json.loads(line) for line in watched.stdout.splitlines()]

    def crossings(records):
        keys = ("line", "direction", "class", "track", "frame", "elapsed")
        return [[each[key] for key in keys] for each in records if each["type"] == "crossing"]

    assert sorted(row[1:3] for row in crossings(found)) == [["in", "red"], ["out", "green"]]
    assert crossings(found) == crossings(expected)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_counted_upright(native, squares, tmp_path, orientation):
    picture = pyvips.Image.new_from_array(draw_squares(240, 80)[0]).copy()
    picture.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    picture.jpegsave(tmp_path / "turned.jpg", Q=98)
    (record,), _ = native(tmp_path / "turned.jpg", "-m", squares, "--objects")
    found = [(each["x"], each["y"]) for each in record["objects"]]
    np.testing.assert_allclose(found, load(squares).count(tmp_path / "turned.jpg").points, atol=0.1)


@pytest.mark.parametrize(("scale", "orientation"), [(0.499, 1), (0.37, 1), (0.2, 1), (0.499, 6)])
def test_a_jpeg_is_shrunk_as_in_python(native, bundle, tmp_path, scale, orientation):
    """Its decoder does the first halvings, and drops the odd rows and columns."""
    pixels = cv2.resize(car_park().image, (round(200 / scale) * 2 + 1, round(152 / scale) * 2 + 1))
    picture = pyvips.Image.new_from_array(pixels).copy()
    picture.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    picture.jpegsave(tmp_path / "large.jpg")
    (record,), _ = native(tmp_path / "large.jpg", "-m", bundle, "--scale", scale)
    expected = load(bundle).count(tmp_path / "large.jpg", scale=scale).count
    assert expected > 1 and record["count"] == pytest.approx(expected, rel=1e-5)
    assert {record["height"], record["width"]} == set(pixels.shape[:2])


def test_a_mask_is_refused_as_a_mask(native, bundle, tmp_path):
    mask = save_image(tmp_path / "mask.png", car_park().image)
    mask.write_bytes(mask.read_bytes() + b'"[' * 4000 + b"[" * 4000)  # as a picture's bytes may be
    _, errors = native(mask, "-m", bundle, "--zones", mask, status=1)
    assert "reads no masks" in errors


def test_a_bad_input_is_one_line_and_does_not_stop_the_rest(native, bundle, tmp_path):
    good = save_image(tmp_path / "good.jpg", car_park().image)
    (tmp_path / "cut.jpg").write_bytes(good.read_bytes()[:3000])
    (tmp_path / "cut.ppm").write_bytes(b"P6 9 9 255 ")
    inputs = (tmp_path / "cut.jpg", tmp_path / "cut.ppm", tmp_path / "absent", bundle, good)
    records, errors = native(*inputs, "-m", bundle, status=1)
    assert [record["type"] for record in records] == ["error"] * 4 + ["count"]
    assert len(re.findall("^error: ", errors, re.MULTILINE)) == 4
    _, errors = native("-", "-m", bundle, "--raw", "grey:8x8", frames=bytes(70), status=1)
    assert "6 bytes into a frame" in errors


@pytest.mark.parametrize(
    "wrong",
    ["--raw nv12:9x9", "--scale -1", "--tiles 9", "--threads", "--backend x", "--min-score 2", "-"],
)
def test_wrong_usage_names_the_flag(native, bundle, wrong):
    _, errors = native("photo.jpg", "-m", bundle, *wrong.split(), status=2)
    assert f"{wrong.split()[0]} " in errors or f"{wrong.split()[0]};" in errors


def test_a_progressive_jpeg_is_charged_for_its_coefficients(native, squares, tmp_path):
    pyvips.Image.black(3000, 2000, bands=3).jpegsave(tmp_path / "large.jpg", interlace=True)
    _, errors = native(tmp_path / "large.jpg", "-m", squares, "--max-memory", "160M", status=1)
    assert "too large to hold in memory" in errors


def test_the_walk_through_compiles_and_counts(prefix, bundle, tmp_path):
    blocks = re.findall(r"```(\w+)\n(.*?)```", WALKTHROUGH.read_text(), re.DOTALL)
    source, cmake = dict(blocks)["c"], dict(blocks)["cmake"]
    compiling = next(text for _, text in blocks if text.startswith("cc ")).splitlines()[0]
    (tmp_path / "count.c").write_text(source)
    (tmp_path / "CMakeLists.txt").write_text(cmake)
    (tmp_path / "my-bundle").symlink_to(bundle)
    places = {"PKG_CONFIG_PATH": "lib/pkgconfig", "LD_LIBRARY_PATH": "lib", "CMAKE_PREFIX_PATH": ""}
    environment = os.environ | {name: str(prefix / folder) for name, folder in places.items()}

    def shell(command, **options):
        return subprocess.check_output(
            command, shell=True, cwd=tmp_path, env=environment, **options
        )

    shell(f"{compiling} -std=c99 -Wall -Wextra -Wpedantic -Werror")
    shell("cmake -B build && cmake --build build")
    frame = nv12(np.tile(car_park(640, 360).image, (2, 2, 1)))
    expected = load(bundle).count(frame, "nv12").count
    assert len(source.splitlines()) <= 20 and expected > 1
    for program in ("./count", "build/count"):
        counts = shell(program, input=2 * frame.tobytes()).split()
        assert list(map(float, counts)) == pytest.approx([expected] * 2, abs=0.06)
