"""What annotation tools save: shapes drawn on images, which may be labels or zones."""

from edgecount_runtime.zones.annotation_tools.figures import (
    Figure,
    Page,
    naming,
    rectangle,
    stated_size,
)
from edgecount_runtime.zones.annotation_tools.files import Export, parse_export, read_json, read_xml

__all__ = [
    "Export",
    "Figure",
    "Page",
    "naming",
    "parse_export",
    "read_json",
    "read_xml",
    "rectangle",
    "stated_size",
]
