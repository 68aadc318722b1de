"""The TensorRT variants, the rules that they are held to, and the files for DeepStream."""

import configparser
import struct

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

from edgecount_calibration.file import Option, load_calibration
from edgecount_calibration.graph.graph import Graph, Runner
from edgecount_calibration.quantize.schemes import CPU, TENSORRT
from edgecount_export import GateError, export
from edgecount_export.bundle.write import write_variants
from edgecount_export.deepstream import write_deepstream
from edgecount_export.targets import choose_targets
from edgecount_export.targets.tensor_rt_rules import broken_rules
from edgecount_runtime import EdgecountError, load
from edgecount_runtime.backends.onnx_runtime import open_session
from edgecount_runtime.bundle.manifest import open_bundle
from support import FIXTURES, car_park

CALIBRATION = FIXTURES / "model.calibration"
SCENES = [car_park(seed=seed).image for seed in range(6)]


def quantized(scheme):
    calibration = load_calibration(CALIBRATION)
    return calibration.quantize(scheme, calibration.record.fits[scheme.name].options[0])


@pytest.fixture(scope="module")
def report(bundle, tmp_path_factory):
    return export(
        bundle / "model.fp32.onnx",
        CALIBRATION,
        tmp_path_factory.mktemp("tensorrt") / "bundle",
        validation=[car_park().image],
        targets=["tensorrt"],
    )


def test_the_report_calls_the_variants_simulated(report):
    assert [row.label for row in report.variants] == [
        f"tensorrt {p}" for p in ("fp32", "fp16", "int8")
    ]
    assert all(row.measured == "simulated" and row.latency_ms is None for row in report.variants)
    assert "Simulated in ONNX Runtime" in report.verdict
    fp32, fp16, int8 = report.variants
    assert fp32.drift.mean < 1e-5 and fp16.drift.mean < 0.002 and int8.drift.mean < 0.02
    assert int8.int8_mac_share > 0.9
    assert int8.size_mb < fp16.size_mb < 0.6 * fp32.size_mb
    assert list(open_bundle(report.folder).manifest.variants[0].files) == ["model.fp32.onnx"]


def test_the_simulated_counts_are_those_of_the_written_graph(report):
    model = onnx.load(report.folder / "tensorrt.int8.onnx")
    count = Runner(model).maps(car_park().image)["density"].sum()
    assert report.variants[2].counts == pytest.approx([count], rel=1e-3)


def test_the_fp16_graph_keeps_its_head_in_fp32(report):
    model = onnx.load(report.folder / "model.fp16.onnx")
    onnx.checker.check_model(model, full_check=True)
    graph = Graph(model)
    kinds = [graph.constants[n.input[1]].dtype for n in graph.nodes if n.op_type == "Conv"]
    assert kinds == [np.float16] * (len(kinds) - 1) + [np.float32]
    assert sum(node.op_type == "Cast" for node in graph.nodes) == 3


def test_layers_left_out_of_int8_run_in_fp16(tmp_path):
    calibration, image = load_calibration(CALIBRATION), car_park().image
    floats = calibration.record.fits[TENSORRT.name].layers[1:3]
    int8 = calibration.quantize(TENSORRT, Option(floats, 1.0, 0.0))
    choose_targets(["tensorrt"])[0].write(tmp_path, calibration.graph, int8)
    written = Graph(onnx.load(tmp_path / "tensorrt.int8.onnx"))
    onnx.checker.check_model(written.model, full_check=True)
    convs = (n for n in written.nodes if n.op_type == "Conv" and n.input[1] in written.constants)
    kinds = {conv.name: written.constants[conv.input[1]].dtype for conv in convs}
    assert [name for name, kind in kinds.items() if kind == np.float16] == floats
    assert list(kinds.values())[2:] == [np.float32]  # the head
    got, expected = (Runner(model)(image)["density"].sum() for model in (written.model, int8))
    assert got == pytest.approx(expected, rel=0.003)


def test_the_cpu_file_breaks_the_rules():
    faults = " ".join(broken_rules(quantized(CPU)))
    assert "is not symmetric int8" in faults and "has a quantized bias" in faults


def constant(name, value):
    def change(graph):
        next(t for t in graph.initializer if t.name == name).CopyFrom(
            numpy_helper.from_array(value, name)
        )

    return change


def first(graph, operator):
    return next(node for node in graph.node if node.op_type == operator)


def weights_on_axis_1(graph):
    next(n for n in graph.node if n.op_type == "DequantizeLinear" and n.attribute).attribute[
        0
    ].i = 1


def float_input(graph):
    first(graph, "Conv").input[0] = "pixels"


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (constant("pixels/zero", np.array(-128, np.int8)), "not symmetric"),
        (constant("pixels/zero", np.array(0, np.uint8)), "not symmetric"),
        (constant("pixels/scale", np.array(0, np.float32)), "positive FP32 scale"),
        (constant("pixels/scale", np.ones(3, np.float32)), "several scales"),
        (weights_on_axis_1, "several scales"),
        (float_input, "float input"),
        (lambda graph: first(graph, "QuantizeLinear").input.pop(), "zero point"),
        (lambda graph: setattr(first(graph, "Cast"), "op_type", "Identity"), "must be cast"),
        (lambda graph: setattr(first(graph, "Conv"), "op_type", "QLinearConv"), "unsupported"),
    ],
)
def test_each_rule(change, fault):
    model = quantized(TENSORRT)
    assert not broken_rules(model)
    change(model.graph)
    assert fault in " ".join(broken_rules(model))


def test_an_unsupported_network_is_refused_only_if_the_target_was_named(tmp_path, caplog):
    graph = load_calibration(CALIBRATION).graph
    int8 = quantized(TENSORRT)
    first(int8.graph, "Softplus").op_type = "Hardmax"
    with pytest.raises(EdgecountError, match="unsupported operator Hardmax"):
        write_variants(tmp_path, choose_targets(["tensorrt"])[0], graph, int8)
    assert write_variants(tmp_path, choose_targets(None)[-1], graph, int8) == []
    assert "leaving out the tensorrt target" in caplog.text and not any(tmp_path.iterdir())


def test_deepstream_gets_a_float_model_and_a_cache_for_its_tensors(bundle, tmp_path):
    image, folder = car_park().image, tmp_path / "out"
    write_deepstream(bundle, folder, (400, 300), SCENES, "8.6.2", max_drift=0.05)
    settings = configparser.ConfigParser()
    settings.read(folder / "nvinfer-dla.txt")
    assert settings["property"]["infer-dims"] == "3;304;400"
    model = folder / settings["property"]["onnx-file"]
    (density,) = open_session(model).run(
        None, {"pixels": image.transpose(2, 0, 1)[None] * np.float32(1)}
    )
    assert density.sum() == pytest.approx(
        load(bundle, "onnxruntime", "fp32").count(image).count, 1e-5
    )

    header, *lines = (folder / settings["property"]["int8-calib-file"]).read_text().splitlines()
    scales = {
        n: struct.unpack(">f", bytes.fromhex(h))[0] for n, h in (x.split(": ") for x in lines)
    }
    assert header == "TRT-8602-EntropyCalibration2"
    assert scales["pixels"] == pytest.approx(255 / 127, rel=1e-3) and "density" not in scales
    *convs, _head = (node for node in onnx.load(model).graph.node if node.op_type == "Conv")
    assert all(scales[conv.input[0]] > 0 < scales[conv.output[0]] for conv in convs)


@pytest.mark.parametrize(
    ("images", "limit", "verdict"),
    [(SCENES, 1e-5, "Failed: the DLA drifts"), (SCENES[:2], 0.05, "Undecided: .* fewer than 100")],
)
def test_the_dla_gets_no_files_unless_it_passes(bundle, tmp_path, images, limit, verdict):
    with pytest.raises(GateError, match=verdict):
        write_deepstream(bundle, tmp_path, (64, 64), images, max_drift=limit)
    assert not any(tmp_path.iterdir())


def test_deepstream_runs_fp32_where_fp16_has_not_passed(bundle, tmp_path):
    (tmp_path / "calibration.cache").write_text("the scales of an earlier model")
    write_deepstream(bundle, tmp_path, (64, 64))
    assert "network-mode=0" in (tmp_path / "nvinfer.txt").read_text().splitlines()
    assert not (tmp_path / "calibration.cache").exists()


def test_deepstream_keeps_its_engine_until_the_model_changes(tmp_path):
    bundle = FIXTURES.with_name("v2") / "bundle"
    engine = tmp_path / "model.float.onnx_b1_gpu0_fp16.engine"
    engine.write_text("built from an earlier model")
    write_deepstream(bundle, tmp_path, (64, 64))
    lines = (tmp_path / "nvinfer.txt").read_text().splitlines()
    assert {f"model-engine-file={engine.name}", "scaling-filter=1"} <= set(lines)
    assert not engine.exists()


def test_tensorrt_11_is_offered_no_cache(bundle, tmp_path):
    with pytest.raises(EdgecountError, match="reads no calibration cache"):
        write_deepstream(bundle, tmp_path, (64, 64), tmp_path, "11.4")
