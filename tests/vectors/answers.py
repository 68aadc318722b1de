"""The Python runtime's answer to each kind of test vector. docs/specification.md describes them."""

from pathlib import Path

import numpy as np

from edgecount_runtime import Objects, load
from edgecount_runtime.analytics import LineCounter, Tracker
from edgecount_runtime.bundle.readout import PeakDecoder
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.zones import Bays, Zones

FOLDER = Path(__file__).parent


def tiling(alignment, halo, length, side):
    grid = Grid(alignment, halo)
    return {"spans": [list(span) for span in grid.spans(length, grid.fit(length, side))]}


def pixels(format, width, height, scale, bytes):
    shape = (height, width, 3) if format in ("rgb", "bgr") else (-1, width)
    source = open_source(np.array(bytes, np.uint8).reshape(shape), scale, format)
    rgb = source.window(0, 0, source.width, source.height)
    return {"width": source.width, "height": source.height, "rgb": rgb.ravel().tolist()}


def peaks(columns, rows, classes, threshold, radius, maps):
    maps = {name: np.float32(values).reshape(-1, rows, columns) for name, values in maps.items()}
    return {"objects": _rows(PeakDecoder(threshold, radius).objects(maps, stride=1))}


def zones(width, height, geojson):
    layout = Zones.from_geojson(geojson).place(open_source(np.zeros((height, width), np.uint8)))
    centres = np.arange(width) + 0.5, np.arange(height) + 0.5
    return {
        zone.name: ["".join(row) for row in np.where(zone.shape.holds(*centres), "#", ".")]
        for zone in layout.zones
    }


def bays(geojson, objects, threshold, counts):
    drawn = Zones.from_geojson(geojson).zones
    found = Bays(drawn)
    states = found.assign([found.claims(_objects(objects), threshold)], np.array(counts))
    return {drawn[number].name: occupied for number, occupied in states.items()}


def tracking(threshold, is_long, lines, frames):
    tracker = Tracker(threshold, len(is_long))
    counter = LineCounter([np.array(line) for line in lines], np.flatnonzero(is_long).tolist())
    settled = []
    for number, frame in enumerate(frames):
        tracks = tracker.update(_objects(frame["objects"]), frame["time"])
        settled.append(counter.update(tracks, number, frame["time"]))
    return {
        "crossings": [
            [number, each.line, each.direction, each.track, each.class_id, each.frame]
            for number, crossings in enumerate([*settled, counter.finish()])
            for each in crossings
        ],
        "last_tracks": np.column_stack([tracks.id, tracks.xy]).tolist(),
    }


def scenes(bundle, image, scale, tile=None, zones=None):
    with load(FOLDER / bundle, precision="fp32", scale=scale, tile=tile, zones=zones) as counter:
        result = counter.count(FOLDER / image)
    found = {"count": result.count, "classes": list(result.classes.values())}
    if result.objects is not None and scale == 1:  # resizing may differ by a level, and move them
        found["objects"] = _rows(result.objects)
    if zones is None:
        return found | ({"tiles": result.tiles} if tile else {})
    found["spaces"] = list(result.spaces.values())
    found["zones"] = {
        name: {
            "count": zone["count"],
            "classes": list(zone.get("classes", {"object": zone["count"]}).values()),
            **{key: zone.get(key, 0) for key in ("taken", "unknown")},
        }
        for name, zone in result.zones.items()
    }
    return found


def _rows(objects):
    table = np.column_stack([objects.xy, objects.size, objects.class_id, objects.score])
    return np.where(np.isnan(table), None, table).tolist()


def _objects(rows):
    table = np.array(rows, float).reshape(-1, 6)
    return Objects.of(table[:, :2], table[:, 2:4], table[:, 4], table[:, 5])


ANSWERS = {
    answer.__name__: answer for answer in (tiling, pixels, peaks, zones, bays, tracking, scenes)
}
