"""NV12 frames through the GPU's graphs, which the double runs in ONNX Runtime, and without them."""

import gc

import numpy as np
import pytest

from detectors import build_detector_bundle
from edgecount_runtime import AllObjects, Collector, load, watch
from edgecount_runtime.backends import open_session
from edgecount_runtime.backends.tensor_rt import engine
from edgecount_runtime.backends.tensor_rt.engine import TensorRtEngine
from edgecount_runtime.backends.tensor_rt.frames import GRAPHS, MOST_PEAKS
from edgecount_runtime.bundle.manifest import open_bundle
from edgecount_runtime.bundle.readout import NearPass, PeakDecoder, Peaks
from edgecount_runtime.geometry.tiling import Box
from edgecount_runtime.images.base import ArraySource
from edgecount_runtime.images.resizing import nv12_halvings, nv12_taps
from edgecount_runtime.system.files import sha256
from squares import OUTPUTS, SPACED, build_bundle, draw_squares, passing, speckles
from support import as_nv12, car_park

PEAKS = Peaks(0.3, 1)


@pytest.fixture(scope="module")
def graphs():
    return {path.stem: open_session(path, threads=1) for path in GRAPHS.glob("*.onnx")}


def for_gpu(folder):
    manifest = open_bundle(folder).manifest
    manifest.variants[0].backend = "tensorrt"
    manifest.write(folder)
    return folder


@pytest.fixture
def counter(gpu, tmp_path):
    return load(for_gpu(build_bundle(tmp_path / "squares", readout=PEAKS)), "tensorrt")


@pytest.fixture
def both_ways(monkeypatch, caplog):
    """What a call gives with the graphs, and with the same engine when the CPU makes its tiles."""

    def call(function):
        caplog.clear()
        on_gpu = function()
        assert "the CPU prepares" not in caplog.text
        with monkeypatch.context() as patch:
            patch.setattr(TensorRtEngine, "frames", lambda *_: None)
            return on_gpu, function()

    return call


def assert_identical(found, expected):
    assert len(expected) > 0
    for name in ("xy", "size", "class_id", "score"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))


def bytes_moved(gpu, kind):
    copies = (arguments for name, arguments in gpu.calls if name == "cudaMemcpyAsync")
    return sum(size for _, _, size, way, _ in copies if way.name == f"cudaMemcpy{kind}")


def converted(graphs, frame, scale, window):
    source = ArraySource(frame, scale, "nv12")
    sizes = (source.original_width, source.original_height), (source.width, source.height)
    planes = source.nv12_planes()
    for number, times in enumerate(nv12_halvings(*sizes)):
        for _ in range(times):
            (planes[number],) = graphs["halve"].run(None, {"plane": planes[number]})
    seen = window.within(Box(0, 0, *sizes[1]))
    inputs = (*planes, *nv12_taps(*sizes, window, seen), np.float32([114]))
    names = ("luma", "chroma", "rows", "columns", "padding")
    (image,) = graphs["convert"].run(None, dict(zip(names, inputs, strict=True)))
    return image[0], source


def test_the_graphs_are_those_of_their_text():
    onnx = pytest.importorskip("onnx")
    from edgecount_export.targets.tensor_rt_rules import _OPERATORS
    from frame_graphs import compiled

    for text in GRAPHS.glob("*.onnxtxt"):
        stored, made = onnx.load(text.with_suffix(".onnx")), compiled(text)
        assert stored.graph == made.graph
        assert {node.op_type for node in stored.graph.node} <= _OPERATORS  # of TensorRT 8.6


@pytest.mark.parametrize("brightness", range(0, 256, 64))
def test_every_colour_is_converted_as_on_the_cpu(graphs, brightness):
    """Each of the 65,536 colours fills 8×8 pixels, of 64 brightnesses."""
    luma = np.tile(np.arange(64).reshape(8, 8) + brightness, (256, 256))
    colours = np.stack(np.meshgrid(*[np.arange(256).repeat(4)] * 2), axis=-1)
    frame = np.vstack([luma, colours.reshape(1024, 2048)]).astype(np.uint8)
    image, source = converted(graphs, frame, 1, Box(0, 0, 2048, 2048))
    assert np.array_equal(image, source.whole())


@pytest.mark.parametrize("scale", [1, 0.75, 2 / 3, 0.5, 0.37, 1 / 3, 0.25, 0.249, 1 / 36, 1.3, 2])
@pytest.mark.parametrize("size", [(96, 64), (202, 118), (2, 2)])
def test_any_window_at_any_scale_has_the_cpus_pixels(graphs, size, scale):
    frame = np.random.default_rng(0).integers(0, 256, (size[1] * 3 // 2, size[0]), np.uint8)
    image, source = converted(graphs, frame, scale, Box(-3, -2, 500, 300))
    whole = source.whole()
    margins = ((2, 300 - source.height), (3, 500 - source.width), (0, 0))
    assert np.array_equal(image, np.pad(whole, margins, constant_values=114))
    left, top = source.width // 3, source.height // 3
    part, _ = converted(graphs, frame, scale, Box(left, top, source.width, source.height))
    assert np.array_equal(part, whole[top:, left:])


@pytest.mark.parametrize("cells", [(1, 1), (3, 50), (40, 40), (120, 160)])
@pytest.mark.parametrize("spacing", [None, 8])
def test_peaks_and_their_ties_are_the_cpus(graphs, cells, spacing):
    rng = np.random.default_rng(1)
    maps = {name: rng.normal(size=(n, *cells)).astype(np.float32) for name, n in OUTPUTS.items()}
    maps["score"] = rng.integers(1, 5, (1, *cells)).astype(np.float32) / 4  # so that many tie
    del maps["density"]
    rule = {"faintest": np.float32([0.5]), "reach": np.float32([(spacing or np.inf) / 8])}
    (count, _), table = graphs["peaks"].run(None, maps | rule)
    expected = np.flatnonzero(PeakDecoder(0.5, 1, spacing).peaks(maps, 8))
    listed = table[: int(count)]
    places = listed[:, 0].astype(int)
    assert count == len(expected) and len(set(places)) == min(count, MOST_PEAKS)
    assert set(places) <= set(expected)
    assert np.array_equal(
        listed[:, 1:].T, np.concatenate([*maps.values()]).reshape(8, -1)[:, places]
    )


@pytest.mark.parametrize("precision", ["int8", "fp16"])
def test_the_default_model_finds_the_very_same_objects(gpu, both_ways, precision):
    counter, frame = load("vehicles-open", "tensorrt", precision), as_nv12(car_park(426, 242).image)
    found, expected = both_ways(lambda: counter.count(frame, "nv12"))
    assert_identical(found.objects, expected.objects)
    assert found.scale == expected.scale and np.array_equal(found.density, expected.density)


def test_a_frame_goes_in_as_it_is_and_only_its_objects_come_back(gpu, counter):
    frame = as_nv12(draw_squares(640, 400)[0])
    counter.count(frame, "nv12")
    builds = gpu.builds
    gpu.calls.clear()
    assert counter.count(frame, "nv12").count == 40
    assert bytes_moved(gpu, "HostToDevice") < 1.1 * frame.nbytes
    assert bytes_moved(gpu, "DeviceToHost") < 2000
    counter.count(frame[:300, :320], "nv12", scale=0.4)
    assert gpu.builds == builds and "cudaMalloc" not in {name for name, _ in gpu.calls}


@pytest.mark.parametrize(
    "changes",
    [
        {"readout": PEAKS, "near_pass": NearPass(0.3, 60)},
        {"readout": Peaks(0.3, 2)},
        {"readout": PEAKS, "outputs": {"density": 1, "score": 1, "offset": 2}, "classes": ["a"]},
        {"readout": PEAKS, "outputs": {"density": 1, "score": 1}, "classes": ["a"]},
        {},
    ],
    ids=["near", "wide peaks", "dots", "no offsets", "sum"],
)
def test_tiles_of_a_frame_with_a_pitch(gpu, both_ways, changes, tmp_path):
    folder = build_bundle(tmp_path / "squares", **changes)
    if "outputs" in changes:
        onnx = pytest.importorskip("onnx")
        manifest, file = open_bundle(folder).manifest, folder / "model.fp32.onnx"
        model = onnx.load(file)
        del model.graph.output[len(changes["outputs"]) :]
        onnx.save(model, file)
        manifest.variants[0].files = {file.name: sha256(file)}
        manifest.write(folder)
    image = draw_squares(402, 242)[0]
    image[120:220, 280:380] = (0, 240, 0)
    frame = np.pad(as_nv12(image), ((0, 0), (0, 110)), constant_values=200)[:, :402]
    counter = load(for_gpu(folder), "tensorrt", tile=200)
    found, expected = both_ways(lambda: counter.count(frame, "nv12", scale=0.9))
    assert_identical(found.objects, expected.objects)
    assert found.count == expected.count and found.tiles == expected.tiles > 1
    assert "near_pass" not in changes or found.objects.size.max() > 90


@pytest.mark.parametrize("size", [(120, 90), (480, 320)], ids=["padded", "sliced"])
def test_a_detector_gets_its_tiles_likewise(gpu, both_ways, size, tmp_path):
    counter = load(for_gpu(build_detector_bundle(tmp_path / "boxes")), "tensorrt")
    frame = as_nv12(draw_squares(*size, faintest=200)[0])
    found, expected = both_ways(lambda: counter.count(frame, "nv12"))
    assert_identical(found.objects, expected.objects)
    assert list(counter.engine._frames.agrees.values()) == [True]


def test_neighbours_are_parted_as_on_the_cpu(gpu, both_ways, tmp_path):
    counter = load(for_gpu(build_bundle(tmp_path / "a", readout=SPACED)), "tensorrt", tile=120)
    found, expected = both_ways(lambda: counter.count(as_nv12(speckles()), "nv12"))
    assert_identical(found.objects, expected.objects)


def test_more_peaks_than_the_graph_lists_are_all_counted(gpu, both_ways, tmp_path):
    """Noise has a faint peak in about every ninth cell."""
    counter = load(for_gpu(build_bundle(tmp_path / "a", readout=Peaks(0.003, 1))), "tensorrt")
    levels = np.random.default_rng(0).integers(30, 256, (100, 120, 1), np.uint8)
    frame = as_nv12(levels.repeat(8, 0).repeat(8, 1).repeat(3, 2))
    found, expected = both_ways(lambda: counter.count(frame, "nv12"))
    assert found.count > MOST_PEAKS
    assert_identical(found.objects, expected.objects)


def test_a_collector_gets_the_pixels_and_the_faint_peaks_that_it_asks_for(counter, both_ways):
    class Pixels(Collector):
        def add_pixels(self, tile, pixels):
            self.pixels = pixels.copy()

    frame = as_nv12(draw_squares(faintest=22, seed=3)[0] // 2)

    def collect():
        counter.count(frame, "nv12", collectors=(both := [AllObjects(0.01), Pixels()]))
        return both

    (faint, seen), (expected, pixels) = both_ways(collect)
    assert faint.objects.score.min() < 0.1 and np.array_equal(seen.pixels, pixels.pixels)
    assert_identical(faint.objects, expected.objects)


def test_a_stream_gives_the_same_records(gpu, both_ways, tmp_path):
    line = {"geometry": {"type": "LineString", "coordinates": [[100, 96], [192, 96]]}}
    zones = {"type": "FeatureCollection", "features": [line | {"properties": {"name": "gate"}}]}
    folder = for_gpu(build_bundle(tmp_path / "squares", surest_side=24, readout=PEAKS))
    counter = load(folder, "tensorrt", zones=zones, zones_size=(192, 192))

    def records():
        frames = map(as_nv12, passing())
        found = watch(counter, frames, pixel_format="nv12", source_fps=10)
        keys = ("type", "frame", "count", "scale", "direction", "class")
        return [[record.get(key) for key in keys] for record in found]

    found, expected = both_ways(records)
    assert found == expected and "crossing" in [row[0] for row in found]


@pytest.mark.parametrize("fault", ["wrong-image", "wrong-half", "wrong-peaks"])
def test_a_gpu_that_computes_otherwise_is_noticed(counter, monkeypatch, caplog, fault):
    monkeypatch.setenv("DOUBLE_FAULT", fault)
    image = draw_squares(sides=(24, 28), faintest=200)[0]
    image[:8, :8] = 12
    counts = [counter.count(as_nv12(image), "nv12", scale=0.5).count for _ in range(2)]
    assert counts == [counter.count(image, scale=0.5).count] * 2
    assert caplog.text.count("differ from the CPU's") == 1


@pytest.mark.parametrize("cause", ["cannot build", "raise `max_memory`", "up to 64×64"])
def test_without_the_graphs_the_cpu_prepares_frames_and_says_so(
    gpu, counter, monkeypatch, caplog, cause
):
    if cause == "cannot build":
        monkeypatch.setenv("DOUBLE_FAULT", "unbuildable")
    elif cause == "up to 64×64":
        monkeypatch.setattr(engine, "FRAME_SIZES", ((64, 64),))
    else:
        counter.budget.spent = counter.budget.limit - counter.engine.unseen_memory - (40 << 20)
    gc.collect()
    blocks, frame = len(gpu.device), as_nv12(draw_squares()[0])
    assert [counter.count(frame, "nv12").count for _ in range(2)] == [24, 24]
    assert caplog.text.count("the CPU prepares") == 1 and cause in caplog.text
    caplog.clear()
    gc.collect()
    assert len(gpu.device) == blocks


def test_the_graphs_memory_is_charged_and_given_back(gpu, counter):
    before = counter.engine.memory(64, 64)
    counter.count(as_nv12(draw_squares()[0]), "nv12")
    assert counter.engine.memory(64, 64) > before + 3 * 1920 * 1080
    counter.close()
    gc.collect()
    assert not gpu.device and not gpu.pinned
