"""A user's detector, from its maker's file to a gated bundle."""

import json
import logging
from types import SimpleNamespace

import numpy as np
import onnx
import pytest

import edgecount
from detectors import CLASSES, SIZE, draw, write_detector
from edgecount_calibration import Runner
from edgecount_export import Convention, DetectorFile, is_detector
from edgecount_export.detector.classes import choose_classes, table_of
from edgecount_export.detector.sizing import input_size
from edgecount_export.detector.source import probe, without_focus
from edgecount_export.report.checks import float_warnings
from edgecount_runtime import EdgecountError, LoadOptions, load, verify
from squares import assert_same_objects, draw_squares

SCENE, TRUTH = draw_squares(*SIZE, faintest=200)
UNSTATED = dict.fromkeys(["names", "stride", "author", "task", "license"])


def objects_of(path, *arguments):
    opened = DetectorFile(path, *arguments).open([SCENE])
    return opened, opened.readout.objects(Runner(opened.graph.model).maps(SCENE))


@pytest.mark.parametrize(
    ("layout", "kind", "same_class_iou"),
    [
        ("yolo", None, 0.45),
        ("yolo-obb", None, 0.45),
        ("top-k", None, 1),
        ("nms", None, 0.7),
        ("yolov5", None, 0.45),
        ("yolox", None, 0.45),
    ],
)
def test_each_makers_file_gives_the_same_objects(tmp_path, layout, kind, same_class_iou):
    path = write_detector(tmp_path / "a.onnx", layout)
    opened, found = objects_of(path, kind, CLASSES)
    assert is_detector(path) and opened.readout.same_class_iou == same_class_iou
    assert not {"TopK", "NonMaxSuppression"} & {node.op_type for node in opened.graph.nodes}
    assert_same_objects(strongest(found), TRUTH)


def strongest(found):
    """Without NMS, the cells around each square give it again."""
    apart = np.linalg.norm(TRUTH.xy[:, None] - found.xy, axis=2)
    assert (apart.min(axis=0) < 16).all()
    return found[(apart < 0.1).argmax(axis=1)]


@pytest.mark.parametrize("layout", ["top-k", "nms"])
def test_a_graph_whose_selection_cannot_be_cut_off_keeps_it(tmp_path, layout, monkeypatch):
    monkeypatch.setattr("edgecount_export.detector.file.without_nms", lambda *_: None)
    opened, found = objects_of(write_detector(tmp_path / "a.onnx", layout))
    assert {"TopK", "NonMaxSuppression"} & {node.op_type for node in opened.graph.nodes}
    assert_same_objects(strongest(found), TRUTH)


def test_the_last_class_of_a_detr_is_no_object(tmp_path):
    path = write_detector(tmp_path / "a.onnx", "rt-detr")
    opened = DetectorFile(path, "detr", convention=Convention()).open([SCENE])
    found = opened.readout.objects(Runner(opened.graph.model).maps(SCENE), 0.9)
    assert opened.classes == ["class0", "class1"]
    apart = np.linalg.norm(TRUTH.xy[:, None] - found.xy, axis=2).min(axis=1)
    assert ((apart < 0.1) == (TRUTH.class_id < 2)).all()


def test_a_detr_needs_its_kind_unless_a_configuration_lies_beside_it(tmp_path):
    path = write_detector(tmp_path / "a.onnx", "rt-detr")
    with pytest.raises(EdgecountError, match=r"`detector=KIND`.*detr or rt-detr or rf-detr"):
        objects_of(path)
    assert_same_objects(strongest(objects_of(path, "rt-detr")[1]), TRUTH)
    config = {"model_type": "rt_detr", "id2label": dict(enumerate(CLASSES))}
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert DetectorFile(path).names == CLASSES


@pytest.mark.parametrize(("layout", "kind"), [("yolo",) * 2, ("top-k", "yolo26"), ("yolov5",) * 2])
def test_a_file_without_metadata_is_not_guessed_at(tmp_path, layout, kind):
    path = write_detector(tmp_path / "a.onnx", layout, **UNSTATED)
    with pytest.raises(EdgecountError, match=r"`detector=KIND`.*looks like yolo"):
        objects_of(path)
    opened, found = objects_of(path, kind)
    assert_same_objects(strongest(found), TRUTH)
    assert opened.classes == ["class0", "class1", "class2"]
    assert opened.facts.provenance.licence == "unspecified"


@pytest.mark.parametrize(
    ("layout", "kind"), [("yolo", "yolox"), ("yolox", "yolo"), ("yolov5", "yolo"), ("yolo", "detr")]
)
def test_a_wrong_kind_is_refused(tmp_path, layout, kind):
    with pytest.raises(EdgecountError, match=f"which no {kind} does"):
        objects_of(write_detector(tmp_path / "a.onnx", layout, **UNSTATED), kind)


@pytest.mark.parametrize(
    ("task", "word"),
    [("segment", "segmentation"), ("pose", "pose"), ("classify", "classification")],
)
def test_other_tasks_get_one_line(tmp_path, task, word, caplog):
    path = write_detector(tmp_path / "a.onnx", task=task)
    caplog.set_level(logging.INFO)
    with pytest.raises(EdgecountError, match=f"^[^\n]* is a {word} model; [^\n]*$"):
        edgecount.export(path, [SCENE, SCENE[::-1]], tmp_path / "bundle")
    assert not caplog.records


@pytest.mark.parametrize("name", ["best.pt", "best.engine", "best_int8_openvino_model"])
def test_a_makers_other_files_are_sent_back_to_its_tool(tmp_path, name):
    with pytest.raises(EdgecountError, match="yolo export format=onnx"):
        edgecount.export(tmp_path / name, [SCENE, SCENE[::-1]], tmp_path / "bundle")


def test_a_data_sets_yaml_is_not_taken_for_a_video(tmp_path):
    (tmp_path / "data.yaml").write_text("names: [car]")
    with pytest.raises(EdgecountError, match="give the folder"):
        edgecount.export(
            write_detector(tmp_path / "a.onnx"), tmp_path / "data.yaml", tmp_path / "b"
        )


@pytest.mark.parametrize("turn", ["Identity", "Transpose <perm = [0, 2, 1]>"])
def test_a_class_is_never_read_as_an_angle_or_as_objectness(tmp_path, turn):
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 13]>
        head (float[1, 3, 64, 64] x) => (float[1, a, b] y)
        <int64[3] shape = {{1, 3, 4096}}, int64[1] zero = {{0}}, int64[1] cells = {{84}},
         int64[1] last = {{2}}, int64[4] sides = {{0, 1, 2, 0}}, float wide = {{64}}>
        {{ flat = Reshape (x, shape)
           logits = Slice (flat, zero, cells, last)
           shares = Gather <axis = 1> (logits, sides)
           boxes = Mul (shares, wide)
           scores = Sigmoid (logits)
           table = Concat <axis = 1> (boxes, scores)
           y = {turn} (table) }}""")
    onnx.save(model, tmp_path / "a.onnx")
    assert len(DetectorFile(tmp_path / "a.onnx", "yolo").names) == 3
    for kind in ("yolo-obb", "yolov5", "yolox"):
        with pytest.raises(EdgecountError, match=f"which no {kind} does.* with yolo$"):
            objects_of(tmp_path / "a.onnx", kind)


def test_an_open_size_is_no_larger_than_small_images_need():
    assert input_size((640, 640), 32, [(352, 288)], 1) == (352, 288)
    assert input_size((640, 640), 32, [(352, 288)], 2) == (640, 544)
    assert input_size((640, 640), 32, [(1920, 1080)], 1) == (640, 384)


def test_it_says_which_scale_would_fill_the_input(tmp_path):
    file, half = DetectorFile(write_detector(tmp_path / "a.onnx")), SCENE[::2, ::2].copy()
    assert "give `scale=2`" in " ".join(file.open([half]).notes)
    assert "padded" not in " ".join(file.open([half, SCENE]).notes)


def test_a_half_precision_file_of_any_size(tmp_path):
    model = onnx.load(write_detector(tmp_path / "a.onnx", imgsz=[256, 256]))
    for tensor in model.graph.initializer:
        if tensor.name == "colours":
            half = onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(half, tensor.name))
    image = model.graph.input[0].type.tensor_type
    image.elem_type = onnx.TensorProto.FLOAT16
    for axis in (0, 2, 3):
        image.shape.dim[axis].dim_param = f"side{axis}"
    onnx.save(model, tmp_path / "a.onnx")
    opened, found = objects_of(tmp_path / "a.onnx")
    assert (opened.readout.width, opened.readout.height) == SIZE
    assert_same_objects(found, TRUTH)


def test_a_candidate_whose_best_class_is_not_chosen_is_no_object(tmp_path):
    scene = draw(*SIZE, (50, 50, 0), (150, 50, 0))
    scene[40:60, 140:160] = (220, 250, 0)  # more a person than a car
    opened = DetectorFile(write_detector(tmp_path / "a.onnx"), classes=["truck", "Car"]).open(
        [scene]
    )
    found = opened.readout.objects(Runner(opened.graph.model).maps(scene))
    assert opened.classes == ["truck", "car"]
    assert (found.xy.round().tolist(), found.class_id.tolist()) == ([[50, 50]], [1])


def test_class_names():
    assert choose_classes(80, None, ["car", "7"])[0] == {2: "car", 7: "truck"}
    assert choose_classes(91, None, ["truck"])[0] == {8: "truck"}
    assert "assumed to be COCO's" in choose_classes(80, None, None)[1]
    with pytest.raises(EdgecountError, match=r"no class 'lorry'.*some of: truck$"):
        choose_classes(80, None, ["lorry"])
    with pytest.raises(EdgecountError, match="all 3 names"):
        choose_classes(3, None, ["car"])


def test_only_vehicles_take_a_bay():
    table = table_of(list(choose_classes(80, None, None)[0].values()))
    parking = [row.name for row in table if row.parks]
    assert parking == ["car", "motorcycle", "airplane", "bus", "truck", "boat"]
    assert [row.parks for row in table_of(["suv", "bench", "person"])] == [True, False, False]
    assert [row.name for row in table_of(["Car", "Human", "bicycles"]) if row.parks] == ["Car"]


def test_a_focus_stem_becomes_one_convolution():
    corners = [(0, 0), (1, 0), (0, 1), (1, 1)]
    slices = "\n".join(f"s{n} = Slice (x, from{n}, ends, axes, steps)" for n in range(4))
    starts = ", ".join(f"int64[2] from{n} = {{{y}, {x}}}" for n, (y, x) in enumerate(corners))
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 13]>
        focus (float[1, 3, 8, 12] x) => (float[1, 5, 4, 6] y)
        <{starts}, int64[2] ends = {{99, 99}}, int64[2] axes = {{2, 3}}, int64[2] steps = {{2, 2}}>
        {{ {slices}
           stacked = Concat <axis = 1> (s0, s1, s2, s3)
           y = Conv <pads = [1, 1, 1, 1]> (stacked, w) }}""")
    weight = np.random.default_rng(0).normal(size=(5, 12, 3, 3)).astype(np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weight, "w"))
    merged = without_focus(model)
    assert [node.op_type for node in merged.graph.node] == ["Conv"]
    np.testing.assert_allclose(probe("", merged)["y"], probe("", model)["y"], atol=1e-5)


def test_images_are_sliced_where_shrinking_would_lose_their_objects(tmp_path):
    file = DetectorFile(write_detector(tmp_path / "a.onnx"))
    large = file.open([draw_squares(512, 384, sides=(24, 30), pitch=160)[0]] * 2)
    small = file.open([draw_squares(2048, 1536, sides=(2, 3))[0]])
    assert (large.readout.shrinks_up_to, large.scale) == (768, 1)
    assert small.readout.shrinks_up_to == 0 and "is sliced at a scale of" in " ".join(small.notes)


def scenes(number, first=0):
    return [draw_squares(*SIZE, seed=first + seed)[0] for seed in range(number)]


def test_export_gates_every_variant_and_says_what_it_assumed(tmp_path, caplog):
    path, folder = write_detector(tmp_path / "a.onnx"), tmp_path / "bundle"
    with caplog.at_level(logging.INFO):
        report = edgecount.export(path, scenes(4), folder, validation=scenes(27, 4), timed=False)
    assert report.passed and {row.backend for row in report.variants} >= {"onnxruntime", "tensorrt"}
    assert all(row.objects.f1 > 0.98 and list(row.classes) == CLASSES for row in report.variants)
    assert all(row.int8_mac_share > 0 for row in report.variants if row.precision == "int8")
    assert report.seam_error.mean == 0 and report.licence == "AGPL-3.0"
    page = (folder / "report.html").read_text()
    assert "RGB from 0 to 1, as is assumed" in caplog.text and "as is assumed" in page
    counter = load(folder)
    assert counter.variant.precision == "int8" and counter.bundle.manifest.self_test[0].count == 4
    assert_same_objects(counter.count(SCENE).objects, TRUTH, pixels=1)
    assert all(check.passed for check in verify(folder, LoadOptions("onnxruntime", "int8")))


def test_a_variant_that_is_mostly_float_is_warned_of():
    rows = [
        SimpleNamespace(label=label, float_layers=layers, int8_mac_share=share)
        for label, layers, share in [("fp32", [], 0), ("a int8", ["x"], 0.05), ("b", ["x"], 0.9)]
    ]
    assert "INT8 (a int8 5%)" in float_warnings(rows)[0] and not float_warnings(rows[::2])


def test_too_few_images_are_undecided_with_how_many_more(tmp_path):
    path, quick = write_detector(tmp_path / "a.onnx"), {"timed": False, "targets": ["onnx"]}
    report = edgecount.export(path, scenes(2), tmp_path / "b", validation=scenes(20, 2), **quick)
    assert [row.passed for row in report.variants] == [True, None, None]
    assert "about 10 more images" in report.verdict
    assert load(tmp_path / "b").variant.precision == "fp32"
