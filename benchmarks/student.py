"""A student against the bundle that taught it: speed, and crossings in the rest of one video.

    python benchmarks/student.py TEACHER VIDEO LINES WORK [--minutes N | --steps N]

The student learns from the video's first half. Both then watch the second, with the zones file
LINES. Times are the processor's, on one thread, for every frame counted whole.
"""

import argparse
import logging
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

import edgecount
from edgecount_runtime import load, watch
from edgecount_runtime.video import recorded_frames


def write_video(frames: list[np.ndarray], rate: float, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    lossless = cv2.VideoWriter.fourcc(*"FFV1")
    writer = cv2.VideoWriter(str(path), lossless, rate, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def milliseconds(models: list[Path], frames: list[np.ndarray]) -> np.ndarray:
    counters, laps = [load(model, threads=1) for model in models], []
    for frame in frames:
        for counter in counters:
            started = time.process_time()
            counter.count(frame, "bgr")
            laps.append(time.process_time() - started)
    print("Run as", " and ".join(counter.variant.label for counter in counters))
    return 1000 * np.median(np.reshape(laps, (-1, len(models))), axis=0)


def crossings(model: Path, video: Path, lines: Path) -> Counter[tuple[str, str]]:
    with load(model, threads=1, zones=lines) as counter:
        records = [record for record in watch(counter, video) if record["type"] == "crossing"]
    totals = Counter((record["line"], record["direction"]) for record in records)
    print(model.name, dict(totals), dict(Counter(record["class"] for record in records)))
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("teacher", "video", "lines", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("edgecount").setLevel(logging.INFO)
    rate = cv2.VideoCapture(str(options.video)).get(cv2.CAP_PROP_FPS)
    frames = [frame.pixels.copy() for frame in recorded_frames(options.video)]
    half, work = len(frames) // 2, options.work
    first = write_video(frames[:half], rate, work / "first.avi")
    second = write_video(frames[half:], rate, work / "second.avi")
    budget = {"minutes": options.minutes, "steps": options.steps}
    result = edgecount.adapt(first, work / "student", teacher=options.teacher, **budget)
    print(result.comparison.verdict, result.report.verdict, sep="\n")
    models = [options.teacher, result.bundle]
    slow, fast = milliseconds(models, frames[half :: len(frames) // 60])
    print(f"{slow:.1f} ms against {fast:.1f} ms: {slow / fast:.1f} times as fast")
    taught, learnt = (crossings(model, second, options.lines) for model in models)
    apart = (taught - learnt).total() + (learnt - taught).total()
    print(f"{learnt.total()} crossings against {taught.total()}; {apart} too many or too few")


if __name__ == "__main__":
    main()
