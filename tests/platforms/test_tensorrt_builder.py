"""NVIDIA's real parser and builder, through our build code. TensorRT-RTX needs no GPU for that.

A build shows that a graph compiles. It shows nothing of its numbers, its speed or its fusion.
"""

from dataclasses import asdict

import onnx
import onnx.parser
import pytest
import tensorrt_rtx
import torch
from torch import nn

from detectors import build_detector_bundle, draw, write_detector
from edgecount.networks import ARCHITECTURES, build
from edgecount_calibration.graph.geometry import analyse
from edgecount_calibration.quantize.qdq import write_qdq
from edgecount_calibration.quantize.schemes import TENSORRT
from edgecount_calibration.quantize.weights import rounded_layers
from edgecount_export import Convention, DetectorFile, Network
from edgecount_export.deepstream import write_deepstream
from edgecount_export.targets.tensor_rt import TensorRtTarget
from edgecount_runtime import EdgecountError
from edgecount_runtime.backends.tensor_rt import building
from edgecount_runtime.backends.tensor_rt.building import Recipe, build_plan, workspace_for
from edgecount_runtime.backends.tensor_rt.frames import FRAME_SIZES, GRAPHS, recipes
from edgecount_runtime.backends.tensor_rt.library import shared_logger
from edgecount_runtime.backends.tensor_rt.profiles import Profile, choose_profiles
from edgecount_runtime.bundle.manifest import Manifest, open_bundle
from edgecount_runtime.bundle.readout import Sum
from edgecount_runtime.bundle.shipped import shipped_names

pytestmark = pytest.mark.filterwarnings("ignore:.*no-ops in TensorRT-RTX")
PROFILES = [Profile(4, 256, 256)]


class Columns(nn.Module):
    """What users bring and our networks lack: columns, dilation, groups, resizing to a size."""

    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 13, 3, 2, 1), nn.ReLU6())
        self.near = nn.Sequential(nn.Conv2d(13, 13, 3, padding=1, groups=13), nn.PReLU())
        self.far = nn.Sequential(nn.AvgPool2d(2), nn.Conv2d(13, 8, 3, padding=2, dilation=2))
        self.head = nn.Sequential(
            nn.Conv2d(21, 8, 1), nn.ReLU(), nn.ConvTranspose2d(8, 4, 2, 2), nn.Conv2d(4, 1, 1)
        )

    def forward(self, image):
        near = self.near(self.stem(image))
        far = nn.functional.interpolate(self.far(near), near.shape[2:], mode="bilinear")
        return self.head(torch.cat([near, far], 1))


@pytest.fixture
def batched(monkeypatch):
    """For each build, whether its engine takes batches."""
    outcomes, free = [], building._free_the_batch

    def watched(network):
        outcomes.append(free(network))
        return outcomes[-1]

    monkeypatch.setattr(building, "_free_the_batch", watched)
    return outcomes


def builds(file, precision, manifest, max_memory=2 << 30, tile=None):
    """With the profiles and the workspace that the engine asks for, by default on a Jetson."""
    profiles = choose_profiles(manifest, precision, max_memory, tile)
    recipe = Recipe(file, precision, manifest.alignment, profiles, workspace_for(max_memory))
    return bool(build_plan(tensorrt_rtx, recipe)[0])


@pytest.mark.parametrize("name", sorted({*ARCHITECTURES, "columns"}))
def test_each_kind_of_network_builds_at_each_precision(name, tmp_path, batched):
    if name == "columns":
        graph = Network(Columns().eval(), Convention((0.4,) * 3, (0.2,) * 3, "bgr", 100)).graph()
    else:
        network = build(name).eval()
        graph = Network(network, outputs=network.head.outputs).graph()
    onnx.save(graph.model, tmp_path / "model.fp32.onnx")
    ranges = dict.fromkeys(graph.activations, (0.0, 6.0))
    int8 = write_qdq(graph, TENSORRT, ranges, rounded_layers(graph, TENSORRT), ("density", 1.01))
    manifest = Manifest(**asdict(analyse(graph)), readout=Sum())
    for written in TensorRtTarget().write(tmp_path, graph, int8):
        assert builds(tmp_path / written.files[0], written.precision, manifest)
    assert batched == [True] * 3


@pytest.mark.parametrize("layout", ["top-k", "yolox"])
def test_a_detector_builds_at_each_precision(layout, tmp_path):
    graph = DetectorFile(write_detector(tmp_path / "a.onnx", layout)).open([draw(64, 64)]).graph
    onnx.save(graph.model, tmp_path / "model.fp32.onnx")
    ranges = dict.fromkeys(graph.activations, (0.0, 6.0))
    int8 = write_qdq(graph, TENSORRT, ranges, rounded_layers(graph, TENSORRT), ("scores", 1.01))
    for written in TensorRtTarget().write(tmp_path, graph, int8):
        recipe = Recipe(tmp_path / written.files[0], written.precision, 8, [], is_fixed=True)
        assert build_plan(tensorrt_rtx, recipe)[0]


def test_a_graph_that_reshapes_to_one_image_is_built_without_batches(tmp_path, batched):
    model = onnx.parser.parse_model("""
        <ir_version: 7, opset_import: ["" : 13]>
        net (uint8[1, h, w, 3] image) => (float[1, 1, r, c] density)
        <int64[4] shape = {1, 0, 0, -1}> {
            pixels = Cast<to = 1>(image)
            one = Reshape(pixels, shape)
            planes = Transpose<perm = [0, 3, 1, 2]>(one)
            density = ReduceMean<axes = [1]>(planes)
        }""")
    onnx.save(model, tmp_path / "model.onnx")
    assert build_plan(tensorrt_rtx, Recipe(tmp_path / "model.onnx", "fp32", 8, PROFILES))[0]
    assert batched == [False]


@pytest.mark.parametrize("name", shipped_names())
def test_the_shipped_variants_build(name):
    bundle = open_bundle(name)
    variants = [v for v in bundle.manifest.variants if v.backend == "tensorrt"]
    assert {variant.precision for variant in variants} == {"fp32", "fp16", "int8"}
    for variant in variants:
        assert builds(bundle.model_file(variant), variant.precision, bundle.manifest)


@pytest.mark.parametrize("frame", FRAME_SIZES)
def test_the_graphs_for_nv12_frames_build(frame):
    manifest = open_bundle("vehicles-open").manifest
    wanted = recipes(manifest, frame, (1920, 1088), workspace_for(2 << 30))
    assert wanted.keys() == {path.stem for path in GRAPHS.glob("*.onnx")}
    assert all(build_plan(tensorrt_rtx, recipe)[0] for recipe in wanted.values())


def test_a_larger_budget_builds_larger_tiles():
    bundle = open_bundle("vehicles-open")
    file = bundle.folder / "tensorrt.int8.onnx"
    assert builds(file, "int8", bundle.manifest, max_memory=8 << 30, tile=4096)


@pytest.mark.parametrize("kind", ["vehicles-nano", "detector"])
def test_the_deepstream_model_builds(kind, tmp_path):
    bundle = build_detector_bundle(tmp_path / kind) if kind == "detector" else kind
    model = write_deepstream(bundle, tmp_path, (200, 150))[0]
    logger = shared_logger(tensorrt_rtx)
    builder = tensorrt_rtx.Builder(logger)
    network = builder.create_network()
    parser = tensorrt_rtx.OnnxParser(network, logger)
    assert parser.parse(model.read_bytes())
    assert builder.build_serialized_network(network, builder.create_builder_config()) is not None


def test_the_builders_reason_comes_back_in_one_line(bundle):
    with pytest.raises(EdgecountError, match=r"cannot parse .*model\.int8\.onnx \(.*Dequantize"):
        build_plan(tensorrt_rtx, Recipe(bundle / "model.int8.onnx", "int8", 16, PROFILES))
    with pytest.raises(EdgecountError, match=r"cannot build .*profile") as caught:
        build_plan(tensorrt_rtx, Recipe(bundle / "model.fp32.onnx", "fp32", 16, []))
    assert "\n" not in str(caught.value)
