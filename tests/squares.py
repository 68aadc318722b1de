"""A bundle that is built by hand, so that the right answer is known exactly.

It finds red, green and blue squares on black. They must be at most 32 px wide, and 72 px apart.
A square's colour is its class, and its brightness is about its score.
"""

import numpy as np
import pytest

from edgecount_runtime import Objects
from edgecount_runtime.bundle import class_table
from edgecount_runtime.bundle.manifest import Manifest, Variant
from edgecount_runtime.bundle.readout import SUM, PeakDecoder, Peaks
from edgecount_runtime.system.files import sha256

CLASSES = ["red", "green", "blue"]
OUTPUTS = {"density": 1, "score": 1, "offset": 2, "log_size": 2, "class_logits": 3}
SPACED = Peaks(0.3, 1, spacing=0.17)  # which parts some neighbours of `speckles`, and not others
_GRAPH = """
<ir_version: 8, opset_import: ["": 13]>
squares (uint8[1, H, W, 3] image) => (
    float[1, 1, h, w] density, float[1, 1, h, w] score, float[1, 2, h, w] offset,
    float[1, 2, h, w] log_size, float[1, 3, h, w] class_logits
) <float lit = {20.0}, float full = {255.0}, float one = {1.0}, float fall = {-0.1}> {
    values = Cast <to = 1> (image)
    pixels = Transpose <perm = [0, 3, 1, 2]> (values)
    brightest = ReduceMax <axes = [1]> (pixels)
    is_lit = Greater (brightest, lit)
    mask = Cast <to = 1> (is_lit)
    covered = Conv <strides = [8, 8]> (mask, cell)
    nearby = Conv <pads = [4, 4, 4, 4]> (covered, window)
    area = Max (nearby, one)
    density = Div (covered, area)
    moments = Conv <strides = [8, 8], pads = [32, 32, 32, 32]> (mask, ramps)
    offset = Div (moments, area)
    side = Sqrt (area)
    log_side = Log (side)
    log_size = Concat <axis = 1> (log_side, log_side)
    class_logits = MaxPool <kernel_shape = [8, 8], strides = [8, 8]> (pixels)
    peak = ReduceMax <axes = [1]> (class_logits)
    brightness = Div (peak, full)
    distance = ReduceSumSquare <axes = [1]> (offset)
    exponent = Mul (distance, fall)
    closeness = Exp (exponent)
    score = Mul (brightness, closeness)
}
"""
_DOUBT = """
    sure = Mul (brightness, closeness)
    best = Constant <value_float = %.1f> ()
    ratio = Div (best, side)
    share = Min (ratio, one)
    score = Mul (sure, share)
"""


def build_bundle(folder, surest_side=None, **changes):
    """`changes` are fields of the manifest, with `classes` as names.

    Squares over `surest_side` px get lower scores.
    """
    onnx = pytest.importorskip("onnx")
    graph = _GRAPH
    if surest_side:
        graph = graph.replace("    score = Mul (brightness, closeness)", _DOUBT % surest_side)
        changes["object_size"] = (surest_side / 2, surest_side * 0.7, surest_side)
    model = onnx.parser.parse_model(graph)
    steps = np.broadcast_to((np.arange(72) - 35.5) / 8, (72, 72))
    kernels = {"cell": [np.ones((8, 8))], "window": [np.ones((9, 9))], "ramps": [steps, steps.T]}
    for name, kernel in kernels.items():
        weights = np.array(kernel, np.float32)[:, None]
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, name))
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / "model.fp32.onnx")
    files = {"model.fp32.onnx": sha256(folder / "model.fp32.onnx")}
    fields = {
        **{"stride": 8, "alignment": 8, "halo": 40, "exact": True, "activations_per_pixel": 8},
        **{"readout": SUM, "locator": PeakDecoder(0.3), "outputs": OUTPUTS, "classes": CLASSES},
        "variants": [
            Variant(backend=backend, precision="fp32", files=files, passed=True)
            for backend in ("onnxruntime", "openvino")
        ],
    }
    fields |= changes
    Manifest(**fields | {"classes": class_table(fields["classes"])}).write(folder)
    return folder


def draw_squares(width=480, height=320, seed=0, sides=(12, 28), faintest=130, pitch=80):
    """An image, and its objects sorted by y and then x."""
    rng, image, rows = np.random.default_rng(seed), np.zeros((height, width, 3), np.uint8), []
    for top in range(0, height - pitch + 1, pitch):
        for left in range(0, width - pitch + 1, pitch):
            side, colour = rng.integers(sides[0], sides[1] + 1), rng.integers(3)
            x, y = (left, top) + (pitch - side) // 2 + rng.integers(-4, 5, 2)
            brightness = rng.integers(faintest, 256)
            image[y : y + side, x : x + side, colour] = brightness
            rows.append((x + side / 2, y + side / 2, side, side, colour, brightness / 255))
    table = np.array(sorted(rows, key=lambda row: (row[1], row[0])))
    return image, Objects.of(table[:, :2], table[:, 2:4], table[:, 4], table[:, 5])


def speckles(width=160, height=120):
    """Half of the cells are lit, each with a brightness of its own."""
    rng, cells = np.random.default_rng(0), (height // 8, width // 8, 1)
    levels = rng.integers(60, 256, cells) * (rng.random(cells) < 0.5) * (0, 1, 0)
    return levels.astype(np.uint8).repeat(8, 0).repeat(8, 1)


def picture(*squares):
    """192×192, with squares at x, y and of a colour, over marks that are too faint to be found."""
    pixels = np.zeros((192, 192, 3), np.uint8)
    pixels[np.random.default_rng(0).integers(0, 2, (24, 24)).repeat(8, 0).repeat(8, 1) > 0] = 18
    for x, y, colour in squares:
        pixels[max(y - 10, 0) : max(y + 10, 0), x - 10 : x + 10, colour] = 250
    return pixels


def passing(way=1, colour=0):
    """Twenty frames. The centre passes y = 96 in the eleventh."""
    return [picture((140, 96 + way * (8 * step - 76), colour)) for step in range(20)]


def assert_same_objects(found, expected, pixels=0.01):
    """In any order, since rounding may swap two that are on one line."""
    assert len(found) == len(expected) > 0
    nearest = np.linalg.norm(expected.xy[:, None] - found.xy, axis=2).argmin(axis=1)
    np.testing.assert_allclose(found.xy[nearest], expected.xy, atol=pixels)
    np.testing.assert_allclose(found.size[nearest], expected.size, atol=2 * pixels)
    np.testing.assert_array_equal(found.class_id[nearest], expected.class_id)
    np.testing.assert_allclose(found.score[nearest], expected.score, rtol=0.06)
