"""Named parts of an image, each with a count of its own; parking bays; and counting lines."""

from edgecount_runtime.detection.result import spaces
from edgecount_runtime.zones.bays import Bays
from edgecount_runtime.zones.counts import parking_claims
from edgecount_runtime.zones.files import read_zones
from edgecount_runtime.zones.placed import Zones
from edgecount_runtime.zones.raster import ZoneRaster
from edgecount_runtime.zones.reports import occupancy, report_zone
from edgecount_runtime.zones.shapes import Line, Polygons, Zone, counted_classes, parking_classes

__all__ = [
    "Bays",
    "Line",
    "Polygons",
    "Zone",
    "ZoneRaster",
    "Zones",
    "counted_classes",
    "occupancy",
    "parking_claims",
    "parking_classes",
    "read_zones",
    "report_zone",
    "spaces",
]
