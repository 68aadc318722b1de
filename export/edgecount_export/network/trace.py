"""PyTorch to ONNX, checked against PyTorch at a size that it was not traced at."""

import copy
import io
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from edgecount_export.network.opset import OPSET
from edgecount_runtime.backends import open_session
from edgecount_runtime.errors import EdgecountError, one_line

_TOLERANCE = 1e-3  # of the largest output


def trace(module: torch.nn.Module) -> onnx.ModelProto:
    """The module takes 1×3×H×W or 1×1×H×W floats. It returns a map, or several."""
    module = copy.deepcopy(module).cpu().float().eval()
    generator, channels = torch.Generator().manual_seed(0), input_channels(module)
    traced, other = (
        torch.rand(1, channels, *size, generator=generator) for size in ((128, 192), (256, 128))
    )
    file = io.BytesIO()
    try:
        with warnings.catch_warnings(), torch.no_grad():
            # The newer exporter cannot write opset 13, which is what every JetPack reads.
            warnings.simplefilter("ignore")
            torch.onnx.export(
                _Traceable(module),
                (traced,),
                file,  # type: ignore[arg-type]
                input_names=["input"],
                dynamic_axes={"input": {2: "height", 3: "width"}},
                opset_version=OPSET,
                dynamo=False,
            )
            expected = module(other.clone())
        got = open_session(file.getvalue()).run(None, {"input": other.numpy()})[0]
    except EdgecountError:
        raise
    except Exception as error:  # whatever the user's forward raises
        cause = re.split(r"\. |\n", str(error))[0]  # the rest is for PyTorch's own developers
        raise EdgecountError(
            f"the network cannot be traced ({one_line(cause)}); it must take images of any size, "
            f"and use only operators of ONNX opset {OPSET}"
        ) from error
    _check_agreement(got, expected)
    return onnx.load_from_string(file.getvalue())


def input_channels(module: torch.nn.Module) -> int:
    """One for a module whose first convolution takes grey, unless it makes its own from RGB."""
    first = next((m for m in module.modules() if isinstance(m, torch.nn.Conv2d)), None)
    if first is None or first.in_channels != 1:
        return 3
    try:
        with torch.no_grad():
            module(torch.zeros(1, 3, 128, 128))
    except RuntimeError:
        return 1
    return 3


def first_output(output: Any) -> torch.Tensor:
    while isinstance(output, tuple | list | dict):
        output = next(iter(output.values() if isinstance(output, dict) else output))
    return output


class _Traceable(torch.nn.Module):
    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network = network
        self.eval()

    def forward(self, image: torch.Tensor) -> Any:
        with _GridPooling():
            return self.network(image)


class _GridPooling(TorchFunctionMode):
    """ONNX cannot pool an image of any size to a fixed grid, but two matrix products can."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function is functional.adaptive_avg_pool2d and _grid(args[1]) != (1, 1):
            maps, (rows, columns) = args[0], _grid(args[1])
            return _means(rows, maps.shape[2]) @ maps @ _means(columns, maps.shape[3]).T
        if function is functional.adaptive_max_pool2d and _grid(args[1]) != (1, 1):
            raise EdgecountError(
                "ONNX cannot max-pool an image of any size to a grid; use AdaptiveAvgPool2d"
            )
        return function(*args, **(kwargs or {}))


def _grid(size: Any) -> tuple[int, int]:
    return (size, size) if isinstance(size, int) else tuple(size)


def _means(cells: int, length: int) -> torch.Tensor:
    """Cells × length. Each row averages the stretch that PyTorch's adaptive pool does."""
    cell, place = torch.arange(cells)[:, None], torch.arange(length)
    inside = ((place + 1) * cells > cell * length) & (place * cells < (cell + 1) * length)
    return inside.float() / inside.float().sum(dim=1, keepdim=True)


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
