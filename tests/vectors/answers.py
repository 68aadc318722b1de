"""The Python runtime's answer to each kind of test vector. docs/reference.md has the rules."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edgecount_runtime import Objects, load, watch
from edgecount_runtime.analytics import LineCounter, Tracker
from edgecount_runtime.analytics.health import CameraHealth
from edgecount_runtime.bundle import open_bundle
from edgecount_runtime.bundle.readout import PeakDecoder
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.video import Frame
from edgecount_runtime.zones import Bays, Zones

FOLDER = Path(__file__).parent


def manifests(manifest):
    with TemporaryDirectory() as folder:
        Path(folder, "manifest.json").write_text(json.dumps(manifest))
        read = open_bundle(folder).manifest
    return {
        "tile": read.tile,
        "classes": [[row.name, row.long, row.parks] for row in read.class_table],
        "load_by_default": [variant.loads_by_default for variant in read.variants],
    }


def tiling(alignment, halo, length, side):
    grid = Grid(alignment, halo)
    return {"spans": [list(span) for span in grid.spans(length, grid.fit(length, side))]}


def pixels(format, width, height, scale, bytes):
    source = open_source(_frame(format, width, bytes), scale, format)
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


def tracking(width, height, threshold, is_long, lines, frames):
    tracker = Tracker(threshold, len(is_long), (width, height))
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


def health(format, width, height, hex):
    frame = Frame(_frame(format, width, list(bytes.fromhex(hex))), 0, 0.0, 0.0)
    return {"gap": CameraHealth(format, None).gap_reason(frame)}


def scenes(bundle, image, scale, zones=None, **options):
    with load(FOLDER / bundle, precision="fp32", scale=scale, zones=zones, **options) as counter:
        result = counter.count(FOLDER / image)
    found = {"count": result.count, "classes": list(result.classes.values())}
    if result.objects is not None and scale == 1:  # resizing may differ by a level, and move them
        found["objects"] = _rows(result.objects)
    if zones is None:
        return found | ({"tiles": result.tiles} if "tile" in options else {})
    found["spaces"] = list(result.spaces.values())
    found["zones"] = {
        name: {
            "count": zone["count"],
            "classes": [zone.get("classes", {}).get(name) for name in result.classes],
            **{key: zone.get(key, 0) for key in ("taken", "unknown")},
        }
        for name, zone in result.zones.items()
    }
    return found


def streams(bundle, zones, width, height, rate, interval, hold, backgrounds, frames):
    pictures = (
        _drawn(width, height, backgrounds[frame["background"]] + frame["rectangles"])
        for frame in frames
    )
    with load(FOLDER / bundle, scale=1, zones=zones) as counter:
        times = {"source_fps": rate, "interval": interval, "hold": hold}
        records = list(watch(counter, pictures, every_frame=True, **times))
        lines, classes = counter.zones.lines, counter.classes
        names = [zone.name for zone in counter.zones.zones]

    def frame_row(record):
        spaces, figures = record.get("spaces", {}), record.get("zones", {})
        since = [figures.get(name, {}).get("since") for name in names]
        fault = record.get("reason") or record.get("fault", "")
        return [fault, record["count"], spaces.get("taken", 0), spaces.get("unknown", 0), *since]

    def crossing_row(record):
        line = [line.name for line in lines].index(record["line"])
        direction = 1 if record["direction"] == lines[line].forward else -1
        return [line, direction, classes.index(record["class"]), record["frame"]]

    def interval_row(record):
        ways = ("forward_classes", "backward_classes")
        counts = [line[way] or {} for line in record["lines"].values() for way in ways]
        flat = [each.get(name, 0) for each in counts for name in classes]
        return [record["start"], record["end"], record["coverage"], flat]

    return {
        "frames": [frame_row(each) for each in records if each["type"] in ("count", "gap")],
        "crossings": [crossing_row(each) for each in records if each["type"] == "crossing"],
        "intervals": [interval_row(each) for each in records if each["type"] == "flow"],
    }


def _frame(format, width, values):
    shape = (-1, width, 3) if format in ("rgb", "bgr") else (-1, width)
    return np.array(values, np.uint8).reshape(shape)


def _drawn(width, height, rectangles):
    picture = np.zeros((height, width, 3), np.uint8)
    for left, top, across, down, channel, level in rectangles:
        rows, columns = np.maximum([[top, top + down], [left, left + across]], 0)
        picture[slice(*rows), slice(*columns), channel] = level
    return picture


def _rows(objects):
    table = np.column_stack([objects.xy, objects.size, objects.class_id, objects.score])
    return np.where(np.isnan(table), None, table).tolist()


def _objects(rows):
    table = np.array(rows, float).reshape(-1, 6)
    return Objects.of(table[:, :2], table[:, 2:4], table[:, 4], table[:, 5])


ANSWERS = {
    answer.__name__: answer
    for answer in (manifests, tiling, pixels, peaks, zones, bays, tracking, health, scenes, streams)
}
