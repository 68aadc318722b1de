"""Speeds and turning movements on generated scenes, for flow.py.

With a model the frames are drawn and go through `watch`. Without one a simulated detector feeds
the tracker. Ground points are clicked half a pixel off.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from edgecount.scenes.junction import Junction
from edgecount.scenes.traffic import CLASSES, THRESHOLD, Moment, Road, SimulatedDetector
from edgecount_runtime import Objects, Stage, load, watch
from edgecount_runtime.analytics import LineCounter, Paths, Tracker, Vehicles
from edgecount_runtime.ground import PointsPlane
from edgecount_runtime.streams import FrameResult

ROADS = {
    "across, 19 m up": {"car_length": 70, "yaw": 0.3, "tilt": 1.1},
    "along, 11 m up": {"car_length": 80, "yaw": 1.3, "tilt": 1.25},
    "slanting, 8 m up": {"car_length": 90, "yaw": 0.9, "tilt": 1.3},
}
JUNCTIONS = {
    "from above": {"size": (512, 512), "car_length": 36},
    "oblique": {"car_length": 40, "yaw": 0.5, "tilt": 0.9, "low": True},
    "low": {"car_length": 44, "yaw": 0.7, "tilt": 1.15, "low": True},
}
GROUND = np.array([[-12.0, -7], [10, -7], [10, 7], [-12, 7], [-3, 0], [3, 3.6]])
WALKING = 5  # km/h
Detections = list[tuple[float, Objects]]


class Passed(NamedTuple):
    """A crossing, and where its track was then."""

    frame: int
    line: int
    vehicle: str
    xy: np.ndarray
    speed: float | None


class Places(Stage):
    every_frame = False

    def __init__(self) -> None:
        self.at: dict[tuple[int, int], np.ndarray] = {}  # by frame and track

    def update(self, seen: FrameResult) -> None:
        if tracks := seen.tracks:
            keys = ((seen.frame.number, track) for track in tracks.id.tolist())
            self.at |= zip(keys, tracks.xy.copy(), strict=True)


def clicked(road: Road) -> np.ndarray:
    return road.pixels(GROUND) + np.random.default_rng(0).normal(0, 0.5, GROUND.shape)


def cut_off(moment: Moment, size: tuple[int, int]) -> Moment:
    """Its boxes as a detector gives them, which end at the picture's edge."""
    low, high = (corner.clip(0, size) for corner in np.hsplit(moment.objects.xyxy, 2))
    kept = (high - low).prod(axis=1) > 0.3 * moment.objects.size.prod(axis=1)
    objects = replace(moment.objects, xy=(low + high) / 2, size=high - low)
    return replace(moment, objects=objects[kept], numbers=moment.numbers[kept])


def followed(road: Road, lines: list[np.ndarray], frames: Detections, threshold: float) -> Any:
    tracker, paths = Tracker(threshold, len(CLASSES), road.size), Paths()
    counter, vehicles, places = LineCounter(lines, [1, 2]), Vehicles(), {}
    projection = PointsPlane(clicked(road), GROUND).projection(road.size)
    for number, (time, objects) in enumerate(frames):
        tracks = tracker.update(objects, time)
        paths.add(tracks, time, road.size, projection)
        origins = vehicles.update(tracks, time)
        places |= {(number, n): xy for n, xy in zip(tracks.id, tracks.xy.copy(), strict=True)}
        settled = counter.update(tracks, number, time)
        tracker.trace_back(origins)
        for each in settled + (counter.finish() if number == len(frames) - 1 else []):
            xy, speed = places[each.frame, each.track], paths.speed(each.track, each.time)
            vehicle = vehicles.name(each, f"{each.track} {each.frame}")
            yield Passed(each.frame, each.line, vehicle, xy, speed)


def passed(road: Road, lines: Any, moments: list[Moment], rate: int, model: str | None) -> Any:
    if model is None:
        detector = SimulatedDetector(rate, road.size)
        frames = [(each.time, detector.detect(cut_off(each, road.size))) for each in moments]
        return list(followed(road, lines, frames, THRESHOLD))
    features = [
        {"id": str(number), "type": "LineString", "coordinates": line.tolist()}
        for number, line in enumerate(lines)
    ]
    pairs = zip(clicked(road).tolist(), GROUND.tolist(), strict=True)
    ground = [{"pixel": pixel, "metres": metres} for pixel, metres in pairs]
    zones, places = {"image_size": road.size, "ground": ground, "features": features}, Places()
    with load(model, threads=1, zones=zones) as counter:
        records = watch(counter, map(road.picture, moments), source_fps=rate, stages=[places])
        return [
            Passed(r["frame"], int(r["line"]), r["vehicle"], places.at[key], r["speed"])
            for r in records
            if r["type"] == "crossing" and (key := (r["frame"], r["track"]))
        ]


def nearest(moment: Moment, xy: np.ndarray) -> int:
    """The row of the vehicle that a track is on."""
    return int(np.hypot(*((moment.objects.xy - xy) / moment.objects.size).T).argmin())


def speed_errors(crossings: list[Passed], moments: list[Moment]) -> Iterator[tuple[float, ...]]:
    """Each crossing's relative error or NaN, its true speed in km/h, and its class."""
    for each in crossings:
        row = nearest(moment := moments[each.frame], each.xy)
        true = max(3.6 * moment.speeds[row], 1e-3)
        error = np.nan if each.speed is None else abs(each.speed / true - 1)
        yield error, true, moment.objects.class_id[row]


def print_speeds(name: str, rows: np.ndarray) -> None:
    """A vehicle that stands on the line has no relative error to speak of, so it is set apart."""
    errors, true, _ = rows[np.isfinite(rows[:, 0])].T
    shares = np.percentile(errors, (50, 95)), np.percentile(errors[true >= WALKING], (50, 95))
    figures = " | ".join(f"{median:.1%}, {high:.1%}" for median, high in shares)
    worst = (errors * true)[true < WALKING].max(initial=0)
    slow = f"{(true < WALKING).sum()}, within {worst:.1f} km/h"
    print(f"| {name} | {len(errors)} of {len(rows)} | {figures} | {slow} |", flush=True)


def speeds(model: str | None, seconds: float, rates: list[int]) -> None:
    print(f"| | measured | median error, 95th percentile | from {WALKING} km/h | slower |")
    rows = np.zeros((0, 3))
    for seed, (view, rate) in enumerate(((v, r) for r in rates for v in ROADS), 200):
        road = Road(seed, low=True, **ROADS[view])
        moments = list(road.moments(seconds, rate))
        crossings = passed(road, [road.line], moments, rate, model)
        found = np.array(list(speed_errors(crossings, moments)))
        print_speeds(f"{view}, {rate} a second", found)
        rows = np.vstack([rows, found])
    print_speeds("lorries and buses", rows[rows[:, 2] > 0])
    print_speeds("all", rows)


def true_movements(lines: list[np.ndarray], moments: list[Moment]) -> dict[int, list[int]]:
    """The lines that each vehicle crossed, if it came in and left, clear of the clip's ends."""
    crossed, last = defaultdict(list), {}
    for moment in moments:
        for number, xy in zip(moment.numbers.tolist(), moment.objects.xy @ (1, 1j), strict=True):
            for line, (start, end) in enumerate(each @ (1, 1j) for each in lines):
                before, after = (np.array([last.get(number, xy), xy]) - start) / (end - start)
                if before.imag * after.imag < 0 < after.real < 1:
                    crossed[number].append(line if 1 < moment.time < moments[-1].time - 1 else -1)
            last[number] = xy
    return {number: way for number, way in crossed.items() if len(way) == 2 and -1 not in way}


def found_movements(crossings: list[Passed], moments: list[Moment]) -> dict[int, list[list[int]]]:
    """The first and last line of each vehicle that was found, by the true one that left."""
    tracks, found = defaultdict(list), defaultdict(list)
    for each in sorted(crossings, key=lambda each: each.frame):
        tracks[each.vehicle].append(each)
    for first, *_, last in (track for track in tracks.values() if len(track) > 1):
        moment = moments[last.frame]
        found[int(moment.numbers[nearest(moment, last.xy)])].append([first.line, last.line])
    return found


def movements(model: str | None, seconds: float, rates: list[int]) -> None:
    print("| | vehicles | right | wrong or twice | U-turns right |")
    for seed, (view, rate) in enumerate(((v, r) for r in rates for v in JUNCTIONS), 300):
        road = Junction(seed, **JUNCTIONS[view])
        moments = list(road.moments(seconds, rate))
        truth = true_movements(road.lines, moments)
        found = found_movements(passed(road, road.lines, moments, rate, model), moments)
        right = {number for number, way in truth.items() if found.get(number) == [way]}
        wrong = len((found.keys() & truth.keys()) - right)
        back = {number for number, (first, last) in truth.items() if first == last}
        figures = f"{len(right)} ({len(right) / len(truth):.1%}) | {wrong}"
        turns = f"{len(back & right)} of {len(back)}"
        print(f"| {view}, {rate} a second | {len(truth)} | {figures} | {turns} |", flush=True)
