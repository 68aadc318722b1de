"""The error of line counts, on real clips and on generated traffic, and the tracker's time.

    python benchmarks/flow.py clips DATA VIDEOS [-m MODEL] [--peers]
    python benchmarks/flow.py simulated [--peers]
    python benchmarks/flow.py drawn [-m MODEL] [--peers]
    python benchmarks/flow.py speeds|movements [--drawn] [-m MODEL] [--rates N ...]
    python benchmarks/flow.py time [--peers]

DATA/flow holds each clip's lines and true crossings, and VIDEOS the London clips that it names.
`simulated` gives generated traffic to a simulated detector, and `drawn` shows it to a model.
`speeds` and `movements` use the simulated detector too, or with --drawn the model.
--peers also gives the same detections to other trackers, which need peer-requirements.txt and
`pip install --no-deps norfair==2.3.0 filterpy` (norfair asks for numpy 1, and runs without).
The error is summed over lines and directions. Two-wheelers may count or not.
"""

import argparse
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from generated_traffic import movements, speeds

from edgecount.scenes.traffic import CLASSES, THRESHOLD, Road, SimulatedDetector
from edgecount_runtime import AllObjects, Objects, Stage, load, watch
from edgecount_runtime.analytics import LineCounter, Tracker
from edgecount_runtime.analytics.flow import WEAK_SHARE
from edgecount_runtime.bundle import DEFAULT_MODEL, class_table
from edgecount_runtime.streams import Frame, FrameResult, Request

VIEWS = {"from above": {}, "oblique, across": {"yaw": 0.3, "tilt": 0.8}}
VIEWS |= {"oblique, along": {"yaw": 1.3, "tilt": 0.9}}
RATES, DROPPED = (5, 10, 30), 0.1
MEASURES = {"speeds": speeds, "movements": movements}

Detections = list[tuple[float, Objects]]  # each frame's time and objects
Totals = Counter[tuple[int, str]]  # by line and direction


class Case(NamedTuple):
    name: str
    lines: list[Any]
    rate: float
    truth: Totals
    optional: Totals  # the two-wheelers

    def error(self, found: Totals) -> int:
        return (self.truth - found).total() + (found - self.truth - self.optional).total()


class Detected(Stage):
    """Keeps what the tracker is given."""

    def __init__(self, threshold: float) -> None:
        self._found, self.frames = AllObjects(WEAK_SHARE * threshold), Detections()

    def prepare(self, frame: Frame, request: Request) -> None:
        request.collectors.append(self._found)

    def update(self, seen: FrameResult) -> None:
        self.frames.append((seen.frame.elapsed, self._found.objects))


class Table:
    def __init__(self, peers: bool) -> None:
        self.trackers: dict[str, Callable[..., Any]] = {}
        if peers:
            from peer_yolo import import_yolo

            import_yolo(Path(tempfile.gettempdir()))  # first, to keep it off the network
            from peer_trackers import TRACKERS

            self.trackers = TRACKERS
        self._sums = np.zeros(2 + len(self.trackers), int)
        print(f"| | crossings | {' | '.join(['edgecount', *self.trackers])} |")

    def add(
        self, case: Case, ours: Totals, frames: Detections, threshold: float, names: Any
    ) -> None:
        made = (make(threshold, len(names), case.rate) for make in self.trackers.values())
        found = [ours, *(follow(tracker, frames, case.lines, names) for tracker in made)]
        row = [case.truth.total(), *map(case.error, found)]
        self._sums += row
        print(f"| {case.name} | {' | '.join(map(str, row))} |", flush=True)

    def close(self) -> None:
        total, *errors = self._sums
        print(f"| all | {total} | {' | '.join(f'{n} ({n / total:.1%})' for n in errors)} |")


def follow(tracker: Any, frames: Detections, lines: list[Any], classes: Any) -> Totals:
    counter = LineCounter(lines, [n for n, row in enumerate(class_table(classes)) if row.long])
    for number, (elapsed, objects) in enumerate(frames):
        counter.update(tracker.update(objects, elapsed), number, elapsed)
    counter.finish()
    ways = ("forward", "backward")
    return Counter(
        {(n, ways[way]): int(count) for (n, way), count in np.ndenumerate(counter.totals)}
    )


def watch_case(table: Table, case: Case, model: str, source: Any, **options: Any) -> None:
    """As a user would: with the lines, and no options."""
    zones = [
        {"type": "Feature", "properties": {"name": str(number)}, "geometry": geometry}
        for number, line in enumerate(case.lines)
        for geometry in [{"type": "LineString", "coordinates": np.array(line).tolist()}]
    ]
    with load(model, threads=1, zones=zones) as counter:
        threshold = counter.bundle.manifest.object_locator.threshold
        detected = Detected(threshold)
        records = watch(counter, source, stages=[detected] if table.trackers else [], **options)
        ours = Counter((int(r["line"]), r["direction"]) for r in records if r["type"] == "crossing")
        table.add(case, ours, detected.frames, threshold, counter.classes)


def clips(table: Table, model: str, data: Path, videos: Path) -> None:
    for file in sorted((data / "flow").glob("*.json")):
        clip, truth, optional = json.loads(file.read_text()), Totals(), Totals()
        for number, line in enumerate(clip["lines"]):
            for each in line["crossings"]:
                (optional if each["class"] == "two-wheeler" else truth)[
                    number, each["direction"]
                ] += 1
        lines = [[line["from"], line["to"]] for line in clip["lines"]]
        case = Case(file.stem, lines, clip["fps"], truth, optional)
        if name := re.search(r"[\w.-]+\.mp4", clip["source"]):
            found = (
                path for folder in (videos, data / "samples") for path in folder.rglob(name[0])
            )
            watch_case(table, case, model, next(found))
        else:
            photos = sorted((data / "aerial-cars/val/images").glob("MOS*"))
            frames = (cv2.imread(str(photo))[: clip["size"][1]] for photo in photos)
            watch_case(table, case, model, frames, pixel_format="bgr", source_fps=clip["fps"])


def roads(seconds: float, rates: Iterable[float], dropped: float) -> Iterator[tuple[Any, ...]]:
    cases = [(view, rate) for view in VIEWS for rate in rates]
    for seed, (view, rate) in enumerate(cases, 100):
        road = Road(seed, **VIEWS[view])
        moments = list(road.moments(seconds, rate, dropped))
        ways = (way for way, _ in road.crossings(moments).values())
        truth = Counter((0, "forward" if way > 0 else "backward") for way in ways)
        yield Case(f"{view}, {rate} a second", [road.line], rate, truth, Totals()), road, moments


def simulated(table: Table, seconds: float) -> None:
    for seed, (case, road, moments) in enumerate(roads(seconds, RATES, DROPPED)):
        detector = SimulatedDetector(seed, road.size)
        frames = [(moment.time, detector.detect(moment)) for moment in moments]
        ours = follow(Tracker(THRESHOLD, len(CLASSES), road.size), frames, case.lines, CLASSES)
        table.add(case, ours, frames, THRESHOLD, CLASSES)


def drawn(table: Table, model: str, seconds: float) -> None:
    for case, road, moments in roads(seconds, RATES[:1], 0):
        watch_case(table, case, model, map(road.picture, moments), source_fps=case.rate)


def tracker_times(table: Table) -> None:
    """CPU time for a frame of 100 objects that move and wobble, the trackers taking turns."""
    rng, trackers = np.random.default_rng(0), {"edgecount": Tracker(0.5, 3, (1000, 1400))}
    trackers |= {name: make(0.5, 3, 25) for name, make in table.trackers.items()}
    places, counter = np.argwhere(np.ones((10, 10))) * 100.0, LineCounter([[[0, 480], [999, 480]]])
    times: dict[str, list[float]] = {name: [] for name in (*trackers, "edgecount's line counter")}
    for frame in range(150):
        xy = places + np.array([0, 3 * frame]) + rng.normal(0, 1.5, places.shape)
        objects = Objects.of(xy, np.full(xy.shape, 40), score=rng.uniform(0.4, 1, len(xy)))
        for name, tracker in reversed(trackers.items()):
            started = time.process_time()
            tracks = tracker.update(objects, frame / 25)
            times[name].append((done := time.process_time()) - started)
        counter.update(tracks, frame, frame / 25)
        times["edgecount's line counter"].append(time.process_time() - done)
    for name, taken in times.items():
        print(f"| {name} | {1000 * np.mean(taken[10:]):.2f} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=["clips", "simulated", "drawn", "time", *MEASURES])
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("-m", "--model", default=DEFAULT_MODEL)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--seconds", type=float, default=80, help="of each generated road")
    parser.add_argument("--drawn", action="store_true")
    parser.add_argument("--rates", type=int, nargs="+", default=[10, 30])
    arguments = parser.parse_args()
    if measure := MEASURES.get(arguments.measure):
        measure(arguments.model if arguments.drawn else None, arguments.seconds, arguments.rates)
        return
    table = Table(arguments.peers)
    if arguments.measure == "time":
        tracker_times(table)
        return
    if arguments.measure == "clips":
        clips(table, arguments.model, *arguments.folders)
    elif arguments.measure == "drawn":
        drawn(table, arguments.model, arguments.seconds)
    else:
        simulated(table, arguments.seconds)
    table.close()


if __name__ == "__main__":
    main()
