"""Making a graph stand alone: uint8 pixels in, objects per cell out, normalisation inside."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from edgecount_calibration import INPUT, Graph, attribute, rebuilt, with_outputs
from edgecount_export.network.convention import Convention
from edgecount_export.network.head import merge_head
from edgecount_export.network.opset import at_opset, new_model, opset_of
from edgecount_export.network.resizable import FIXED_SIZE_REMEDY, fixed_shape, resizable
from edgecount_runtime.backends import import_onnxruntime, open_session
from edgecount_runtime.errors import EdgecountError, one_line

_PIXELS = "pixels"
_CHANNELS = {"density": 1, "score": 1, "offset": 2, "log_size": 2}  # class_logits may have any


def standalone(network: onnx.ModelProto, convention: Convention, outputs: Sequence[str]) -> Graph:
    """`network` takes N×3×H×W or N×1×H×W floats, or is already a bundle's FP32 file.

    `outputs` names its first outputs, in order. Any others are dropped.
    """
    if len(network.graph.output) < len(outputs):
        missing = outputs[len(network.graph.output)]
        raise EdgecountError(
            f"this network gives no {missing} map; count by sum, and name in `outputs` only the "
            "maps that it returns"
        )
    was_fixed = False
    if [value.name for value in network.graph.input] != [INPUT] or not _takes_bytes(network):
        network = _unsqueezed(simplify(_with_one_input(network)))
        was_fixed = fixed_shape(network) is not None
        network = simplify(resizable(at_opset(network)))
        network = taking_bytes(network, convention, outputs, any_size=True)
    else:
        _name_nodes(network.graph.node)
    graph = Graph(merge_head(Graph(with_outputs(network, outputs))))
    _check_maps(graph, was_fixed)
    declare_outputs(graph, ["rows", "columns"])
    return graph


def declare_outputs(graph: Graph, cells: Sequence[int | str]) -> None:
    """Each is 1 × its channels × `cells`."""
    for output in graph.model.graph.output:
        shape = [1, graph.channels[output.name], *cells]
        output.CopyFrom(helper.make_tensor_value_info(output.name, TensorProto.FLOAT, shape))


def _takes_bytes(model: onnx.ModelProto) -> bool:
    return model.graph.input[0].type.tensor_type.elem_type == TensorProto.UINT8


def _with_one_input(model: onnx.ModelProto) -> onnx.ModelProto:
    """Older files list their weights as inputs too."""
    constants = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in constants]
    tensor = inputs[0].type.tensor_type if len(inputs) == 1 else onnx.TypeProto.Tensor()
    shape = [dim.dim_value for dim in tensor.shape.dim]
    if tensor.elem_type != TensorProto.FLOAT or len(shape) != 4 or shape[1] not in (1, 3):
        raise EdgecountError(
            "the network must take one float32 input of shape N×3×H×W, or N×1×H×W for grey"
        )
    graph = model.graph
    return helper.make_model(
        helper.make_graph(graph.node, graph.name, inputs, graph.output, graph.initializer),
        opset_imports=model.opset_import,
        functions=model.functions,
        ir_version=max(model.ir_version, 4),
    )


def _unsqueezed(model: onnx.ModelProto) -> onnx.ModelProto:
    """Many networks end by dropping their map's one channel, so take the map from before that."""
    before = {n.output[0]: n.input[0] for n in model.graph.node if n.op_type == "Squeeze"}
    names = [output.name for output in model.graph.output]
    return with_outputs(model, [before.get(name, name) for name in names])


def _taking_colour(model: onnx.ModelProto, convention: Convention) -> onnx.ModelProto:
    """A grey network gets a convolution in front that makes its one channel from three."""
    source = model.graph.input[0]
    channels = source.type.tensor_type.shape.dim[1]
    if channels.dim_value == 1:
        weights = np.array(convention.grey_weights(), np.float32).reshape(1, 3, 1, 1)
        model.graph.initializer.append(numpy_helper.from_array(weights, "grey/weight"))
        grey = helper.make_node("Conv", ["grey/colour", "grey/weight"], [source.name], "grey/Conv")
        model.graph.node.insert(0, grey)
        source.name, channels.dim_value = "grey/colour", 3
    return model


def simplify(model: onnx.ModelProto) -> onnx.ModelProto:
    """ONNX Runtime's basic level folds constants and batch norms, into standard operators."""
    level = import_onnxruntime().GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "simple.onnx"))
        try:
            open_session(
                model.SerializeToString(),
                graph_optimization_level=level,
                optimized_model_filepath=path,
            )
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise EdgecountError(f"the graph is not valid ONNX ({one_line(error)})") from error
        return onnx.load(path)


def taking_bytes(
    model: onnx.ModelProto, convention: Convention, outputs: Sequence[str], any_size: bool = False
) -> onnx.ModelProto:
    """With uint8 RGB for its input, and these names for its outputs. It changes `model`."""
    network = Graph(_taking_colour(model, convention))
    source, dims = model.graph.input[0].name, model.graph.input[0].type.tensor_type.shape.dim
    sides: list[int | str] = ["height", "width"] if any_size else [d.dim_value for d in dims[2:]]
    constants = dict(network.constants)
    # Cast comes first because TensorRT can do nothing else with uint8.
    before = [
        helper.make_node("Cast", [INPUT], ["image/float"], to=TensorProto.FLOAT),
        helper.make_node("Transpose", ["image/float"], [_PIXELS], perm=[0, 3, 1, 2]),
    ]
    if not _fold_scaling(network, source, convention, constants):
        before += _normalisation(convention, constants)
    names = {source: before[-1].output[0]} | dict(zip(network.outputs, outputs, strict=False))
    after = []
    if convention.output_scale != 1:
        names[network.outputs[0]] = "density/scaled"
        constants["density/scale"] = np.array(1 / convention.output_scale, np.float32)
        after.append(helper.make_node("Mul", ["density/scaled", "density/scale"], ["density"]))
    ours = {name for node in before + after for name in (*node.input, *node.output)} | {*outputs}
    for node in network.nodes:
        for tensors in (node.input, node.output):
            tensors[:] = [names.get(n) or (f"network/{n}" if n in ours else n) for n in tensors]
    nodes = [*before, *network.nodes, *after]
    _name_nodes(nodes)
    graph = helper.make_graph(
        nodes,
        "edgecount",
        [helper.make_tensor_value_info(INPUT, TensorProto.UINT8, [1, *sides, 3])],
        [onnx.ValueInfoProto(name=name) for name in outputs],
    )
    tensors = (numpy_helper.from_array(values, name) for name, values in constants.items())
    return rebuilt(new_model(graph, opset_of(model)), nodes, tensors)


def _fold_scaling(
    network: Graph, source: str, convention: Convention, constants: dict[str, np.ndarray]
) -> bool:
    """Put scale and channel order into the first weights, so raw pixels go straight to INT8.

    A mean cannot be folded, since it would change what the padding stands for.
    """
    users = [node for node in network.consumers[source] if node.op_type != "Shape"]
    if [node.op_type for node in users] == ["BatchNormalization"]:
        return _fold_into_norm(users[0], convention, constants)
    plain = all(node.op_type == "Conv" and attribute(node, "group", 1) == 1 for node in users)
    if any(convention.mean) or not plain:
        return False
    for index, conv in enumerate(users):
        weight = constants[conv.input[1]] / (255 * np.array(convention.std, "f4")[:, None, None])
        conv.input[1] = f"{_PIXELS}/weight{index}"
        constants[conv.input[1]] = weight[:, ::-1] if convention.channels == "bgr" else weight
    return True


def _fold_into_norm(
    norm: onnx.NodeProto, convention: Convention, constants: dict[str, np.ndarray]
) -> bool:
    """A network that normalises its own input can do ours in the same step."""
    if convention.channels == "bgr":
        return False
    gain, mean, std = constants[norm.input[1]], constants[norm.input[3]], np.array(convention.std)
    folded = {1: gain / (255 * std), 3: 255 * (convention.mean + mean * std)}
    for index, values in folded.items():
        norm.input[index] = f"{_PIXELS}/norm{index}"
        constants[norm.input[index]] = values.astype(np.float32)
    return True


def _normalisation(
    convention: Convention, constants: dict[str, np.ndarray]
) -> list[onnx.NodeProto]:
    """One BatchNormalization, which the engines run far faster than Sub and Div."""
    nodes, source = [], _PIXELS
    if convention.channels == "bgr":
        constants["bgr/order"], source = np.array([2, 1, 0], np.int64), "bgr"
        nodes.append(helper.make_node("Gather", [_PIXELS, "bgr/order"], [source], axis=1))
    statistics = {
        "normalised/gain": 1 / (255 * np.array(convention.std)),
        "normalised/bias": np.zeros(3),
        "normalised/mean": 255 * np.array(convention.mean),
        "normalised/variance": np.ones(3),
    }
    constants |= {name: values.astype(np.float32) for name, values in statistics.items()}
    inputs = [source, *statistics]
    return [*nodes, helper.make_node("BatchNormalization", inputs, ["normalised"], epsilon=1e-9)]


def _name_nodes(nodes: Sequence[onnx.NodeProto]) -> None:
    """Unique and short: PyTorch's "/fine/fine.0/fine.0.0/Conv" becomes "fine.0.0/Conv"."""
    taken = set()
    for index, node in enumerate(nodes):
        parts = node.name.removeprefix("/network/").strip("/").split("/")
        name = "/".join(parts[-2:]) or node.op_type
        node.name = f"{name}_{index}" if name in taken else name
        taken.add(node.name)


def _check_maps(graph: Graph, was_fixed: bool) -> None:
    try:
        shapes = graph.shapes
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise _not_any_size(one_line(error, 150), was_fixed) from error
    for name in graph.outputs:
        shape, channels = shapes.get(name, ()), _CHANNELS.get(name)
        if len(shape) != 4 or shape[1] != (channels or shape[1]) or shape[2:] == (1, 1):
            like = ", as a segmentation model does" * (len(shape) == 4 and min(shape[1:]) > 1)
            raise EdgecountError(
                f"the network gives an output of shape {shape}{like}, so it is not a density "
                f"network; its {name} must be a map of N×{channels or 'classes'}×rows×columns"
            )
        if not graph.is_map(name):
            raise _not_any_size("its output keeps one size", was_fixed)
        if shape[2:] != shapes[graph.outputs[0]][2:]:
            raise EdgecountError(f"the network's {name} and density differ in size; make them one")


def _not_any_size(reason: str, was_fixed: bool) -> EdgecountError:
    remedy = FIXED_SIZE_REMEDY if was_fixed else "remove the layers that need one size"
    return EdgecountError(f"the network works only at a fixed image size ({reason}); {remedy}")
