"""Checking and timing a bundle on this device."""

from edgecount_runtime.diagnostics.benchmark import Benchmark, Failure, bench
from edgecount_runtime.diagnostics.device_report import Checkup, checkup
from edgecount_runtime.diagnostics.doctor import Diagnosis, diagnose
from edgecount_runtime.diagnostics.timing import FRAME, Timing, size_mb, time_variant
from edgecount_runtime.diagnostics.verification import OUTCOMES, FileCheck, VariantCheck, verify
from edgecount_runtime.system.processes import DEFAULT_TIMEOUT

__all__ = [
    "DEFAULT_TIMEOUT",
    "FRAME",
    "OUTCOMES",
    "Benchmark",
    "Checkup",
    "Diagnosis",
    "Failure",
    "FileCheck",
    "Timing",
    "VariantCheck",
    "bench",
    "checkup",
    "diagnose",
    "size_mb",
    "time_variant",
    "verify",
]
