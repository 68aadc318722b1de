"""Exports a counting network as a bundle, and reports how far each variant drifts from FP32."""
# ruff: noqa: E402

from edgecount_runtime.errors import require

require("onnx", "export")

from edgecount_calibration import Progress
from edgecount_export.deepstream import write_deepstream
from edgecount_export.detector.file import DetectorFile, is_detector
from edgecount_export.inputs import Images
from edgecount_export.network.convention import Convention
from edgecount_export.network.spec import ModelInfo, Network
from edgecount_export.pipeline import DriftError, calibrate, export
from edgecount_export.report.gate import GateError
from edgecount_export.report.measure import open_variant
from edgecount_export.report.schema import Report
from edgecount_export.targets import TARGETS
from edgecount_runtime.bundle import PeakDecoder, Peaks, Provenance, Readout, Sum

__all__ = [
    "TARGETS",
    "Convention",
    "DetectorFile",
    "DriftError",
    "GateError",
    "Images",
    "ModelInfo",
    "Network",
    "PeakDecoder",
    "Peaks",
    "Progress",
    "Provenance",
    "Readout",
    "Report",
    "Sum",
    "calibrate",
    "export",
    "is_detector",
    "open_variant",
    "write_deepstream",
]
