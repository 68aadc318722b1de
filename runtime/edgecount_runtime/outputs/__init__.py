"""Where results go: label files, pictures, video and MQTT. Most are imported on first use."""

from typing import TYPE_CHECKING

from edgecount_runtime.outputs.geojson import geojson_lines
from edgecount_runtime.outputs.text import printable, spreadsheet_text
from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.outputs.crops import Crops
    from edgecount_runtime.outputs.disk import DEFAULT_MAX_DISK
    from edgecount_runtime.outputs.frame_files import HeatMapFiles, PointFiles
    from edgecount_runtime.outputs.mqtt import MqttPublisher, parse_address
    from edgecount_runtime.outputs.points import PointsWriter, object_lines
    from edgecount_runtime.outputs.tracks import TrackFile
    from edgecount_runtime.outputs.video import AnnotatedVideo

__all__ = [
    "DEFAULT_MAX_DISK",
    "AnnotatedVideo",
    "Crops",
    "HeatMapFiles",
    "MqttPublisher",
    "PointFiles",
    "PointsWriter",
    "TrackFile",
    "geojson_lines",
    "object_lines",
    "parse_address",
    "printable",
    "spreadsheet_text",
]

__getattr__ = lazy_names(
    __name__,
    {
        "DEFAULT_MAX_DISK": "disk",
        "HeatMapFiles": "frame_files",
        "PointFiles": "frame_files",
        "MqttPublisher": "mqtt",
        "parse_address": "mqtt",
        "PointsWriter": "points",
        "object_lines": "points",
        "AnnotatedVideo": "video",
        "Crops": "crops",
        "TrackFile": "tracks",
    },
)
