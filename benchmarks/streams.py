"""What a stream costs: CPU time from an H.264 file to its records, and the memory of cameras.

    python benchmarks/streams.py lines FOLDER [--clips DATA VIDEOS] [--yolo YOLO] [-m MODEL]
    python benchmarks/streams.py bays FOLDER --stills STILLS [--yolo YOLO] [-m MODEL]
    python benchmarks/streams.py cameras FOLDER [-m MODEL]

FOLDER keeps the videos, which ffmpeg encodes as a camera would. `lines` enlarges the London clips
of flow.py to 1080p, or else draws a road. `bays` makes a video of a car park's stills. YOLO is a
folder that peer_yolo.py filled. All that is compared takes turns on one core, and is timed after
the first second of the video, in which engines start.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from interleaved import keep_to_one_core

from edgecount.scenes.traffic import Road
from edgecount_runtime import load, watch
from edgecount_runtime.bundle import DEFAULT_MODEL

RATE, SECONDS, WARM_UP = 25, 10, 25  # the last in frames
FULL_HD = (1920, 1080)
PEER_FRAMES = 50  # that the peer is timed on, since each takes it as long as the next
STILL_SECONDS = 10
VIEW = {"size": (640, 360), "car_length": 30, "yaw": 0.3, "tilt": 0.6}
Steps = Iterator[int]  # the number of the frame that a stream has reached
_WITH_PEAK = """
import atexit, sys
from edgecount_runtime.system.memory import peak_resident_memory
atexit.register(lambda: print(peak_resident_memory(), file=sys.stderr))
from edgecount.cli import main
main()
"""


def encoded(
    path: Path, source: list[Any], filters: str, megabits: float, data: bytes = b""
) -> Path:
    """CABAC, no B frames, a key frame every two seconds, and a fixed bit rate."""
    if not path.exists():
        h264 = f"-r {RATE} -c:v libx264 -preset superfast -bf 0 -g {2 * RATE} -b:v {megabits}M"
        picture = ["-vf", f"format=yuv420p,{filters},setsar=1"]
        command = ["ffmpeg", "-v", "error", *source, *picture, *h264.split(), path]
        subprocess.run(command, input=data, check=True)
    return path


def piped(width: int, height: int, rate: object) -> list[str]:
    return f"-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r {rate} -i -".split()


def road_video(folder: Path, height: int, megabits: float) -> Path:
    path, road = folder / f"road-{height}.mp4", Road(1, **VIEW)
    moments = [] if path.exists() else road.moments(SECONDS, RATE)
    frames = b"".join(road.picture(each).tobytes() for each in moments)
    filters = f"noise=alls=4:allf=t,scale=-2:{height}"
    return encoded(path, piped(*road.size, RATE), filters, megabits, frames)


def line_across(width: int) -> dict[str, object]:
    return {"type": "LineString", "coordinates": (Road(1, **VIEW).line * width / 640).tolist()}


def london(folder: Path, data: Path, videos: Path, megabits: float) -> Iterator[tuple[Path, list]]:
    for file in sorted((data / "flow").glob("tfl-*.json")):
        clip = json.loads(file.read_text())
        source = next(videos.rglob(re.search(r"[\w.-]+\.mp4", clip["source"])[0]))
        ends = np.array([[line["from"], line["to"]] for line in clip["lines"]])
        ends = (ends * np.divide(FULL_HD, clip["size"])).tolist()
        path = folder / f"{file.stem}-{megabits:g}.mp4"
        video = encoded(path, ["-i", source], "scale=1920:1080", megabits)
        yield video, [{"geometry": {"type": "LineString", "coordinates": each}} for each in ends]


def ours(records: Iterator[dict], kept: list[dict]) -> Steps:
    for record in records:
        kept.append(record)
        if record["type"] == "count":
            yield record["frame"]


def yolo(folder: Path, video: Path, tracks: bool, stride: int = 1) -> Steps:
    """It is not asked to count the crossings, or to look at the bays."""
    from peer_yolo import SIZES, exported, import_yolo

    model = import_yolo(folder)(exported(folder, "frame"), task="detect")
    options = {"stream": True, "imgsz": SIZES["frame"], "vid_stride": stride, "verbose": False}
    run = (
        model.track(video, tracker="bytetrack.yaml", **options)
        if tracks
        else model(video, **options)
    )
    return (number for number, _ in zip(count(stride - 1, stride), run))


def decoded(video: Path) -> Steps:
    capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG, (cv2.CAP_PROP_N_THREADS, 1))
    return (number for number, _ in enumerate(iter(capture.grab, False)))


def in_step(streams: Mapping[str, Steps], frames: int, short: str) -> dict[str, float]:
    """Milliseconds of CPU time for a frame of the video. The stream that is furthest behind goes
    next, and the one called `short` has its PEER_FRAMES spread over the whole run."""
    reached, seconds, timed = dict.fromkeys(streams, -1), Counter(), Counter()
    pace = {name: frames / (WARM_UP + PEER_FRAMES) if name == short else 1 for name in streams}
    while reached:
        name = min(reached, key=lambda name: reached[name] * pace[name])
        started, before = time.process_time(), reached.pop(name)
        if (number := next(streams[name], None)) is not None:
            reached[name] = number
            if before >= WARM_UP:
                seconds[name] += time.process_time() - started
                timed[name] += number - before
    return {name: 1000 * seconds[name] / timed[name] for name in streams}


def compare(video: Path, zones: list, given: argparse.Namespace, stride: int) -> list[list[dict]]:
    """Print a row of times, and return the records by default and with every frame."""
    records, peer, tracks = [[], []], "YOLO26n", given.measure == "lines"
    streams = {}
    for name, kept in zip(("edgecount", "--every-frame"), records, strict=True):
        counter = load(given.model, threads=1, scale=given.scale, zones=zones)
        streams[name] = ours(watch(counter, video, every_frame=name != "edgecount"), kept)
    streams["decoding alone"] = decoded(video)
    if given.yolo:
        streams[peer] = islice(yolo(given.yolo, video, tracks), WARM_UP + PEER_FRAMES)
        streams[f"{peer} on 1 frame in {stride}"] = yolo(given.yolo, video, tracks, stride)
    frames = int(cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT))
    times = in_step(streams, frames, peer)
    counts = [record for record in records[0] if record["type"] == "count"]
    print(f"{video.stem}, {len(counts)} of {frames} frames at scale {counts[-1]['scale']:.2f}:")
    for name, ms in times.items():
        print(f"| {name} | {ms:.2f} ms | {ms / times['edgecount']:.1f} |", flush=True)
    return records


def lines(given: argparse.Namespace) -> None:
    if given.clips:
        cases = london(given.folder, *given.clips, given.megabits)
    else:
        cases = [
            (road_video(given.folder, 1080, given.megabits), [{"geometry": line_across(1920)}])
        ]
    for video, zones in cases:
        spared, whole = (
            Counter((r["line"], r["direction"]) for r in records if r["type"] == "crossing")
            for records in compare(video, zones, given, stride=4)
        )
        differing = (spared - whole).total() + (whole - spared).total()
        print(f"crossings: {spared.total()} against {whole.total()}, and {differing} differ")


def bays(given: argparse.Namespace) -> None:
    """Each still lasts a while, with a sensor's noise. The bays are the last one's vehicles."""
    paths = sorted(given.stills.glob("*.jpg"))[2:4]
    stills = [cv2.resize(cv2.imread(str(path))[..., ::-1], FULL_HD) for path in paths]
    source, frames = piped(*FULL_HD, f"1/{STILL_SECONDS}"), b"".join(s.tobytes() for s in stills)
    path = given.folder / f"car-park-{given.megabits:g}.mp4"
    video = encoded(path, source, f"fps={RATE},noise=alls=4:allf=t", given.megabits, frames)
    boxes = load(given.model, threads=1).count(stills[-1]).objects.xyxy
    zones = [_bay(number, box) for number, box in enumerate(boxes)]
    spared, whole = (
        {r["frame"]: [zone["occupied"] for zone in r["zones"].values()] for r in records}
        for records in compare(video, zones, given, stride=RATE)
    )
    differ = np.array([np.not_equal(states, whole[frame]) for frame, states in spared.items()])
    print(f"states of {len(zones)} bays that differ: {differ.sum()} of {differ.size}")
    print("in the frames", [frame for frame, row in zip(spared, differ, strict=True) if row.any()])


def _bay(number: int, box: np.ndarray) -> dict:
    ring = box[[[0, 1], [2, 1], [2, 3], [0, 3], [0, 1]]]
    geometry = {"type": "Polygon", "coordinates": [ring.tolist()]}
    return {"properties": {"name": str(number), "capacity": 1}, "geometry": geometry}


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
    parser.add_argument("measure", choices=["lines", "bays", "cameras"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("-m", "--model", default=DEFAULT_MODEL)
    parser.add_argument("--clips", type=Path, nargs=2)
    parser.add_argument("--stills", type=Path)
    parser.add_argument("--yolo", type=Path)
    parser.add_argument("--megabits", type=float, default=4)
    parser.add_argument("--scale", type=float, help="in place of the automatic one")
    given = parser.parse_args()
    given.folder.mkdir(parents=True, exist_ok=True)
    if given.measure == "cameras":
        cameras(given.folder, given.model)
    else:
        keep_to_one_core()
        (lines if given.measure == "lines" else bays)(given)


if __name__ == "__main__":
    main()
