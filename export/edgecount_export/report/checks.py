"""What a report warns of, beyond the gate."""

from collections.abc import Sequence

import numpy as np

from edgecount_calibration import TileRecord, spread
from edgecount_export.report.schema import VariantRow
from edgecount_runtime.bundle import FEWEST_OBJECTS
from edgecount_runtime.images import Image, open_image
from edgecount_runtime.metrics import Drift

_BRIGHTNESS_SLACK = 25  # grey levels
_LOOKED_AT = 20
_MOSTLY_INT8 = 0.5  # of the MACs
_FAR_FROM_LABELS = 3  # times


def likeness_warnings(
    tiles: Sequence[TileRecord], validation: Sequence[Image], objects: float
) -> list[str]:
    """`objects` is what FP32 counts in the validation images."""
    unlike, warnings = "the calibration images are unlike the validation images", []
    darkest, brightest = (pick(tile.brightness for tile in tiles) for pick in (min, max))
    seen = np.array([_brightness(image) for image in spread(validation, _LOOKED_AT)])
    outside = (seen < darkest - _BRIGHTNESS_SLACK) | (seen > brightest + _BRIGHTNESS_SLACK)
    if outside.mean() > 0.2:
        warnings.append(
            f"{unlike}: their brightness is {darkest:.0f} to {brightest:.0f}, "
            f"against {seen.min():.0f} to {seen.max():.0f}"
        )
    if objects >= 1 and (held := sum(tile.count for tile in tiles)) < min(20, objects / 10):
        warnings.append(f"{unlike}: their tiles hold {held:.0f} objects, against {objects:.0f}")
    return warnings


def label_warnings(counted: Sequence[np.ndarray], labelled: Sequence[np.ndarray]) -> list[str]:
    """Each has every image's counts in its labelled region. Variants agree on wrong counts too."""
    ours, theirs = (float(sum(blocks.sum() for blocks in side)) for side in (counted, labelled))
    fewer, more = sorted((ours, theirs))
    warning = (
        f"FP32 itself counts {ours:.0f} objects where the labels have {theirs:.0f}; check the "
        "scale, the classes, and an imported network's `mean`, `std` and `output_scale`"
    )
    return [warning] if more >= FEWEST_OBJECTS and more > _FAR_FROM_LABELS * fewer else []


def float_warnings(rows: Sequence[VariantRow]) -> list[str]:
    """A variant that is INT8 in little but name passes the gate easily, and is no faster."""
    shares = ", ".join(
        f"{row.label} {row.int8_mac_share:.0%}"
        for row in rows
        if row.float_layers and row.int8_mac_share < _MOSTLY_INT8
    )
    warning = (
        f"to keep within the gate, little of the arithmetic is in INT8 ({shares}), so expect "
        "little gain in speed; a higher `max_drift` leaves more in INT8"
    )
    return [warning] if shares else []


def seam_warnings(seams: Drift | None) -> list[str]:
    effect = "no validation image was large enough, and held objects, to measure by how much"
    if seams is not None:
        effect = f"it moves counts {100 * seams.mean:.2g}%"
    return [f"tiling is not exact for this network: {effect}"]


def _brightness(image: Image) -> float:
    with open_image(image) as opened:
        small = opened.source(min(1, 64 / max(opened.width, opened.height)))
        return float(small.window(0, 0, small.width, small.height)[..., :3].mean())
