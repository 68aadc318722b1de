"""Where results go: label files, pictures, video and MQTT. Each is imported on first use."""

from typing import TYPE_CHECKING

from edgecount_runtime.system.lazy import lazy_names

if TYPE_CHECKING:
    from edgecount_runtime.outputs.mqtt import MqttPublisher, parse_address
    from edgecount_runtime.outputs.points import PointsWriter, object_lines, point_lines
    from edgecount_runtime.outputs.text import printable, spreadsheet_text

__all__ = [
    "MqttPublisher",
    "PointsWriter",
    "object_lines",
    "parse_address",
    "point_lines",
    "printable",
    "spreadsheet_text",
]

__getattr__ = lazy_names(
    __name__,
    {
        "MqttPublisher": "mqtt",
        "parse_address": "mqtt",
        "PointsWriter": "points",
        "object_lines": "points",
        "point_lines": "points",
        "printable": "text",
        "spreadsheet_text": "text",
    },
)
