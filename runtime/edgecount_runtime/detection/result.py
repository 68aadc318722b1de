"""What a count returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from edgecount_runtime.geometry.objects import Objects

if TYPE_CHECKING:
    from edgecount_runtime.ground import GroundPlane
    from edgecount_runtime.zones import ZoneRaster

Record = dict[str, Any]  # one line of the JSON output


@dataclass(frozen=True, eq=False)
class Result:
    """One image's count. Sizes and positions are in pixels of the upright original.

    Attributes:
        count: The total, within the zones if there are any. An int, where objects are counted.
        width, height: The image's size.
        scale: The factor that the image was resized by before it was counted.
        tiles: How many tiles the network ran on.
        seconds: How long it took.
        cell_size: The width and height of one cell of `density`.
        density: Objects per cell, adding up to `count`. None if it does not fit the budget.
        objects: Each object's position, size, class and score, sorted by y and then x. None if
            the model finds no positions, or if they were not asked for.
        zones: Each zone's figures, by name.
        gsd: Metres per pixel, where that is known.
        gsd_source: Where `gsd` came from, such as "given", "geotiff", "photo" or "objects".
        photo: The latitude, longitude and time that a photo states.
        map_points: `points` as longitude and latitude, for a GeoTIFF.
        ground: Where its pixels lie on the ground, if that is known.
        classes: Each class's count by name, in the order of `class_id`. They add up to `count`.
        counts_objects: Whether `count` is the number of objects, and not the sum of a density map.
        scale_source: "objects" if the automatic scale changed it, or else None.
        reused: In a stream that skips still frames, 1 if this is an earlier frame's, or else 0.
        zone_raster: The zones as they lie on this image, for drawing them.
    """

    count: float
    width: int
    height: int
    scale: float
    tiles: int
    seconds: float
    cell_size: tuple[float, float]
    density: np.ndarray | None
    objects: Objects | None = None
    zones: dict[str, dict[str, Any]] = field(default_factory=dict)
    gsd: float | None = None
    gsd_source: str | None = None
    photo: dict[str, float | str] = field(default_factory=dict)
    map_points: np.ndarray | None = None
    ground: "GroundPlane | None" = field(default=None, repr=False)
    classes: dict[str, float] = field(default_factory=dict)
    counts_objects: bool = False
    scale_source: str | None = None
    reused: float | None = None
    zone_raster: "ZoneRaster | None" = field(default=None, repr=False)

    @property
    def points(self) -> np.ndarray | None:
        """N×2 of x, y: the same as `objects.xy`."""
        return None if self.objects is None else self.objects.xy

    @property
    def nbytes(self) -> int:
        """The memory that its map and its objects take."""
        arrays = [self.density, *(vars(self.objects).values() if self.objects else ())]
        return sum(array.nbytes for array in arrays if array is not None)

    @property
    def spaces(self) -> dict[str, int] | None:
        """The capacity of all zones, as taken, free and unknown. None if no zone has one."""
        return spaces(self.zones)


def spaces(zones: Mapping[str, Mapping[str, Any]]) -> dict[str, int] | None:
    """The capacity of all zones, as taken, free and unknown. None if no zone has a capacity.

    Args:
        zones: Each zone's figures, as in `Result.zones` or a record.
    """
    capacity = taken = unknown = 0
    for zone in zones.values():
        if "taken" not in zone:
            continue
        if "occupied" in zone:
            capacity += 1
            taken += zone["occupied"] is True
            unknown += zone["occupied"] is None
        else:
            capacity += int(zone.get("capacity") or zone["unknown"])
            taken += zone["taken"]
            unknown += zone.get("unknown", 0)
    free = capacity - taken - unknown
    return (
        {"capacity": capacity, "taken": taken, "free": free, "unknown": unknown}
        if capacity
        else None
    )
