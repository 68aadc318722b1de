"""Counts objects with an exported bundle, tile by tile, in bounded memory."""

from edgecount_runtime.counter import Counter
from edgecount_runtime.errors import BudgetError, BundleError, EdgecountError, ImageError
from edgecount_runtime.inference.collectors import AllObjects, Collector
from edgecount_runtime.loading import load
from edgecount_runtime.objects import Objects
from edgecount_runtime.outputs.mqtt import MqttPublisher
from edgecount_runtime.result import Result
from edgecount_runtime.streams.watching import watch

__all__ = [
    "AllObjects",
    "BudgetError",
    "BundleError",
    "Collector",
    "Counter",
    "EdgecountError",
    "ImageError",
    "MqttPublisher",
    "Objects",
    "Result",
    "load",
    "watch",
]
