"""The work around the network: the automatic scale, reuse on a fixed camera, and two threads.

    python benchmarks/counting.py closer MODEL IMAGES...
    python benchmarks/counting.py search|reuse|threads MODEL

`threads` needs two idle cores. The others measure CPU time on one thread. `reuse` needs ffmpeg.
"""

import argparse
import logging
import subprocess
import tempfile
import time
from collections import Counter as ZoneCounter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from interleaved import frame, keep_to_one_core, race

from edgecount import count_files
from edgecount.scenes import draw_scene
from edgecount_runtime import load, watch
from edgecount_runtime.images import read_image

FULL_HD = (1920, 1080)


def cpu_ms(calls: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    return race(calls, rounds, time.process_time)


def enlarged(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)


def closer(model: str, paths: Sequence[Path]) -> None:
    """How far real images' counts move when they are enlarged three times."""
    counter, rows, scales = load(model, threads=1), [], (ZoneCounter(), ZoneCounter())
    for image in map(read_image, paths):
        images = (image, enlarged(image))
        found = [counter.count(each) for each in images]
        fixed = [
            result if result.scale == 1 else counter.count(each, scale=1)
            for each, result in zip(images, found, strict=True)
        ]
        rows.append([result.count for result in (*fixed, *found)])
        for tally, result in zip(scales, found, strict=True):
            tally[f"{result.scale:.2f}"] += 1
    counts = np.array(rows).T
    for name, (far, near) in (("scale 1", counts[:2]), ("automatic", counts[2:])):
        moved = np.abs(near - far).sum() / far.sum()
        print(f"{name}: {far.sum():.0f} and {near.sum():.0f}; the images' counts move {moved:.1%}")
    print("scales as they are:", dict(scales[0]), "enlarged:", dict(scales[1]))


def search(model: str) -> None:
    """The time with the automatic scale, over the time with a scale that is given."""
    ordinary, empty = frame(), np.full((720, 1280, 3), 110, np.uint8)
    photos = {"ordinary": ordinary, "empty": empty, "close": enlarged(ordinary[:240, :426])}
    photos |= {"large, ordinary": np.tile(ordinary, (3, 2, 1)), "large, close": enlarged(ordinary)}
    with tempfile.TemporaryDirectory() as folder:
        for name, pixels in photos.items():
            cv2.imwrite(path := f"{folder}/photo.jpg", pixels[..., ::-1])
            found = load(model, threads=1).count(path).scale
            scales = {"automatic": None, "found": found, "1": 1}
            calls = {
                k: partial(load(model, threads=1, scale=s).count, path) for k, s in scales.items()
            }
            ms = cpu_ms(calls, rounds=3)
            print(
                f"photo, {name}: {ms['automatic'] / ms['1']:.2f} of scale 1's time, and "
                f"{ms['automatic'] / ms['found']:.2f} of the time at the {found:.2f} that it found"
            )
    for name in ("empty", "close"):
        frames, found = [photos[name]] * 130, load(model, threads=1).count(photos[name]).scale
        counters = [load(model, threads=1, scale=scale) for scale in (None, found)]
        _, seconds = in_step([watch(c, frames, count_blind=True) for c in counters])
        automatic, fixed = seconds[2:].sum(axis=0)
        print(f"stream, {name}: {1 - fixed / automatic:.1%} of its time after the first two frames")


def in_step(streams: Sequence[Iterator[dict]]) -> tuple[list[list[dict]], np.ndarray]:
    """Each stream's records, and the CPU seconds of frames × streams. They take turns."""
    records, seconds = [[] for _ in streams], []
    while True:
        for number, stream in enumerate(streams):
            started = time.process_time()
            if (record := next(stream, None)) is None:
                return records, np.reshape(seconds, (-1, len(streams)))
            seconds.append(time.process_time() - started)
            records[number].append(record)


def reuse(model: str, frames: int = 240) -> None:
    """A generated car park with sensor noise and a clock, through H.264.

    In the second half a car drives off from its middle, where a change reaches the most cells.
    """
    scene = draw_scene(np.random.default_rng(0), *FULL_HD, 45, dense=1, oblique=0)
    zones = [_bay(number, box) for number, box in enumerate(scene.boxes[::5])]  # about a hundred
    middle = np.hypot(*(scene.boxes[::5, :2] - np.divide(FULL_HD, 2)).T).argmin()
    with tempfile.TemporaryDirectory() as folder:
        _write_camera(path := f"{folder}/camera.mp4", scene.image, scene.boxes[5 * middle], frames)
        loaded = partial(load, model, threads=1, scale=1, zones=zones)
        streams = [watch(loaded(), path, reuse=kept) for kept in (False, True)]
        records, seconds = in_step([*streams, _decode(path)])
    bays = np.array(
        [[[zone["taken"] for zone in r["zones"].values()] for r in each] for each in records[:2]]
    )
    # The first second starts the engines.
    for name, part in (("still", np.s_[12 : frames // 2]), ("a car moves", np.s_[frames // 2 :])):
        whole, patched, decoding = 1000 * seconds[part].mean(axis=0)
        reused = np.mean([record["reused"] for record in records[1][part]])
        print(
            f"{name}: {patched:.1f} ms against {whole:.1f} ms, {whole / patched:.1f} times less; "
            f"decoding is {decoding:.1f} ms of each, and {reused:.1%} is reused"
        )
    print(f"states of {len(zones)} bays that differ: {(bays[0] != bays[1]).mean():.2%}")
    flickers = np.count_nonzero(np.diff(bays, axis=1), axis=(1, 2))
    print("changes of state, without reuse and with it:", *flickers)


def _decode(path: str) -> Iterator[dict]:
    capture = cv2.VideoCapture(path, cv2.CAP_FFMPEG, (cv2.CAP_PROP_N_THREADS, 1))
    while capture.read()[0]:
        yield {}


def _bay(number: int, box: np.ndarray) -> dict:
    ring = box[:2] + box[2:] / 2 * [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return {
        "type": "Feature",
        "properties": {"name": str(number), "capacity": 1},
        "geometry": {"type": "Polygon", "coordinates": [ring.tolist()]},
    }


def _write_camera(path: str, image: np.ndarray, box: np.ndarray, frames: int) -> None:
    left, top = np.maximum(box[:2] - box[2:] / 2, 0).astype(int)
    place = np.s_[top : top + int(box[3]), left : left + int(box[2])]
    car = image[place]
    gone = np.zeros(image.shape[:2], np.uint8)
    gone[place] = 1
    vacated = cv2.inpaint(image, cv2.dilate(gone, np.ones((7, 7))), 5, cv2.INPAINT_TELEA)
    raw = f"-f rawvideo -pix_fmt rgb24 -s {FULL_HD[0]}x{FULL_HD[1]} -r 10 -i -"
    h264 = "-vf format=yuv420p,noise=alls=8:allf=t -c:v libx264 -preset ultrafast -b:v 4M -g 30"
    command = ["ffmpeg", "-v", "error", *raw.split(), *h264.split(), path]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        for number in range(frames):
            picture, moved = vacated.copy(), 4 * max(number - frames // 2, 0)
            x = left + moved * (1 if left < FULL_HD[0] / 2 else -1)
            picture[place[0], x : x + car.shape[1]] = car
            cv2.putText(picture, f"08:15:{number // 10:02}", (16, 40), 0, 1, (255, 255, 255), 2)
            encoder.stdin.write(picture.tobytes())


def threads(model: str, files: int = 240) -> None:
    """A folder of 1280×720 JPEGs, on the clock. A first list includes starting the engines."""
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwrite(path := f"{folder}/frame.jpg", frame()[..., ::-1])
        for backend in ("openvino", "onnxruntime"):
            counters = {n: load(model, backend, threads=n) for n in (1, 2)}
            calls = {
                n: lambda c=c: list(count_files(c, [path] * files)) for n, c in counters.items()
            }
            first = {n: _wall_seconds(call) for n, call in calls.items()}
            ms = race(calls, rounds=3)
            print(
                f"{backend}: two threads are {ms[1] / ms[2]:.2f} times as fast as one, "
                f"and {first[1] / first[2]:.2f} on a first list"
            )


def _wall_seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("case", choices=["closer", "search", "reuse", "threads"])
    parser.add_argument("model")
    parser.add_argument("images", nargs="*", type=Path)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    if arguments.case != "threads":
        keep_to_one_core()
    if arguments.case == "closer":
        closer(arguments.model, arguments.images)
    else:
        {"search": search, "reuse": reuse, "threads": threads}[arguments.case](arguments.model)


if __name__ == "__main__":
    main()
