"""A result as the keys of the JSON output."""

from edgecount_runtime.counting.counter import Counter
from edgecount_runtime.detection.result import Record, Result


def count_record(counter: Counter, source: str, result: Result) -> Record:
    """What `--json` prints for a `result` of this `counter`. `source` names the image."""
    record: Record = {
        "type": "count",
        "source": source,
        "count": result.count,
        "classes": result.classes,
        "width": result.width,
        "height": result.height,
        **counter.describe(),
        "scale": result.scale,
        "tiles": result.tiles,
        "seconds": round(result.seconds, 4),
        **result.photo,
    }
    if result.scale_source:
        record["scale_source"] = result.scale_source
    if result.reused is not None:
        record["reused"] = round(result.reused, 3)
    if result.gsd is not None:
        record |= {"gsd": float(f"{result.gsd:.5g}"), "gsd_source": result.gsd_source}
    if result.zone_raster and result.zone_raster.size_assumed:
        record["zones_size_assumed"] = True
    if result.zones:
        record["zones"] = result.zones
    return record | ({"spaces": spaces} if (spaces := result.spaces) else {})
