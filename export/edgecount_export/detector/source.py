"""Making a detector's file plain: FP32, one image of one size, and no NMS at its end."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import Graph, attribute, rebuilt, with_outputs
from edgecount_runtime.backends import open_session
from edgecount_runtime.errors import EdgecountError, one_line

Size = tuple[int, int]  # width and height

_SELECTORS = ("NonMaxSuppression", "NonZero", "TopK")
_STRIDES = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32), (16, 32))
_LOOKED_BACK = 8  # tensors before the NMS, among which the head's is


def image_input(path: Path, model: onnx.ModelProto) -> onnx.ValueInfoProto:
    for value in _inputs(model):
        tensor = value.type.tensor_type
        is_float = tensor.elem_type in (TensorProto.FLOAT, TensorProto.FLOAT16)
        if is_float and len(tensor.shape.dim) == 4 and tensor.shape.dim[1].dim_value in (0, 1, 3):
            return value
    raise EdgecountError(
        f"{path} takes no float image of N×3×H×W; give the file as its maker's tool exports it"
    )


def stated_size(image: onnx.ValueInfoProto) -> Size:
    """0 for a side that the file leaves open."""
    _, _, height, width = (max(dim.dim_value, 0) for dim in image.type.tensor_type.shape.dim)
    return width, height


def plain(path: Path, model: onnx.ModelProto, size: Size) -> onnx.ModelProto:
    """In FP32, with the image as its only input. It changes `model`."""
    image = image_input(path, model)
    batch, channels = (dim.dim_value for dim in image.type.tensor_type.shape.dim[:2])
    if batch > 1:
        raise EdgecountError(f"{path} takes {batch} images at once; export it with a batch of 1")
    graph = model.graph
    others = [_filled(path, value, size) for value in _inputs(model) if value.name != image.name]
    graph.initializer.extend(others)
    _to_float(graph)
    shape = [1, channels or 3, size[1], size[0]]
    inputs = [helper.make_tensor_value_info(image.name, TensorProto.FLOAT, shape)]
    outputs = [onnx.ValueInfoProto(name=output.name) for output in graph.output]
    return helper.make_model(
        helper.make_graph(graph.node, graph.name, inputs, outputs, graph.initializer),
        opset_imports=model.opset_import,
        functions=model.functions,
        ir_version=max(model.ir_version, 4),
    )


def probe(
    path: Path, model: onnx.ModelProto, names: Iterable[str] | None = None
) -> dict[str, np.ndarray]:
    """The outputs, or the named tensors, for an image of faint noise."""
    model = model if names is None else with_outputs(model, names)
    image = model.graph.input[0]
    shape = [dim.dim_value for dim in image.type.tensor_type.shape.dim]
    noise = np.random.default_rng(0).uniform(0.45, 0.5, shape).astype(np.float32)
    try:
        values = open_session(model.SerializeToString(), 1).run(None, {image.name: noise})
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise EdgecountError(
            f"{path} does not run on an image of {shape[3]}×{shape[2]} ({one_line(error, 150)}); "
            "export it again, with a fixed size and without NMS"
        ) from error
    return {output.name: value for output, value in zip(model.graph.output, values, strict=True)}


def anchor_counts(size: Size) -> set[int]:
    """How many cells the levels of a YOLO may have, at this size."""
    return {sum(-(-size[0] // s) * -(-size[1] // s) for s in strides) for strides in _STRIDES}


def without_nms(path: Path, model: onnx.ModelProto, size: Size) -> onnx.ModelProto | None:
    """The graph as far as a YOLO's table of all candidates, if it goes on to choose among them."""
    narrows = list(_narrows_before_selection(model))[-_LOOKED_BACK:]
    if not narrows:
        return None
    counts = {anchors * cells for cells in anchor_counts(size) for anchors in (1, 3)}
    for name, values in reversed(probe(path, model, narrows).items()):
        if values.ndim == 3 and counts.intersection(values.shape[1:]):
            fifth = values[0, 4:5] if values.shape[2] in counts else values[0, :, 4:5]
            # A DETR picks among the same cells by their features, which are no scores.
            return with_outputs(model, [name]) if (np.abs(fifth - 0.5) <= 0.5).all() else None
    return None


def nms_settings(model: onnx.ModelProto) -> tuple[float | None, float | None]:
    """The IoU and the least score of the graph's own NMS, as far as it states them."""
    graph = Graph(model)
    constants = graph.constants | {
        node.output[0]: numpy_helper.to_array(attribute(node, "value"))
        for node in graph.nodes
        if node.op_type == "Constant" and attribute(node, "value")
    }
    for node in graph.nodes:
        if node.op_type == "NonMaxSuppression":
            names = [*node.input, "", "", ""][3:5]
            iou, score = (round(constants[n].item(), 4) if n in constants else None for n in names)
            return iou, score
    return None, None


def without_focus(model: onnx.ModelProto) -> onnx.ModelProto:
    """YOLOX and early YOLOv5 begin by stacking each 2×2 pixels as channels, which is slow.

    With the convolution that follows, that equals one of twice the size and stride.
    """
    graph, image = Graph(model), model.graph.input[0]
    conv = next((node for node in graph.nodes if node.op_type == "Conv"), None)
    if conv is None or not (places := _focused_places(graph, conv)):
        return model
    weight = graph.constants[conv.input[1]]
    wide = np.zeros((len(weight), 3, *np.multiply(weight.shape[2:], 2)), np.float32)
    for index, (channel, row, column) in enumerate(places):
        wide[:, channel, row::2, column::2] = weight[:, index]
    pads = [2 * pad for pad in attribute(conv, "pads", [0] * 4)]
    inputs = [image.name, "focus/weight", *conv.input[2:]]
    merged = helper.make_node("Conv", inputs, conv.output, conv.name, strides=[2, 2], pads=pads)
    nodes = [merged if node is conv else node for node in graph.nodes]
    constants = [*model.graph.initializer, numpy_helper.from_array(wide, inputs[1])]
    return with_outputs(rebuilt(model, nodes, constants), graph.outputs)


def _focused_places(graph: Graph, conv: onnx.NodeProto) -> list[tuple[int, ...]] | None:
    """For each of the convolution's 12 channels: the colour, row and column that it holds."""
    stem, image = with_outputs(graph.model, conv.input[:1]), graph.model.graph.input[0]
    steps = [*attribute(conv, "strides", [1]), *attribute(conv, "dilations", [1])]
    if {node.op_type for node in stem.graph.node} != {"Slice", "Concat"} or set(steps) != {1}:
        return None
    shape = [dim.dim_value for dim in image.type.tensor_type.shape.dim]
    numbers = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
    (stacked,) = open_session(stem.SerializeToString(), 1).run(None, {image.name: numbers})
    if stacked.shape[1:] != (12, shape[2] / 2, shape[3] / 2) or attribute(conv, "group", 1) != 1:
        return None
    return [np.unravel_index(int(number), shape[1:]) for number in stacked[0, :, 0, 0]]  # type: ignore[misc]


def _narrows_before_selection(model: onnx.ModelProto) -> Iterator[str]:
    """The tensors through which alone the pixels reach the outputs, up to the first NMS."""
    nodes = [node for node in model.graph.node if node.op_type != "Shape"]
    is_selector = [node.op_type in _SELECTORS or "NMS" in node.op_type for node in nodes]
    if not any(is_selector):
        return
    last_use = {name: index for index, node in enumerate(nodes) for name in node.input}
    last_use |= {output.name: len(nodes) for output in model.graph.output}
    alive = {model.graph.input[0].name}
    for index, node in enumerate(nodes):
        if alive.isdisjoint(node.input):
            continue
        if is_selector[index]:
            return
        alive = {name for name in (*alive, *node.output) if last_use.get(name, 0) > index}
        if len(alive) == 1:
            yield from alive


def _inputs(model: onnx.ModelProto) -> list[onnx.ValueInfoProto]:
    """Older files list their weights as inputs too."""
    constants = {tensor.name for tensor in model.graph.initializer}
    return [value for value in model.graph.input if value.name not in constants]


def _filled(path: Path, value: onnx.ValueInfoProto, size: Size) -> onnx.TensorProto:
    """DETR's exporters ask for a mask of the pixels that are real, or for the image's size."""
    tensor = value.type.tensor_type
    kind = helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    if value.name == "orig_target_sizes":
        return numpy_helper.from_array(np.array([size], kind), value.name)
    if value.name == "pixel_mask":
        stated = [dim.dim_value for dim in tensor.shape.dim]
        shape = [given or usual for given, usual in zip(stated, (1, *size[::-1]), strict=True)]
        return numpy_helper.from_array(np.ones(shape, kind), value.name)
    raise EdgecountError(
        f"{path} has a second input, '{value.name}'; export it with the image as its only one"
    )


def _to_float(graph: onnx.GraphProto) -> None:
    tensors = list(graph.initializer)
    for found in (each for node in graph.node for each in node.attribute):
        if found.name == "to" and found.i == TensorProto.FLOAT16:
            found.i = TensorProto.FLOAT
        elif found.HasField("t"):
            tensors.append(found.t)
    for tensor in tensors:
        if tensor.data_type == TensorProto.FLOAT16:
            values = numpy_helper.to_array(tensor).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
