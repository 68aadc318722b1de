"""Counts objects with an exported bundle, tile by tile, in bounded memory.

Other packages use the names that this module and its subpackages list in `__all__`. All else may
change.
"""

from typing import TYPE_CHECKING

from edgecount_runtime.counting.batches import FileJob, count_each
from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.counting.loading import load, load_variant
from edgecount_runtime.counting.options import CountOptions, LoadOptions
from edgecount_runtime.counting.records import count_record
from edgecount_runtime.counting.self_test import count_scenes
from edgecount_runtime.detection.collectors import AllObjects
from edgecount_runtime.detection.detector import Collector, Detector
from edgecount_runtime.detection.result import Result
from edgecount_runtime.errors import BudgetError, BundleError, EdgecountError, ImageError
from edgecount_runtime.geometry.objects import Objects
from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.analytics.stages import Stage
    from edgecount_runtime.diagnostics.benchmark import bench
    from edgecount_runtime.diagnostics.device_report import checkup
    from edgecount_runtime.diagnostics.doctor import diagnose
    from edgecount_runtime.diagnostics.verification import verify
    from edgecount_runtime.outputs.mqtt import MqttPublisher
    from edgecount_runtime.streams.cameras import Camera
    from edgecount_runtime.streams.fleet import watch_cameras
    from edgecount_runtime.streams.plans import check_cameras
    from edgecount_runtime.streams.watching import watch

__all__ = [
    "AllObjects",
    "BudgetError",
    "BundleError",
    "Camera",
    "Collector",
    "CountOptions",
    "Counter",
    "Detector",
    "EdgecountError",
    "FileJob",
    "ImageError",
    "LoadOptions",
    "MqttPublisher",
    "Objects",
    "Result",
    "Stage",
    "bench",
    "check_cameras",
    "checkup",
    "count_each",
    "count_record",
    "count_scenes",
    "diagnose",
    "load",
    "load_variant",
    "verify",
    "watch",
    "watch_cameras",
]

__getattr__ = lazy_names(
    __name__,
    {
        "Camera": "streams.cameras",
        "MqttPublisher": "outputs.mqtt",
        "Stage": "analytics.stages",
        "bench": "diagnostics.benchmark",
        "check_cameras": "streams.plans",
        "checkup": "diagnostics.device_report",
        "diagnose": "diagnostics.doctor",
        "verify": "diagnostics.verification",
        "watch": "streams.watching",
        "watch_cameras": "streams.fleet",
    },
)


def __dir__() -> list[str]:
    return __all__
