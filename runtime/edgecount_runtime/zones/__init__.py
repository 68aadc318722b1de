"""Named parts of an image, each with a count of its own."""

from edgecount_runtime.zones.files import read_zones
from edgecount_runtime.zones.placed import Layout, Zones, occupancy

__all__ = ["Layout", "Zones", "occupancy", "read_zones"]
