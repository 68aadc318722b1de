"""One module per target."""

import logging
from collections.abc import Sequence

from edgecount_export.targets.base import FP32_FILE, Target
from edgecount_export.targets.onnx_runtime import OnnxTarget
from edgecount_export.targets.open_vino import OpenVinoTarget
from edgecount_export.targets.tensor_rt import TensorRtTarget
from edgecount_runtime.errors import EdgecountError

log = logging.getLogger(__name__)

TARGETS: dict[str, type[Target]] = {
    "onnx": OnnxTarget,
    "openvino": OpenVinoTarget,
    "tensorrt": TensorRtTarget,
}


def choose_targets(names: Sequence[str] | None, compact: bool = False) -> list[Target]:
    """The named targets, or else every one that this machine can write."""
    names = [names] if isinstance(names, str) else names
    chosen = []
    for name in dict.fromkeys(names or TARGETS):
        if name not in TARGETS:
            raise EdgecountError(f"unknown target '{name}'; choose from: {', '.join(TARGETS)}")
        target = TARGETS[name](bool(names), compact)
        try:
            target.check_usable()
        except EdgecountError as error:
            if names:
                raise
            log.info("Leaving out the %s target: %s", name, error)
        else:
            chosen.append(target)
    return chosen


__all__ = ["FP32_FILE", "TARGETS", "Target", "choose_targets"]
