"""What each kind of hardware wants of an INT8 graph."""

from dataclasses import dataclass

import numpy as np

from edgecount_calibration.quantize.ranges import Range


@dataclass(frozen=True)
class Scheme:
    name: str
    weight_limit: int
    symmetric: bool  # int8 activations with zero point 0; otherwise uint8
    first_method: str = "mse"  # for its ranges: the one that most often drifts least
    rounds_before_gates: bool = False  # a convolution's result is 8 bits even where SiLU follows

    def activation(self, low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
        """The scale and zero point that cover a range."""
        if self.symmetric:
            return np.array(max(-low, high, 1e-6) / 127, "f4"), np.array(0, np.int8)
        scale = max(high - low, 1e-6) / 255
        return np.array(scale, "f4"), np.array(round(-low / scale), np.uint8)


# Each pixel value still gets its own level. At a scale of exactly 1, OpenVINO drops the
# quantizer as idle and then runs the first convolution in float.
PIXEL_RANGE: Range = (0.0, 255.0 * (1 + 2**-12))

# Without VNNI, x86 adds two uint8 × int8 products in 16 bits. Weights within ±63 cannot overflow
# that, so one file counts the same on every CPU.
CPU = Scheme("cpu", weight_limit=63, symmetric=False)
TENSORRT = Scheme("tensorrt", weight_limit=127, symmetric=True, first_method="percentile")
SCHEMES = (CPU, TENSORRT)
# OpenVINO works SiLU out within the convolution. ONNX Runtime cannot, and so rounds once more.
CPU_UNFUSED = Scheme("cpu-unfused", weight_limit=63, symmetric=False, rounds_before_gates=True)
