"""Checking and timing a bundle on this device."""

from edgecount_runtime.diagnostics.benchmark import Benchmark, Failure, bench
from edgecount_runtime.diagnostics.doctor import Diagnosis, diagnose
from edgecount_runtime.diagnostics.verification import FileCheck, VariantCheck, verify

__all__ = [
    "Benchmark",
    "Diagnosis",
    "Failure",
    "FileCheck",
    "VariantCheck",
    "bench",
    "diagnose",
    "verify",
]
