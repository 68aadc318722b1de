"""The installed C library and its program, beside the Python runtime."""

import csv
import json
import os
import re
import signal
import subprocess
from importlib import metadata
from pathlib import Path

import cv2
import numpy as np
import pytest
import pyvips

from edgecount_runtime import count_record, load, watch
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.bundle.readout import Peaks
from edgecount_runtime.bundle.shipped import shipped_names
from squares import build_bundle, draw_squares, passing, picture
from support import CPU_BACKENDS, as_nv12, car_park, save_image

WALKTHROUGH = Path(__file__).parents[2] / "docs/firmware.md"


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


def write_zones(path, *features):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def feature(kind, coordinates, **properties):
    return {"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}


def rounded(record, *ignored):
    text = json.dumps({key: record[key] for key in record if key not in ignored})
    return json.loads(text, parse_float=lambda number: round(float(number), 3))


@pytest.fixture
def road(tmp_path):
    line = feature("LineString", [[100, 96], [192, 96]], name="gate", forward="in", backward="out")
    bay = feature("Polygon", [[[20, 20], [60, 20], [60, 60], [20, 60]]], name="bay", capacity=1)
    return write_zones(tmp_path / "road.json", line, bay)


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
    command = [
        prefix / "bin/edgecount-native",
        "-",
        "-m",
        open_bundle("vehicles-open").folder,
        *options,
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(3):
            process.stdin.write(as_nv12(np.tile(car_park(640, 360).image, (3, 3, 1))).tobytes())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["count"] > 1
        status = Path(f"/proc/{process.pid}/status").read_text()
    assert int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) <= 96 * 1024


@pytest.mark.parametrize("changes", [{}, {"readout": Peaks(0.3, 1)}], ids=["sum", "peaks"])
def test_a_record_has_the_keys_and_values_of_counts(native, changes, tmp_path):
    squares = build_bundle(tmp_path / "squares", **changes)
    image = save_image(tmp_path / "squares.png", draw_squares()[0])
    zones = write_zones(
        tmp_path / "zones.json",
        feature("Polygon", [[[0, 0], [160, 0], [160, 160], [0, 160]]], name='é"', capacity=9),
        feature("Polygon", [[[180, 20], [220, 20], [220, 60], [180, 60]]], capacity=1),
        feature("Polygon", [[[490, 0], [520, 0], [520, 50]]], name="unseen", capacity=1),
        feature("Polygon", [[[440, 0], [520, 0], [520, 80], [440, 80]]], name="half", capacity=8),
    )
    (record,), warnings = native(image, "-m", squares, "--zones", zones)
    counter = load(squares, zones=zones)
    expected = count_record(counter, str(image), counter.count(image))
    assert rounded(record, "seconds", "tiles") == rounded(expected, "seconds", "tiles")
    assert "unseen lies outside" in warnings and "has no image_size" in warnings


def test_a_stream_gives_the_crossings_of_watch(native, cli, squares, tmp_path):
    frames = np.zeros((30, 160, 240, 3), np.uint8)
    for number, frame in enumerate(frames):
        frame[4 * number :][:20, 30:50, 0] = frame[140 - 4 * number :][:20, 170:190, 1] = 255
    stream = tmp_path / "road.nv12"
    stream.write_bytes(b"".join(as_nv12(frame).tobytes() for frame in frames))
    line = feature("LineString", [[0, 80], [240, 80]], name="gate", forward="in", backward="out")
    options = ["-m", squares, "--raw", "nv12:240x160", "--source-fps", 10]
    options += ["--zones", write_zones(tmp_path / "zones.json", line), "--count-blind"]
    found, _ = native("-", *options, frames=stream.read_bytes())
    with stream.open() as file:
        watched = cli("watch", "-", *options, "--json", stdin=file)
    expected = [json.loads(line) for line in watched.stdout.splitlines()]

    def crossings(records):
        keys = ("line", "direction", "class", "track", "frame", "elapsed")
        return [[each[key] for key in keys] for each in records if each["type"] == "crossing"]

    assert sorted(row[1:3] for row in crossings(found)) == [["in", "red"], ["out", "green"]]
    assert crossings(found) == crossings(expected)


@pytest.mark.parametrize("every_frame", [False, True])
def test_a_stream_gives_the_records_of_watch(native, squares, road, every_frame):
    frames = [*passing(), *[np.zeros_like(picture())] * 3, *[picture((40, 40, 1))] * 19]
    corners = [[0, 0], [192, 0], [192, 192], [0, 192]]
    ground = [{"pixel": [x, y], "metres": [x / 8, -y / 8]} for x, y in corners]
    road.write_text(json.dumps(json.loads(road.read_text()) | {"ground": ground}))
    times = {"source_fps": 20, "interval": 1, "hold": 0.35}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in times.items()]
    options = ["-m", squares, "--raw", "rgb:192x192", "--zones", road, *flags]
    options += ["--every-frame"] * every_frame
    found, _ = native("-", *options, frames=np.array(frames).tobytes())
    expected = watch(load(squares, zones=road), frames, every_frame=every_frame, **times)
    ignored = (
        "source",
        "seconds",
        "tiles",
        "time",
        "dropped",
        "totals",
        "id",
        "vehicle",
    )
    assert [rounded(each, *ignored) for each in found] == [
        rounded(each, *ignored) for each in expected if each["type"] != "view"
    ]
    (crossing,) = [each for each in found if each["type"] == "crossing"]
    assert crossing["speed"] == pytest.approx(72, abs=1) and crossing["id"] == crossing["vehicle"]
    assert {each["type"] for each in found} == {"count", "gap", "crossing", "flow"}
    assert [each["spaces"]["unknown"] for each in found if each["type"] == "gap"] == [1, 1, 1]


def test_a_report_gives_the_movements_of_its_records(native, cli, squares, tmp_path):
    arms = [feature("LineString", [[100, y], [192, y]], name=f"arm-{y}") for y in (70, 120)]
    options = ["-m", squares, "--raw", "rgb:192x192", "--source-fps", 10]
    options += ["--zones", write_zones(tmp_path / "arms.json", *arms)]
    records, _ = native("-", *options, frames=np.array(passing() + passing(-1)).tobytes())
    (tmp_path / "records.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records))
    cli("report", tmp_path / "records.jsonl", "-o", tmp_path / "report")
    with (tmp_path / "report/turns.csv").open(encoding="utf-8-sig") as file:
        turns = [(row["from"], row["to"]) for row in csv.DictReader(file) if row["count"] == "1"]
    assert sorted(turns) == [("arm-120", "arm-70"), ("arm-70", "arm-120")]


def test_lines_need_a_rate_that_traffic_can_be_followed_at(native, squares, road):
    options = ["-", "-m", squares, "--raw", "rgb:192x192", "--zones", road]
    frames = np.array(passing()[:6]).tobytes()
    assert "give --source-fps" in native(*options, frames=frames, status=2)[1]
    records, errors = native(*options, "--source-fps", 0.4, frames=frames, status=1)
    (flow,) = [each for each in records if each["type"] == "flow"]
    assert "2.5 s apart" in errors and flow["lines"]["gate"]["forward"] is None


def test_pictures_have_no_bearing_on_each_other(native, squares, road, tmp_path):
    images = [picture((40, 40, 0)), picture(), np.zeros_like(picture()), picture((40, 40, 0))]
    paths = [save_image(tmp_path / f"{n}.png", image) for n, image in enumerate(images)]
    records, _ = native(*paths, "-m", squares, "--zones", road)
    assert [record["spaces"]["taken"] for record in records] == [1, 0, 0, 1]


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_a_signal_loses_no_waiting_crossing(prefix, squares, road, number):
    options = ["-m", squares, "--raw", "rgb:192x192", "--zones", road, "--source-fps", "10"]
    options += ["--every-frame"]
    command = ["env", "--default-signal", prefix / "bin/edgecount-native", "-", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for frame in passing():
            process.stdin.write(frame.tobytes())
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["type"] == "count"
        process.send_signal(number)
        rest = process.communicate()[0].splitlines()
    assert [json.loads(line)["type"] for line in rest] == ["crossing", "flow"]
    assert process.returncode == 130


def test_a_png_whose_pixels_would_be_lost_is_refused(native, squares, tmp_path):
    image = draw_squares(160, 80)[0]
    deep, nothing = image.astype(np.uint16), np.zeros_like(image[..., :1])
    pictures = {"12-bit": deep * 16, "thermal": deep + 40000, "padded": np.dstack([image, nothing])}
    pictures |= {"16-bit": deep * 257, "opaque": np.dstack([image, nothing + 255])}
    for name, pixels in pictures.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), pixels)
    records, _ = native(*(tmp_path / f"{name}.png" for name in pictures), "-m", squares, status=1)
    assert [record["type"] for record in records] == ["error"] * 3 + ["count"] * 2
    assert [record["count"] for record in records[3:]] == pytest.approx([2, 2], abs=1e-3)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["turned.jpg", "turned.png"])
def test_a_picture_is_counted_upright(native, squares, tmp_path, name, orientation):
    image = pyvips.Image.new_from_array(draw_squares(240, 80)[0]).copy()
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    image.write_to_file(tmp_path / name, Q=98)
    (record,), _ = native(tmp_path / name, "-m", squares, "--objects")
    found = [(each["x"], each["y"]) for each in record["objects"]]
    assert record["width"] == (240 if orientation < 5 else 80)
    np.testing.assert_allclose(found, load(squares).count(tmp_path / name).points, atol=0.1)


@pytest.mark.parametrize(("scale", "orientation"), [(0.499, 1), (0.37, 1), (0.2, 1), (0.499, 6)])
def test_a_jpeg_is_shrunk_as_in_python(native, bundle, tmp_path, scale, orientation):
    """Its decoder does the first halvings, and drops the odd rows and columns."""
    pixels = cv2.resize(car_park().image, (round(200 / scale) * 2 + 1, round(152 / scale) * 2 + 1))
    image = pyvips.Image.new_from_array(pixels).copy()
    image.set_type(pyvips.GValue.gint_type, "orientation", orientation)
    image.jpegsave(tmp_path / "large.jpg")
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
    frame = as_nv12(np.tile(car_park(640, 360).image, (2, 2, 1)))
    expected = load(bundle).count(frame, "nv12").count
    assert len(source.splitlines()) <= 20 and expected > 1
    for program in ("./count", "build/count"):
        counts = shell(program, input=2 * frame.tobytes()).split()
        assert list(map(float, counts)) == pytest.approx([expected] * 2, abs=0.06)
