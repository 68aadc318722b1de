"""PyTorch to ONNX, checked against PyTorch at a size that it was not traced at."""

import copy
import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch

from edgecount_export.network.wrap import OPSET
from edgecount_runtime.backends import open_session
from edgecount_runtime.errors import EdgecountError, one_line

_TOLERANCE = 1e-3  # of the largest output


def trace(module: torch.nn.Module) -> onnx.ModelProto:
    """The module takes 1×3×H×W floats and returns a density map, or (density, score)."""
    module = copy.deepcopy(module).cpu().float().eval()
    generator = torch.Generator().manual_seed(0)
    traced, other = (
        torch.rand(1, 3, *size, generator=generator) for size in ((128, 192), (256, 128))
    )
    file = io.BytesIO()
    try:
        with warnings.catch_warnings(), torch.no_grad():
            # The newer exporter cannot write opset 13, which is what every JetPack reads.
            warnings.simplefilter("ignore")
            torch.onnx.export(
                module,
                (traced,),
                file,  # type: ignore[arg-type]
                input_names=["input"],
                dynamic_axes={"input": {2: "height", 3: "width"}},
                opset_version=OPSET,
                dynamo=False,
            )
            expected = module(other)
        got = open_session(file.getvalue()).run(None, {"input": other.numpy()})[0]
    except Exception as error:  # whatever the user's forward raises
        raise EdgecountError(
            f"the network cannot be traced ({one_line(error)}); it must take RGB images of "
            f"any size, and use operators of ONNX opset {OPSET}"
        ) from error
    _check_agreement(got, expected)
    return onnx.load_from_string(file.getvalue())


def first_output(output: Any) -> torch.Tensor:
    while isinstance(output, tuple | list | dict):
        output = next(iter(output.values() if isinstance(output, dict) else output))
    return output


def _check_agreement(got: np.ndarray, output: object) -> None:
    expected = np.asarray(first_output(output))
    if not np.isfinite(expected).all():
        raise EdgecountError("the network's output is not finite; check its weights")
    limit = _TOLERANCE * np.abs(expected).max() + 1e-7
    if got.shape != expected.shape or np.abs(got - expected).max() > limit:
        raise EdgecountError(
            "the traced graph differs from the network; "
            "remove branches and constants that depend on the image or its size"
        )
