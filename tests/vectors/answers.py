"""The Python runtime's answer to each kind of test vector. docs/reference.md has the rules."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from edgecount_runtime import EdgecountError, Objects, load, watch
from edgecount_runtime.analytics import LineCounter, Tracker
from edgecount_runtime.analytics.health import CameraHealth
from edgecount_runtime.analytics.speeds import Paths
from edgecount_runtime.analytics.vehicles import Vehicles
from edgecount_runtime.bundle import Boxes, open_bundle
from edgecount_runtime.bundle.readout import PeakDecoder, objects_at
from edgecount_runtime.geometry.tiling import Grid
from edgecount_runtime.images.sources import open_source
from edgecount_runtime.video import Frame
from edgecount_runtime.zones import Bays, Zones
from edgecount_runtime.zones.bay_reader import BayReader, Patches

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


def peaks(columns, rows, classes, threshold, radius, maps, spacing=None):
    maps = {name: np.float32(values).reshape(-1, rows, columns) for name, values in maps.items()}
    cells = np.nonzero(PeakDecoder(threshold, radius, spacing).peaks(maps, stride=8))
    return {"objects": _rows(objects_at(maps, *cells, stride=1))}


def zones(width, height, geojson):
    layout = Zones.from_geojson(geojson).place(open_source(np.zeros((height, width), np.uint8)))
    centres = np.arange(width) + 0.5, np.arange(height) + 0.5
    return {
        zone.name: ["".join(row) for row in np.where(zone.shape.holds(*centres), "#", ".")]
        for zone in layout.zones
    }


def ground(width, height, geojson):
    try:
        drawn = Zones.from_geojson(geojson)
        camera = drawn.projection_on((width, height))
    except EdgecountError:
        return {"camera": None}
    camera[:, 3] = camera @ [*drawn.ground.metres.mean(axis=0), 0, 1]  # from the points' middle
    return {"camera": (camera / camera[2, 3]).tolist()}


def boxes(candidates, rows, same_class_iou, boxes, scores):
    maps = {
        "boxes": np.float32(boxes).reshape(rows, -1),
        "scores": np.float32(scores).reshape(3, -1),
    }
    readout = Boxes(999, 999, candidates, same_class_iou=same_class_iou)
    return {"objects": _rows(readout.objects(maps))}


def bay_reader(file, image, bays):
    drawn = Zones.from_geojson([{"type": "Polygon", "coordinates": [bay]} for bay in bays])
    patches, source = Patches(BayReader(FOLDER / file), drawn.zones), open_source(FOLDER / image)
    (tile,) = Grid(1, 0).tiles(source.width, source.height, source.width, source.height)
    patches.start()
    patches.add(tile, source.tile_pixels(tile))
    return {"log_odds": [None if np.isnan(odds) else odds for odds in patches.log_odds().tolist()]}


def bays(geojson, objects, threshold, counts):
    drawn = Zones.from_geojson(geojson).zones
    found = Bays(drawn)
    states = found.assign([found.claims(_objects(objects), threshold)], np.array(counts))
    return {drawn[number].name: occupied for number, occupied in states.items()}


def tracking(width, height, threshold, is_long, lines, ground, frames):
    tracker = Tracker(threshold, len(is_long), (width, height))
    counter = LineCounter([np.array(line) for line in lines], np.flatnonzero(is_long).tolist())
    camera = Zones.from_geojson({"ground": ground}).projection_on((width, height))
    paths, vehicles, rows = Paths(), Vehicles(), []

    def report(number, crossings):
        for each in crossings:
            row = [number, each.line, each.direction, each.track, each.class_id, each.frame]
            vehicle = vehicles.name(each, len(rows) + 1)
            rows.append([*row, vehicle, paths.speed(each.track, each.time)])

    for number, frame in enumerate(frames):
        tracks = tracker.update(_objects(frame["objects"]), frame["time"])
        paths.add(tracks, frame["time"], (width, height), camera)
        origins = vehicles.update(tracks, frame["time"])
        report(number, counter.update(tracks, number, frame["time"]))
        tracker.trace_back(origins)
    report(len(frames), counter.finish())
    return {"crossings": rows, "last_tracks": np.column_stack([tracks.id, tracks.xy]).tolist()}


def health(format, width, height, hex):
    frame = Frame(_frame(format, width, list(bytes.fromhex(hex))), 0, 0.0, 0.0)
    return {"gap": CameraHealth(format, None).gap_reason(frame)}


def scenes(bundle, image, scale, zones=None, **options):
    with load(FOLDER / bundle, precision="fp32", scale=scale, zones=zones, **options) as counter:
        result = counter.count(FOLDER / image)
    found = {"count": result.count, "classes": list(result.classes.values()), "scale": result.scale}
    if (
        result.objects is not None and result.scale == 1
    ):  # resizing may differ by a level, and move them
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


def streams(bundle, zones, width, height, rate, interval, hold, backgrounds, frames, **options):
    pictures = (
        _drawn(width, height, backgrounds[frame["background"]] + frame["rectangles"])
        for frame in frames
    )
    with load(FOLDER / bundle, zones=zones, gsd=options.get("gsd")) as counter:
        times = {"source_fps": rate, "interval": interval, "hold": hold}
        every_frame = options.get("every_frame", True)
        records = list(watch(counter, pictures, every_frame=every_frame, **times))
        drawn, classes = counter.zones or Zones(None, []), counter.classes
    lines, names = drawn.lines, [zone.name for zone in drawn.zones]
    ids = [each["id"] for each in records if each["type"] == "crossing"]

    def frame_row(record):
        spaces, figures = record.get("spaces", {}), record.get("zones", {})
        since = [figures.get(name, {}).get("since") for name in names]
        fault = record.get("reason") or record.get("fault", "")
        work = [record["frame"], record.get("reused", 0), record.get("scale")]
        return [
            *work,
            fault,
            record["count"],
            spaces.get("taken", 0),
            spaces.get("unknown", 0),
            *since,
        ]

    def crossing_row(record):
        line = [line.name for line in lines].index(record["line"])
        direction = 1 if record["direction"] == lines[line].forward else -1
        details = [ids.index(record["vehicle"]) + 1, record["speed"]]
        return [line, direction, classes.index(record["class"]), record["frame"], *details]

    def interval_row(record):
        ways = ("forward_classes", "backward_classes")
        counts = [line[way] or {} for line in record["lines"].values() for way in ways]
        flat = [each.get(name, 0) for each in counts for name in classes]
        ways = ("forward_speed", "backward_speed")
        figures = [line[way] for line in record["lines"].values() for way in ways]
        speeds = [list(each.values()) if each else [None, None, 0] for each in figures]
        return [record["start"], record["end"], record["coverage"], flat, speeds]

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
    for answer in (
        *(manifests, tiling, pixels, peaks, zones, bays, tracking, health, scenes, streams),
        *(ground, boxes, bay_reader),
    )
}
