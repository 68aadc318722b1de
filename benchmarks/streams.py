"""What a stream costs: CPU time from an H.264 file to its records, and the memory of cameras.

    python benchmarks/streams.py speed FOLDER [-m MODEL ...] [--yolo YOLO]
    python benchmarks/streams.py reuse FOLDER [-m MODEL]
    python benchmarks/streams.py cameras FOLDER [-m MODEL]

FOLDER keeps the generated videos, which ffmpeg encodes. YOLO is a folder that peer_yolo.py filled.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from interleaved import keep_to_one_core

from edgecount.scenes import draw_scene
from edgecount.scenes.traffic import Road
from edgecount_runtime import load, watch
from edgecount_runtime.bundle import DEFAULT_MODEL

RATE, SECONDS, WARM_UP = 25, 5, 25  # the last in frames
FULL_HD = (1920, 1080)
COUNTED_WIDTH = 1280
VIEW = {"size": (640, 360), "car_length": 30, "yaw": 0.3, "tilt": 0.6}
_WITH_PEAK = """
import atexit, sys
from edgecount_runtime.system.memory import peak_resident_memory
atexit.register(lambda: print(peak_resident_memory(), file=sys.stderr))
from edgecount.cli import main
main()
"""


def road_video(folder: Path, height: int, megabits: float) -> Path:
    """With a sensor's noise, and as a camera encodes it: CABAC, no B frames, a fixed bit rate."""
    path = folder / f"road-{height}.mp4"
    if not path.exists():
        road = Road(1, **VIEW)
        frames = b"".join(road.picture(each).tobytes() for each in road.moments(SECONDS, RATE))
        command = f"ffmpeg -v error -f rawvideo -pix_fmt rgb24 -s 640x360 -r {RATE} -i - -pix_fmt "
        command += f"yuv420p -vf noise=alls=4:allf=t,scale=-2:{height} -c:v libx264 -preset "
        command += f"superfast -bf 0 -g {2 * RATE} -b:v {megabits}M"
        subprocess.run([*command.split(), path], input=frames, check=True)
    return path


def line_across(width: int) -> dict[str, object]:
    return {"type": "LineString", "coordinates": (Road(1, **VIEW).line * width / 640).tolist()}


def ours(model: str, video: Path, zones: object) -> Iterator[object]:
    counter = load(model, threads=1, scale=COUNTED_WIDTH / 1920, zones=zones)
    return counts(watch(counter, video))


def counts(records: Iterator[dict]) -> Iterator[dict]:
    return (record for record in records if record["type"] == "count")


def yolo(folder: Path, video: Path) -> Iterator[object]:
    """It is not asked to count the crossings."""
    from peer_yolo import SIZES, exported, import_yolo

    model = import_yolo(folder)(exported(folder, "frame"), task="detect")
    return model.track(video, stream=True, imgsz=SIZES["frame"], tracker="bytetrack.yaml")


def decoded(video: Path) -> Iterator[object]:
    capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG, (cv2.CAP_PROP_N_THREADS, 1))
    return (frame for _, frame in iter(capture.read, None))


def in_step(streams: Sequence[Iterator[object]]) -> tuple[list[list], np.ndarray]:
    """Each stream's records, and the CPU seconds of frames × streams. They take turns."""
    records, seconds = [[] for _ in streams], []
    while True:
        for number, stream in enumerate(streams):
            started = time.process_time()
            if (record := next(stream, None)) is None:
                return records, np.reshape(seconds, (-1, len(streams)))
            seconds.append(time.process_time() - started)
            records[number].append(record)


def speed(folder: Path, models: list[str], peer: Path | None) -> None:
    video = road_video(folder, 1080, 4)
    streams = {"YOLO26n INT8 with ByteTrack": yolo(peer, video)} if peer else {}
    streams |= {model: ours(model, video, line_across(1920)) for model in models}
    streams["decoding to BGR alone"] = decoded(video)
    _, seconds = in_step(list(streams.values()))
    for name, each in zip(streams, seconds[WARM_UP:].mean(axis=0), strict=True):
        print(f"| {name} | {1000 * each:.1f} ms |")


def reuse(folder: Path, model: str, frames: int = 240) -> None:
    """A generated car park with sensor noise and a clock, through H.264.

    In the second half a car drives off from its middle, where a change reaches the most cells.
    """
    scene = draw_scene(np.random.default_rng(0), *FULL_HD, 45, dense=1, oblique=0)
    zones = [_bay(number, box) for number, box in enumerate(scene.boxes[::5])]  # about a hundred
    middle = np.hypot(*(scene.boxes[::5, :2] - np.divide(FULL_HD, 2)).T).argmin()
    video = folder / "car-park.mp4"
    if not video.exists():
        _write_camera(video, scene.image, scene.boxes[5 * middle], frames)
    loaded = partial(load, model, threads=1, scale=1, zones=zones)
    streams = [counts(watch(loaded(), video, reuse=kept)) for kept in (False, True)]
    records, seconds = in_step([*streams, decoded(video)])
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


def _bay(number: int, box: np.ndarray) -> dict:
    ring = box[:2] + box[2:] / 2 * [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return {
        "type": "Feature",
        "properties": {"name": str(number), "capacity": 1},
        "geometry": {"type": "Polygon", "coordinates": [ring.tolist()]},
    }


def _write_camera(path: Path, image: np.ndarray, box: np.ndarray, frames: int) -> None:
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


def cameras(folder: Path, model: str) -> None:
    """Eight 720p streams with a line each: the peak of one process, and that of eight in all."""
    video = road_video(folder, 720, 2)
    (folder / "line.json").write_text(json.dumps(line_across(1280)))
    tables = (f'[[camera]]\nname = "{number}"\nsource = "{video.name}"\n' for number in range(8))
    (folder / "cameras.toml").write_text("".join(tables))
    flags = ["-m", model, "--zones", folder / "line.json", "--fps", "3", "--threads", "1"]

    def peak(*source: str | os.PathLike[str]) -> float:
        command = [sys.executable, "-c", _WITH_PEAK, "watch", *source, *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode or "gap" in done.stdout:
            raise SystemExit(done.stderr)
        return int(done.stderr.split()[-1]) / 2**20

    alone, together = peak(video), peak("--cameras", folder / "cameras.toml")
    print(f"| a process for each | 8 × {alone:.0f} MiB | 1 |")
    print(f"| one process | {together:.0f} MiB | {together / alone / 8:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=["speed", "reuse", "cameras"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-m", "--models", nargs="+", default=[DEFAULT_MODEL, "vehicles-nano"])
    parser.add_argument("--yolo", type=Path)
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    if given.measure != "cameras":
        keep_to_one_core()
    if given.measure == "speed":
        speed(given.folder, given.models, given.yolo)
    else:
        (reuse if given.measure == "reuse" else cameras)(given.folder, given.models[0])


if __name__ == "__main__":
    main()
