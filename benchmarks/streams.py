"""What a stream costs: CPU time from an H.264 file to its records, and the memory of cameras.

    python benchmarks/streams.py speed FOLDER [-m MODEL ...] [--yolo YOLO]
    python benchmarks/streams.py bays FOLDER [-m MODEL]
    python benchmarks/streams.py cameras FOLDER [-m MODEL]

FOLDER keeps the generated videos, which ffmpeg encodes. YOLO is a folder that peer_yolo.py filled.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from interleaved import keep_to_one_core

from edgecount.scenes.traffic import Road
from edgecount_runtime import load, watch
from edgecount_runtime.bundle import DEFAULT_MODEL

RATE, SECONDS, WARM_UP, TURN = 25, 5, 25, 10  # the last two in frames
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
        folder.mkdir(parents=True, exist_ok=True)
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
    return (record for record in watch(counter, video) if record["type"] == "count")


def yolo(folder: Path, video: Path) -> Iterator[object]:
    """It is not asked to count the crossings."""
    from peer_yolo import SIZES, exported, import_yolo

    model = import_yolo(folder)(exported(folder, "frame"), task="detect")
    return model.track(video, stream=True, imgsz=SIZES["frame"], tracker="bytetrack.yaml")


def decoded(video: Path) -> Iterator[object]:
    capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG, (cv2.CAP_PROP_N_THREADS, 1))
    return (frame for _, frame in iter(capture.read, None))


def race(streams: dict[str, Iterator[object]]) -> None:
    """The process's CPU time for a frame, and the speed against the first. They take turns."""
    times = dict.fromkeys(streams, 0.0)
    turns = (RATE * SECONDS - WARM_UP) // TURN - 1
    for frames in [WARM_UP] + [TURN] * turns:
        for name, stream in streams.items():
            started = time.process_time()
            for _ in range(frames):
                next(stream)
            times[name] += (time.process_time() - started) * (frames == TURN)
    for name, seconds in times.items():
        speed = next(iter(times.values())) / seconds
        print(f"| {name} | {1000 * seconds / turns / TURN:.1f} ms | {speed:.2f} |")


def speed(folder: Path, models: list[str], peer: Path | None) -> None:
    video = road_video(folder, 1080, 4)
    streams = {"YOLO26n INT8 with ByteTrack": yolo(peer, video)} if peer else {}
    streams |= {model: ours(model, video, line_across(1920)) for model in models}
    race(streams | {"decoding to BGR alone": decoded(video)})


def bays(folder: Path, model: str) -> None:
    video, corners = road_video(folder, 1080, 4), np.array([[0, 0], [46, 0], [46, 41], [0, 41]])
    outlines = [(corners + place * (48, 43)).tolist() for place in np.argwhere(np.ones((40, 25)))]
    zones = [
        {"type": "Feature", "properties": {"capacity": 1}, "geometry": geometry}
        for outline in outlines
        for geometry in [{"type": "Polygon", "coordinates": [outline]}]
    ]
    race({"no zones": ours(model, video, None), "1,000 bays": ours(model, video, zones)})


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
    parser.add_argument("measure", choices=["speed", "bays", "cameras"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-m", "--models", nargs="+", default=[DEFAULT_MODEL, "vehicles-nano"])
    parser.add_argument("--yolo", type=Path)
    given = parser.parse_args()
    if given.measure != "cameras":
        keep_to_one_core()
    if given.measure == "speed":
        speed(given.folder, given.models, given.yolo)
    else:
        (bays if given.measure == "bays" else cameras)(given.folder, given.models[0])


if __name__ == "__main__":
    main()
