"""The graphs for frames on a GPU, from their text. `python tests/frame_graphs.py` writes them.

A device has no onnx package to parse the text with, so both forms are kept.
"""

from pathlib import Path

import onnx
import onnx.inliner
import onnx.parser

FOLDER = Path(__file__).parents[1] / "runtime/edgecount_runtime/backends/tensor_rt/graphs"


def compiled(text):
    model = onnx.inliner.inline_local_functions(onnx.parser.parse_model(text.read_text()))
    del model.opset_import[1:], model.graph.value_info[:]
    for node in model.graph.node:
        node.name = node.output[0]
    onnx.checker.check_model(model, full_check=True)
    return model


if __name__ == "__main__":
    for path in FOLDER.glob("*.onnxtxt"):
        onnx.save(compiled(path), path.with_suffix(".onnx"))
