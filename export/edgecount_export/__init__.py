"""Exports a density network as a bundle, and reports how far each variant drifts from FP32."""

from edgecount_runtime.errors import require

require("onnx", "export")
require("jinja2", "export")

from edgecount_export.network.wrap import Convention  # noqa: E402
from edgecount_export.pipeline import DriftError, Network, calibrate, export  # noqa: E402
from edgecount_export.report.schema import Report  # noqa: E402

__all__ = ["Convention", "DriftError", "Network", "Report", "calibrate", "export"]
