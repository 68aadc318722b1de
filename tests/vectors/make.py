"""Write the test vectors again, with the Python runtime's answers as the expected ones.

    PYTHONPATH=tests python -m vectors.make

Run it only when behaviour is meant to change, and change runtime/native and the specification too.
"""

import itertools
import json

import numpy as np
from msgspec.structs import replace

from detectors import build_detector_bundle
from edgecount_runtime import load
from edgecount_runtime.bundle.manifest import SelfTestInput, open_bundle
from edgecount_runtime.bundle.readout import NearPass, Peaks
from edgecount_runtime.counting.self_test import count_scenes
from edgecount_runtime.system.files import sha256
from edgecount_runtime.zones.bay_reader import LAYERS
from squares import SPACED, build_bundle, draw_squares, speckles
from support import save_image
from vectors.answers import ANSWERS, FOLDER


def case(name, absolute=0, relative=0, **given):
    return {"name": name, "tolerance": {"absolute": absolute, "relative": relative}, "input": given}


def feature(name, *rings, **properties):
    properties = {"name": name} | properties
    geometry = {"type": "Polygon", "coordinates": list(rings)}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def line(*corners, **properties):
    return {"properties": properties, "geometry": {"type": "LineString", "coordinates": corners}}


def ground_points(*rows):
    return [{"pixel": row[:2], "metres": row[2:]} for row in rows]


def collection(*features, **members):
    return {"type": "FeatureCollection", **members, "features": list(features)}


def box(left, top, right, bottom):
    return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]


def manifests(rng):
    verdicts = itertools.product(("int8", "fp16", "fp32"), (True, None, False))
    plain = {
        **{"stride": 8, "alignment": 16, "halo": 32, "exact": True, "activations_per_pixel": 20},
        "readout": {"kind": "sum"},
        "variants": [
            {"backend": "openvino", "precision": precision, "files": {"a": ""}, "passed": passed}
            for precision, passed in verdicts
        ],
    }
    table = [{"name": "truck"}, {"name": "tram", "long": True, "parks": False}]
    for name, version, changes in (
        ("no classes", 1, {}),
        ("well-known names", 2, {"classes": ["car", "truck", "Bus", "lorry", "Person", "tram"]}),
        ("no class that parks", 2, {"classes": ["person", "bike"]}),
        ("a table of classes", 3, {"classes": table}),
        ("inexact", 2, {"exact": False}),
        ("inexact and light", 2, {"exact": False, "activations_per_pixel": 2}),
        ("inexact and heavy", 2, {"exact": False, "activations_per_pixel": 9000}),
        ("inexact, with its tile", 3, {"exact": False, "tile": 512}),
    ):
        outputs = {"density": 1, "class_logits": len(changes.get("classes", "1"))}
        yield case(name, manifest={"format_version": version, "outputs": outputs} | plain | changes)


def tiling(rng):
    grids = [(16, 80, 512), (8, 0, 64), (32, 96, 250)]
    for (alignment, halo, side), length in itertools.product(grids, (1, 512, 513, 1000)):
        name = f"{length} px in tiles of {side}"
        yield case(name, alignment=alignment, halo=halo, length=length, side=side)


def pixels(rng):
    formats = {"rgb": 3, "bgr": 3, "grey": 1, "nv12": 1.5, "i420": 1.5}  # bytes for each pixel
    sizes = {1: (8, 4), 0.99: (8, 4), 0.5: (12, 8), 0.7: (14, 10), 0.2: (26, 18), 1.3: (6, 4)}
    for (form, depth), (scale, (width, height)) in itertools.product(
        formats.items(), sizes.items()
    ):
        noise = rng.integers(256, size=int(width * height * depth)).tolist()
        frame = {"format": form, "width": width, "height": height, "bytes": noise}
        yield case(f"{form} at {scale}", scale=scale, **frame)


def peaks(rng):
    columns, rows = 9, 7

    def values(channels, low, high):  # in coarse steps, so that there are ties
        return (rng.integers(8 * low, 8 * high + 1, channels * rows * columns) / 8).tolist()

    for radius, described in ((0, False), (1, False), (1, True), (2, True)):
        maps = {"score": values(1, 0, 1)}
        if described:
            maps |= {"offset": values(2, -2, 2), "log_size": values(2, 1, 4)}
            maps |= {"class_logits": values(3, 0, 0.5)}
        shape = {"columns": columns, "rows": rows, "classes": 3 if described else 1}
        name = f"radius {radius}, with {', '.join(maps)}"
        yield case(name, 1e-4, **shape, threshold=0.625, radius=radius, maps=maps)
    for radius, threshold in ((1, 0.5), (2, 0.5), (1, -1)):
        maps = {"score": values(1, 0, 1), "offset": values(2, -2, 2), "log_size": values(2, 3, 4.5)}
        rule = {"threshold": threshold, "radius": radius, "spacing": 0.35}
        name = f"radius {radius} above {threshold}, with a spacing"
        yield case(name, 1e-4, columns=columns, rows=rows, classes=1, **rule, maps=maps)


def zones(rng):
    star = rng.uniform(-2, 18, (9, 2)).round(2).tolist()
    halves = [[[0, 0], [12, 0], [0, 12]]], [[[12, 0], [12, 12], [0, 12]]]
    parts = {"type": "MultiPolygon", "coordinates": [[box(1, 1, 6, 6)], [box(4, 4, 20, 9)]]}
    drawings = {
        "edges through centres": collection(feature("box", box(2.5, 1.5, 9.5, 7.5))),
        "a shared edge": collection(feature("upper", *halves[0]), feature("lower", *halves[1])),
        "a hole": collection(feature("ring", box(1, 1, 15, 11), [[4, 3], [12, 4], [7, 9]])),
        "an outline that crosses itself": collection(feature("star", star)),
        "parts that overlap, and no name": parts,
        "drawn at another size": collection(feature("far", box(9, 9, 40, 30)), image_size=[64, 48]),
        "y up, as a GIS has it": collection(feature("flipped", [[1, -1], [14, -3], [5, -11]])),
        "ArcGIS's own form": {
            "features": [{"attributes": {"NAME": " a "}, "geometry": {"rings": [box(2, 2, 7, 5)]}}]
        },
    }
    for name, geojson in drawings.items():
        yield case(name, width=16, height=12, geojson=geojson)


def ground(rng):
    road = [[250, 100, 0, 40], [390, 104, 7, 40], [600, 400, 7, 0], [90, 380, 0, 0]]
    more = [*road, [212, 167, 0, 20], [439, 172, 7, 20]]
    drawings = {
        "four points": road,
        "six points": more,
        "on a national grid": [[x, y, 5e5 + east, 6e6 + north] for x, y, east, north in more],
        "from straight above": [[x, y, x / 9, -y / 9] for x, y, *_ in road],
        "y up, as a GIS has it": [[x, -y, *rest] for x, y, *rest in road],
        "too few": road[:3],
        "two are swapped": [[250, 100, 7, 40], [390, 104, 0, 40], *road[2:]],
        "three in a line": [*road[:2], *more[3:5]],
        "one twice": [*road, road[0]],
        "one is wrong": [*more[:5], [439, 172, 7, 26]],
        "one is outside": [*road[:3], [-300, 380, 0, 0]],
    }
    for name, rows in drawings.items():
        drawn = {"image_size": [640, 480], "ground": ground_points(*rows)}
        yield case(name, 1e-4, 1e-4, width=320, height=240, geojson=drawn)


def boxes(rng):
    for name, rows, same_class_iou in (
        ("upright", 4, 0.45),
        ("no NMS", 4, 1),
        ("oriented", 5, 0.6),
    ):
        values = rng.uniform((100, 100, 20, 20, -3), (170, 150, 60, 40, 3), (40, 5)).round(1)
        scores = rng.integers(0, 9, 3 * 40) / 16  # in coarse steps, so that there are ties
        maps = {"boxes": values.T[:rows].ravel().tolist(), "scores": scores.tolist()}
        yield case(name, 1e-3, candidates=40, rows=rows, same_class_iou=same_class_iou, **maps)


def bay_reader(rng):
    turns = np.exp(1j * rng.uniform(0, 7, (12, 1))) * rng.uniform(10, 30, (12, 1))
    corners = np.array([-1 - 2j, 1 - 1.5j, 1.2 + 2j, -1 + 2j]) * turns
    outlines = np.dstack([corners.real, corners.imag]) + rng.uniform(0, (480, 320), (12, 1, 2))
    outlines[::2] = outlines[::2, ::-1]
    others = [box(30, 30, 35, 35)[:4], box(20, 20, 60, 60)[:3]]  # too small, and a triangle
    given = {"file": "squares-with-reader/bays.f16", "image": "squares/scene.png"}
    yield case("bays of every slant", 2e-3, **given, bays=outlines.round(1).tolist() + others)


def bays(rng):
    for name, slant, height in (("from above", 0, None), ("oblique", 14, 44), ("tall", -9, 90)):
        outlines = [
            [[x + slant, y], [x + slant + 20, y], [x + 20, y + 30], [x, y + 30]]
            for y, x in itertools.product((40, 72), range(20, 260, 20))
        ]
        features = [feature(f"{n}", outline, capacity=1) for n, outline in enumerate(outlines)]
        places = rng.uniform((10, 20), (280, 105), (22, 2)).round(1).tolist()
        objects = [[x, y, height and 18, height, 0, rng.choice([0.375, 1])] for x, y in places]
        counts = rng.random(len(features)).round(2).tolist()
        drawn = collection(*features)
        yield case(name, geojson=drawn, objects=objects, threshold=0.5, counts=counts)
    row = [feature(f"{x}", box(x, 40, x + 20, 70), capacity=1) for x in range(20, 260, 20)]
    parked = [[x, 45, 18, 44, 0, 1] for x in (30, 50, 70)]
    for name, others in (("alone", []), ("as high as the parked", parked)):
        buses = [[150, 60, 64, 80, 0, 1], [220, 80, 60, 80, 0, 1], [100, 60, 44, 80, 0, 0.375]]
        given = {"objects": others + buses, "threshold": 0.5, "counts": [0] * len(row)}
        yield case(f"behind buses, {name}", geojson=collection(*row), **given)


def tracking(rng):
    view = {"width": 400, "height": 400, "threshold": 0.5, "is_long": [False, True]}
    view["ground"] = ground_points(
        [40, 0, 0, 48], [360, 0, 40, 48], [400, 400, 40, 0], [0, 400, 0, 0]
    )
    lines = [[[0, 200], [400, 200]], [[60, 300], [200, 260], [340, 300]]]
    for name, rate, pause in (("at 8 frames a second", 8, 0), ("at 3, with a pause", 3, 4)):
        vehicles = [_vehicle(rng, lane) for lane in range(9)]
        frames = []
        for number in range(9 * rate):
            time = number / rate
            objects = [row for vehicle in vehicles for row in vehicle(time)]
            frames.append({"time": round(time + pause * (time > 5), 3), "objects": objects})
        yield case(name, 1e-3, **view, lines=lines, frames=frames)
    lines = [[[0, y], [400, y]] for y in (4, 170, 396)]
    drives = {
        "from edge to edge": [None, *range(18, 383, 23), None, None, *range(382, 17, -13), None],
        "one leaves as another arrives": [*range(120, 250, 7), *range(250, 120, -7)],
        "starting and ending in view": range(18, 383, 30),
        "hidden between two lines": [*range(100, 230, 8), *[None] * 15, *range(260, 399, 8), None],
        "hidden as it crosses": [*range(60, 160, 8), *[None] * 15, *range(190, 300, 8)],
    }
    for name, places in drives.items():
        found = [[] if y is None else [[100, y, 20, 40, 0, 0.9]] for y in places]
        frames = [{"time": number / 10, "objects": rows} for number, rows in enumerate(found)]
        yield case(name, 1e-3, **view, lines=lines, frames=frames)


def _vehicle(rng, lane):
    """Lane 0 waits on the line, and lanes 1 and 2 have a truck that is seen as two."""
    speed = 0 if lane == 0 else rng.uniform(35, 80) * (-1) ** lane
    at_the_line, long = rng.uniform(1, 7), lane in (1, 2)

    def detections(time):
        for behind in (0, 36) if long else (0,):
            x, y = rng.normal((25 + 44 * lane, 200 + speed * (time - at_the_line) + behind), 2)
            width, height = np.multiply((24, 60 if long else 36), rng.uniform(0.85, 1.15, 2))
            class_id, score = int(long != (rng.random() < 0.2)), int(rng.integers(6, 17)) / 16
            if 110 < y < 340 and rng.random() > 0.1:
                yield [round(x, 1), round(y, 1), round(width), round(height), class_id, score]

    return detections


def health(rng):
    def noisy(level, noise, shape=(48, 48)):
        return rng.normal(level, noise, shape)

    mark, captions, green = np.zeros((48, 48)), np.zeros((48, 48)), noisy(90, 9, (32, 32, 3))
    mark[20:28, 20:28], captions[:5, ::2], green[-8:] = 1, 200, (0, 135, 0)
    smeared = noisy(100, 5, (64, 64)) + np.pad(80 * mark, 8)
    masked = smeared.copy()
    smeared[50:], masked[50:] = smeared[50], 130
    tinted = noisy((90, 20, 0), 1, (32, 32, 3))
    for name, form, picture in (
        ("black", "grey", noisy(8, 2)),
        ("black, with a caption", "grey", noisy(8, 1) + captions),
        ("covered", "grey", noisy(120, 2) + np.arange(48) / 2),
        ("noise", "grey", noisy(128, 50)),
        ("dark, with a light", "grey", noisy(8, 2) + 30 * mark),
        ("misty", "grey", noisy(180, 1) - 20 * mark),
        ("too small to judge", "grey", np.zeros((24, 48))),
        ("smeared", "grey", smeared),
        ("with a grey privacy mask", "grey", masked),
        ("covered, as NV12", "nv12", np.vstack([noisy(90, 2), noisy(128, 60, (24, 48))])),
        ("red", "rgb", tinted),
        ("blue", "bgr", tinted),
        ("ending in green", "rgb", green),
        ("random hues", "bgr", noisy(128, 90, (32, 32, 3))),
    ):
        height, width = picture.shape[:2]
        size = {"width": width, "height": height * 2 // 3 if form == "nv12" else height}
        digits = picture.clip(0, 255).astype(np.uint8).tobytes().hex()
        yield case(name, format=form, **size, hex=digits)


def scenes(rng):
    _write_bundles()
    x, y = draw_squares()[1].xy[0].tolist()
    car_park = collection(
        feature("slanted", [[13, 9], [301, 47], [250, 251], [30, 180]], capacity=5),
        feature("overlapping", box(203, 85, 405, 203), box(260, 100, 300, 140)),
        feature("half in view", box(400, 240, 560, 320), capacity=10),
        feature("out of view", box(500, 0, 600, 100), capacity=4),
        feature("taken", box(180, 255, 220, 305), capacity=1),
        feature("free", box(222, 255, 250, 305), capacity=1),
        feature("smaller than its vehicle", box(x - 4, y - 3, x + 5, y + 5), capacity=1),
        feature("hidden", box(470, 10, 520, 50), capacity=1),
    )
    scene = "squares/scene.png"
    for bundle in ("squares", "squares-by-peaks"):
        given = {"bundle": bundle, "image": scene}
        yield case(f"{bundle} in many tiles", 1e-3, 1e-4, **given, scale=1, tile=176)
        yield case(f"{bundle} in zones", 1e-3, 1e-4, **given, scale=1, tile=256, zones=car_park)
        yield case(f"{bundle} rescaled", 0.01, 0.01, **given, scale=0.9, zones=car_park)
        strong = {"scale": 1, "zones": car_park, "min_score": 0.75}
        yield case(f"{bundle} above a score", 1e-3, 1e-4, **given, **strong)
    spaced = {"bundle": "squares-spaced", "image": "squares-spaced/scene.png", "scale": 1}
    yield case("neighbours with a spacing, in many tiles", 1e-3, 1e-4, **spaced, tile=104)
    near = {"bundle": "squares-near", "image": "squares-near/scene.png", "scale": 1}
    yield case("near and far", 1e-3, 1e-4, **near, tile=176)
    parts = (
        feature("centre", box(110, 110, 146, 146), capacity=1),
        feature("rest", box(150, 0, 480, 320)),
    )
    yield case("near and far in zones", 1e-3, 1e-4, **near, tile=176, zones=collection(*parts))
    yield case("near and far above a score", 1e-3, 1e-4, **near, min_score=0.85)
    chosen = collection(
        feature("reds", box(0, 0, 300, 320), capacity=20, classes=["Red"]),
        feature("others", box(200, 0, 480, 200), classes="green, blue"),
        feature("for blue", box(180, 255, 220, 305), capacity=1, classes=["blue"]),
    )
    for bundle in ("squares", "squares-by-peaks"):
        given = {"bundle": bundle, "image": scene, "scale": 1, "zones": chosen}
        yield case(f"{bundle} for some classes", 1e-3, 1e-4, **given)
    places = itertools.product(range(5, 440, 47), range(10, 280, 66))
    lot = [feature(f"{x} {y}", box(x, y, x + 40, y + 50), capacity=1) for x, y in places]
    given = {
        "image": scene,
        "zones": collection(*lot, feature("all", box(0, 0, 480, 320), capacity=30)),
    }
    yield case("with a bay reader", 1e-3, bundle="squares-with-reader", **given, scale=1, tile=176)
    detector = {"bundle": "squares-by-boxes", "image": scene}
    yield case("a detector, sliced", 0.01, **detector, scale=None)
    yield case("a detector's bays, which people do not take", 0.01, **detector | given, scale=None)
    corner = collection(feature("corner", box(0, 0, 150, 90), capacity=4))
    yield case("a detector in one corner", 0.01, **detector, scale=None, zones=corner)
    for name in ("small", "wide"):
        given = {"bundle": "squares-by-boxes", "image": f"squares-by-boxes/{name}.png"}
        yield case(f"a detector on a {name} image", 0.01, **given, scale=None)
    for bundle, scale in itertools.product(("bundle", "peaks-bundle"), (1, 0.8)):
        folder = f"../fixtures/v1/{bundle}"
        given = {"bundle": folder, "image": f"{folder}/self-test-1.png", "tile": 240}
        yield case(f"{bundle} at {scale}", 0, 1e-3 if scale == 1 else 0.01, **given, scale=scale)


def streams(rng):
    marks = rng.integers((0, 0, 3, 3), (160, 128, 12, 12), (90, 4)).tolist()
    ground = [[*mark, 1, 24] for mark in marks]  # too faint to be found
    backgrounds = [[], ground, [[x + 9, y + 5, *rest] for x, y, *rest in ground]]
    zones = collection(
        feature("bay", box(16, 44, 56, 84), capacity=1),
        feature("small", box(30, 56, 42, 68), capacity=1),
        feature("lot", box(0, 0, 80, 128), capacity=3),
        line([96, 64], [160, 64]),
        image_size=[160, 128],
    )

    def frame(background, parked, y):
        cars = [[26, 56, 20, 20, 0, 250]] * parked + [[120, y, 20, 20, 2, 250]] * (y is not None)
        return {"background": background, "rectangles": cars if background else []}

    drive = [frame(1, 3 < n < 6 or n > 9, 8 * n) for n in range(14)] + [frame(1, True, None)] * 6
    black = [frame(0, False, None)]
    scripts = {
        "a blink, and a longer gap": (8, [*drive[:5], *black, *drive[6:], *black * 17, *drive[:3]]),
        "a camera that moves, and back": (
            2,
            [frame(b, True, None) for b in (1, 1, *[2] * 4, 1)],
        ),
        "too few frames": (1, [frame(1, False, y) for y in (0, 52, 104, 0, 104, 30, 100)]),
    }
    for name, (rate, frames) in scripts.items():
        view = {"bundle": "squares-by-peaks", "zones": zones, "width": 160, "height": 128}
        times = {"rate": rate, "interval": 1, "hold": 0.5}
        yield case(name, 1e-4, **view, **times, backgrounds=backgrounds, frames=frames)
    view |= {"zones": collection(*zones["features"][:3], image_size=[160, 128])}
    frames = [frame(1, 12 < n < 17 or n > 30, None) for n in range(100)]
    times = {"rate": 10, "interval": 1, "hold": 2, "every_frame": False}
    yield case(
        "only the frames that bays need",
        1e-4,
        **view,
        **times,
        backgrounds=backgrounds,
        frames=frames,
    )
    yield from _roads(rng)
    yield from _drifts(rng, zones)
    view = {"bundle": "squares-of-one-size", "zones": None, "width": 320, "height": 240}
    frames = [{"background": 0, "rectangles": []}] * 4
    for name, side in (("suit the model", 20), ("are too large", 60)):
        squares = [[[30 + 190 * n, 40 + 90 * n, side, side, n, 250] for n in (0, 1)]]
        yield case(
            f"objects that {name}", 1e-4, **view, **times, backgrounds=squares, frames=frames
        )


def _drifts(rng, zones):
    """A parked car and a passing one, over a ground of squares that are too faint to be found."""
    marks = (4 * np.argwhere(rng.random((40, 32)) < 0.25)).tolist()
    shifts = [(0, 0), (1, 1), (2, 3), (-3, 5), (30, 0)]
    backgrounds = [[[x + dx, y + dy, 4, 4, 1, 19] for x, y in marks] for dx, dy in shifts]
    frames = []
    for number, step in enumerate([0, 0, 1, 1, 2, 2, 3, 3, 3, 3, 2, 2, 1, 1, 4, 4]):
        (dx, dy), places = shifts[step], ((26, 56), (120, 8 * number))
        cars = [[x + dx, y + dy, 20, 20, 0, 250] for x, y in places]
        frames.append({"background": step, "rectangles": cars})
    view = {"bundle": "squares-of-one-size", "width": 160, "height": 128, "gsd": 0.1}
    view |= {"rate": 8, "interval": 1, "hold": 0.5, "backgrounds": backgrounds, "frames": frames}
    yield case(
        "a camera that drifts, with its line and away from its bays", 1e-4, **view, zones=zones
    )
    view["backgrounds"] = [
        [[x, (y + 4 * n) % 128, 4, 4, 1, 19] for x, y in marks] for n in range(22)
    ]
    view["frames"] = [
        {"background": n, "rectangles": [[120, 6 * n - 50, 20, 20, 0, 250]] * (n > 8)}
        for n in range(22)
    ]
    yield case("a camera that never rests", 1e-4, **view, zones=zones)


def _roads(rng):
    """Cars of two colours go down over two lines, with a pause after the third."""

    def cars(number):
        places = enumerate(round(3.4 * (number - start)) + 60 for start in (0, 12, 30, 180))
        return [[20 + 80 * (n % 2), y, 20, 20, n % 2, 250] for n, y in places if 60 <= y < 370]

    marks = [[*mark, 8, 8, 1, 19] for mark in rng.integers(0, (160, 480), (90, 2)).tolist()]
    view = {"bundle": "squares-of-one-size", "width": 160, "height": 480, "every_frame": False}
    view |= {"rate": 25, "interval": 3, "hold": 1, "backgrounds": [marks]}
    view |= {"frames": [{"background": 0, "rectangles": cars(n)} for n in range(232)]}
    lines = line([0, 150], [160, 150]), line([0, 190], [160, 190], classes=["red"])
    points = ground_points([9, 0, 0, 48], [150, 0, 16, 48], [160, 480, 16, 0], [0, 480, 0, 0])
    yield case(
        "only the frames and the part that lines need", 1e-4, **view, zones=collection(*lines)
    )
    yield case("speeds from ground points", 1e-4, **view, zones=collection(*lines, ground=points))
    lot = feature("lot", box(0, 400, 80, 480))
    yield case(
        "speeds from a GSD, and a zone", 1e-4, **view, zones=collection(*lines, lot), gsd=0.1
    )


def _write_bundles():
    near = build_bundle(
        FOLDER / "squares-near", readout=Peaks(0.3, 1), near_pass=NearPass(0.34, 80)
    )
    image = np.zeros((320, 640, 3), np.uint8)
    image[72:184, 76:188, 0], image[180:276, 484:580, 2], image[20:40, 380:400, 1] = 250, 200, 240
    save_image(near / "scene.png", image, strip=True)
    spaced = build_bundle(FOLDER / "squares-spaced", readout=SPACED)
    save_image(spaced / "scene.png", speckles(), strip=True)
    build_bundle(FOLDER / "squares-by-peaks", readout=Peaks(0.3, 1))
    build_bundle(FOLDER / "squares-of-one-size", surest_side=28, readout=Peaks(0.3, 1), gsd=0.1)
    folder = FOLDER / "squares-with-reader"
    build_bundle(folder, readout=Peaks(0.3, 1), bay_reader=_write_reader(folder / "bays.f16"))
    folder = build_detector_bundle(FOLDER / "squares-by-boxes", (128, 96), shrinks_up_to=200)
    save_image(folder / "small.png", draw_squares()[0][:55, :101], strip=True)
    save_image(folder / "wide.png", draw_squares()[0][:80, :160], strip=True)
    folder = build_bundle(FOLDER / "squares")
    image, objects = draw_squares()
    scene = save_image(folder / "scene.png", image, strip=True)
    self_test = [SelfTestInput(scene.name, sha256(scene), len(objects))]
    manifest = replace(open_bundle(folder).manifest, self_test=self_test)
    manifest.write(folder)
    for variant in manifest.variants:
        variant.self_test_results = count_scenes(load(folder, variant.backend))
    manifest.write(folder)


def _write_reader(path):
    """Weights that repeat, so that they take little room, and give odds on both sides of zero."""
    rng, values, inputs = np.random.default_rng(0), [], 3
    for kernel, _, outputs in LAYERS:
        taps = kernel**2 * inputs
        values += [np.resize(rng.normal(0, 3.4 / taps**0.5, 101), taps * outputs)]
        values, inputs = [*values, rng.normal(0, 0.1, outputs)], outputs
    path.parent.mkdir(exist_ok=True)
    np.concatenate(values).astype("<f2").tofile(path)
    return {path.name: sha256(path)}


def _short(value):
    """With fewer digits, since the last ones differ between processors."""
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 5))


def main():
    for kind, answer in ANSWERS.items():
        make, lines = globals()[kind], []
        for each in _short(list(make(np.random.default_rng(0)))):
            each["expected"] = _short(answer(**each["input"]))
            lines.append(json.dumps(each, separators=(",", ":")))
        cases = ",\n".join(lines)
        (FOLDER / f"{kind}.json").write_text(f'{{"version":1,"cases":[\n{cases}\n]}}\n')


if __name__ == "__main__":
    main()
