"""What a count returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from edgecount_runtime.bundle.readout import SUM, Readout
from edgecount_runtime.geometry.objects import Objects

if TYPE_CHECKING:
    from edgecount_runtime.zones import ZoneRaster

Record = dict[str, Any]  # one line of the JSON output


@dataclass(frozen=True, eq=False)
class Result:
    """One image's count. Sizes and positions are in pixels of the upright original.

    Attributes:
        count: The total, within the zones if there are any.
        width, height: The image's size.
        scale: The factor that the image was resized by before it was counted.
        tiles: How many tiles the network ran on.
        seconds: How long it took.
        cell_size: The width and height of one cell of `density`.
        density: Objects per cell, adding up to `count`. None if it does not fit the budget.
        points: N×2 of x, y: the same as `objects.xy`.
        zones: Each zone's figures, by name.
        gsd: Metres per pixel, where that is known.
        gsd_source: Where `gsd` came from, such as "given", "geotiff", "sidecar" or "photo".
        photo: The latitude, longitude and time that a photo states.
        map_points: `points` as longitude and latitude, for a GeoTIFF.
        objects: Each object's position, size, class and score, sorted by y and then x. None if
            the model finds no positions, or if they do not fit the budget.
        classes: Each class's count by name, in the order of `class_id`. They add up to `count`.
        readout: How the maps became the count. By sum, it need not equal `len(objects)`.
        scale_source: "objects" if the objects' sizes changed the scale, or else None.
        reused: In a stream with `reuse`, the share of the frame that was not computed again.
        layout: The zones as they lie on this image, for drawing them.
    """

    count: float
    width: int
    height: int
    scale: float
    tiles: int
    seconds: float
    cell_size: tuple[float, float]
    density: np.ndarray | None
    points: np.ndarray | None
    zones: dict[str, dict[str, Any]] = field(default_factory=dict)
    gsd: float | None = None
    gsd_source: str | None = None
    photo: dict[str, float | str] = field(default_factory=dict)
    map_points: np.ndarray | None = None
    objects: Objects | None = None
    classes: dict[str, float] = field(default_factory=dict)
    readout: Readout = SUM
    scale_source: str | None = None
    reused: float | None = None
    layout: "ZoneRaster | None" = field(default=None, repr=False)

    @property
    def nbytes(self) -> int:
        """The memory that its map and its objects take."""
        arrays = [self.density, *(vars(self.objects).values() if self.objects else ())]
        return sum(array.nbytes for array in arrays if array is not None)

    @property
    def spaces(self) -> dict[str, int] | None:
        """The capacity of all zones, as taken, free and unknown. None if no zone has one."""
        if not self.zones:
            return None
        from edgecount_runtime.zones import spaces

        return spaces(self.zones)
