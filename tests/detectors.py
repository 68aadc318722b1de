"""Detectors that are built by hand, as their makers' files and as a bundle.

They find the squares of `squares.py`: red ones are cars, green ones people and blue ones trucks.
Grey is nothing, so padding is not seen. Squares must be at most 32 px wide, and 72 px apart.
"""

import numpy as np
import pytest

from edgecount_runtime.bundle import Boxes, Manifest, Variant, class_table
from edgecount_runtime.system import sha256

CLASSES = ["car", "person", "truck"]
SIZE = (256, 192)

# From `images`, it makes `centre`, `extent` and `classes`, each 1 × rows × cells of 8 px.
_BODY = """
    mixed = Conv (images, colours)
    gate = Sigmoid (mixed)
    bright = Mul (mixed, gate)
    tinted = Conv (bright, unit)
    strongest = ReduceMax <axes = [1]> (tinted)
    is_lit = Greater (strongest, lit)
    mask = Cast <to = 1> (is_lit)
    weighted = Mul (mask, powers)
    by_cell = AveragePool <kernel_shape = [8, 8], strides = [8, 8]> (weighted)
    moments = AveragePool <kernel_shape = [9, 9], pads = [4, 4, 4, 4]> (by_cell)
    covered, firsts, seconds = Split <axis = 1> (moments, one_two_two)
    area = Max (covered, tiny)
    mean = Div (firsts, area)
    from_cell = Sub (mean, grid)
    share = Div (covered, area)
    offset = Mul (from_cell, share)
    in_grid = Add (offset, grid)
    middle = Mul (in_grid, eight)
    mean_square = Div (seconds, area)
    square_mean = Mul (mean, mean)
    variance = Sub (mean_square, square_mean)
    spread = Mul (variance, to_side)
    side_squared = Max (spread, one)
    side = Sqrt (side_squared)
    peak = MaxPool <kernel_shape = [8, 8], strides = [8, 8]> (tinted)
    distance = ReduceSumSquare <axes = [1]> (offset)
    exponent = Mul (distance, fall)
    closeness = Exp (exponent)
    sure = Mul (peak, closeness)
    centre = Reshape (middle, two_rows)
    extent = Reshape (side, two_rows)
    classes = Reshape (sure, three_rows)
"""
_CORNERS = """
    radius = Mul (extent, half)
    low = Sub (centre, radius)
    high = Add (centre, radius)
    fine = Concat <axis = 1> (low, high, classes)
    head = Concat <axis = 2> (fine, coarse)
    corners, chances = Split <axis = 1> (head, four_three)
    best = ReduceMax <axes = [1]> (chances)
    label = ArgMax <axis = 1> (chances)
    labels = Cast <to = 1> (label)
    table = Concat <axis = 1> (corners, best, labels)
"""
_OBJECTNESS = "objectness = ReduceMax <axes = [1]> (classes)\n shares = Sign (classes)\n"
_TAILS = {
    "yolo": "fine = Concat <axis = 1> (centre, extent, classes)\n"
    "output = Concat <axis = 2> (fine, coarse)",
    "yolo-obb": "fine = Concat <axis = 1> (centre, extent, classes, angle)\n"
    "output = Concat <axis = 2> (fine, coarse)",
    "top-k": _CORNERS
    + """values, order = TopK (best, most)
    picks = Reshape (order, flat)
    kept = Gather <axis = 2> (table, picks)
    output = Transpose <perm = [0, 2, 1]> (kept)""",
    "nms": _CORNERS
    + """rows = Transpose <perm = [0, 2, 1]> (corners)
    found = NonMaxSuppression (rows, best, most, overlap)
    picks = Gather <axis = 1> (found, third)
    kept = Gather <axis = 2> (table, picks)
    output = Transpose <perm = [0, 2, 1]> (kept)""",
    "yolov5": _OBJECTNESS
    + """fine = Concat <axis = 1> (centre, extent, objectness, shares)
    head = Concat <axis = 2> (fine, coarse)
    output = Transpose <perm = [0, 2, 1]> (head)""",
    "yolox": _OBJECTNESS
    + """moved = Add (offset, half)
    raw_centre = Reshape (moved, two_rows)
    in_cells = Div (extent, eight)
    raw_extent = Log (in_cells)
    fine = Concat <axis = 1> (raw_centre, raw_extent, objectness, shares)
    head = Concat <axis = 2> (fine, coarse)
    output = Transpose <perm = [0, 2, 1]> (head)""",
    "rt-detr": """in_pixels = Concat <axis = 1> (centre, extent)
    relative = Div (in_pixels, sides)
    pred_boxes = Transpose <perm = [0, 2, 1]> (relative)
    bounded = Clip (classes, tiny, nearly_one)
    against = Sub (one, bounded)
    odds = Div (bounded, against)
    log_odds = Log (odds)
    logits = Transpose <perm = [0, 2, 1]> (log_odds)""",
    "bundle": "boxes = Concat <axis = 1> (centre, extent)\n scores = Identity (classes)",
}
_FROM_BYTES = """
    floats = Cast <to = 1> (image)
    planes = Transpose <perm = [0, 3, 1, 2]> (floats)
    images = Div (planes, full)
"""


def write_detector(path, layout="yolo", size=SIZE, **metadata):
    """A file as its maker's tool writes it. `metadata` adds to Ultralytics' own; None drops it."""
    onnx = pytest.importorskip("onnx")
    outputs = {"rt-detr": ["logits", "pred_boxes"]}.get(layout, ["output"])
    model = _model(layout, size, f"float[1, 3, {size[1]}, {size[0]}] images", "", outputs)
    stated = {"names": dict(enumerate(CLASSES)), "stride": 32}
    if layout != "yolov5":
        stated |= {"author": "Ultralytics", "task": "obb" if layout == "yolo-obb" else "detect"}
        stated |= {"license": "AGPL-3.0 License (https://example.com/license)"}
    stated = ({} if layout in ("yolox", "rt-detr") else stated) | metadata
    onnx.helper.set_model_props(model, {k: str(v) for k, v in stated.items() if v is not None})
    onnx.save(model, path)
    return path


def build_detector_bundle(folder, size=SIZE, classes=CLASSES, **readout):
    """An FP32 bundle. `readout` are fields of `Boxes`."""
    onnx = pytest.importorskip("onnx")
    folder.mkdir(parents=True, exist_ok=True)
    image = f"uint8[1, {size[1]}, {size[0]}, 3] image"
    model = _model("bundle", size, image, _FROM_BYTES, ["boxes", "scores"])
    onnx.save(model, folder / "model.fp32.onnx")
    files = {"model.fp32.onnx": sha256(folder / "model.fp32.onnx")}
    Manifest(
        **{"stride": 8, "alignment": 8, "halo": 24, "exact": False, "tile": max(size)},
        readout=Boxes(*size, candidates=size[0] * size[1] // 64, **readout),
        outputs={"boxes": 4, "scores": 3},
        classes=class_table(classes),
        activations_per_pixel=12,
        variants=[
            Variant(backend=backend, precision="fp32", files=files, passed=True)
            for backend in ("onnxruntime", "openvino")
        ],
    ).write(folder)
    return folder


def draw(width, height, *squares):
    """Squares of 20 px on black, each as x, y and colour."""
    pixels = np.zeros((height, width, 3), np.uint8)
    for x, y, colour in squares:
        pixels[max(y - 10, 0) : y + 10, max(x - 10, 0) : x + 10, colour] = 250
    return pixels


def _model(layout, size, image, start, outputs):
    import onnx

    results = ", ".join(f"float[1, ?, ?] {name}" for name in outputs)
    header = f'<ir_version: 8, opset_import: ["": 13]> detector ({image}) => ({results})'
    model = onnx.parser.parse_model(f"{header} {{{start}{_BODY}{_TAILS[layout]}}}")
    read = {name for node in model.graph.node for name in node.input}
    for name, values in _constants(layout, *size).items():
        values = np.array(values)
        values = values if values.dtype.kind == "i" else values.astype(np.float32)
        if name in read:
            model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    return onnx.shape_inference.infer_shapes(model)


def _constants(layout, width, height):
    places = (np.mgrid[:height, :width][::-1] + 0.5) / 8  # in cells
    colours = 40 * (1.5 * np.eye(3) - 0.5)  # how far each channel stands above the others
    if layout == "yolox":
        colours = colours[:, ::-1] / 255
    cells = width * height // 64
    coarse = cells // 4 + cells // 16  # the levels of 16 and 32 px, which find nothing here
    coarse += 2 * (cells + coarse) * (layout == "yolov5")
    rows = 8 if layout in ("yolo-obb", "yolov5", "yolox") else 7
    return {
        "colours": colours[..., None, None],
        "unit": np.eye(3)[..., None, None] / 40,
        "powers": [[np.ones((height, width)), *places, *(places**2 + 1 / (12 * 64))]],
        "grid": np.mgrid[: height // 8, : width // 8][None, ::-1] + 0.5,
        "coarse": np.zeros((1, rows, coarse)),
        "angle": np.full((1, 1, cells), np.pi / 2),
        "sides": np.array([width, height] * 2, float)[:, None],
        **{"lit": 0.1, "one": 1.0, "eight": 8.0, "half": 0.5, "fall": -0.1, "full": 255.0},
        **{"to_side": 12.0 * 64, "tiny": 1e-6, "nearly_one": 0.999, "overlap": [0.7]},
        **{"two_rows": [1, 2, -1], "three_rows": [1, 3, -1], "four_three": [4, 3], "flat": [-1]},
        **{"most": [300], "third": 2, "one_two_two": [1, 2, 2]},
    }
