"""Surveys: totals on simulated flights and real ones, the cost of uneven ground, time and memory.

python benchmarks/surveys.py MODEL [--parts flights ground size] [--real FOLDER ...] [--keep DIR]
"""

import argparse
import json
import logging
import math
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from edgecount import survey
from edgecount.apps.surveys.dots import objects_of
from edgecount.scenes import draw_scene
from edgecount.scenes.camera import CAR_METRES
from edgecount.scenes.flights import Flight
from edgecount_runtime import Counter, EdgecountError, load
from edgecount_runtime.metrics import match_points
from edgecount_runtime.system.memory import MIB, peak_resident_memory

SCENE, SMALL_PHOTO = (1536, 1280), (400, 304)
MEMORY = "384M"
GROUNDS = {
    "level": None,
    "5% slope": lambda east, north: 0.05 * east,
    "15% slope": lambda east, north: 0.15 * north,
    "mounds of ±1 m": lambda east, north: np.sin(east / 12) * np.cos(north / 12),
    "mounds of ±3 m": lambda east, north: 3 * np.sin(east / 12) * np.cos(north / 12),
    "mounds of ±6 m": lambda east, north: 6 * np.sin(east / 12) * np.cos(north / 12),
}


def packed_car_park(counter: Counter, seed: int) -> tuple[Flight, np.ndarray]:
    """A flight, at the model's own scale, and where the vehicles are in metres."""
    gsd = counter.bundle.manifest.gsd or 0.09
    scene = draw_scene(np.random.default_rng(seed), *SCENE, CAR_METRES / gsd, dense=1, oblique=0)
    flight = Flight(scene.image, gsd)
    return flight, flight.metres(scene.boxes[:, :2])


def fly(counter: Counter, flight: Flight, seed: int, folder: Path) -> dict[str, float]:
    """The survey's total, against the same model's count of the whole scene in one picture."""
    flight.write(folder / "photos", np.random.default_rng(seed))
    result = survey(counter, folder / "photos", folder / "survey")
    whole = counter.count(flight.ground, scale=1)
    found = flight.origin.metres([(item.longitude, item.latitude) for item in result.objects])
    reference = flight.metres(objects_of(counter, whole).xy)
    ours, theirs = match_points(found, reference, 2.0)
    return {
        "photos": len(result.photos),
        "survey": result.count,
        "objects": len(reference),
        "count": whole.count,
        "metres": float(np.median(np.hypot(*(found[ours] - reference[theirs]).T))),
        "in place": len(ours) / len(reference),
        "warned": len(result.warnings),
    }


def flights(counter: Counter, work: Path, seeds: range) -> None:
    print("\n| seed | overlap | photos | drawn | whole scene: count, objects | survey | off by |")
    print("|---|---|---|---|---|---|---|")
    for seed in seeds:
        flight, truth = packed_car_park(counter, seed)
        overlap = [(0.7, 0.6), (0.8, 0.7), (0.5, 0.4)][seed % 3]
        row = fly(counter, replace(flight, overlap=overlap), seed, work / f"flight-{seed}")
        print(
            f"| {seed} | {overlap[0]:.0%}, {overlap[1]:.0%} | {row['photos']} | {len(truth)} "
            f"| {row['count']:.0f}, {row['objects']} "
            f"| {row['survey']} ({row['survey'] / row['count'] - 1:+.1%}, "
            f"{row['survey'] / row['objects'] - 1:+.1%}) | {row['metres']:.2f} m |"
        )


def ground(counter: Counter, work: Path, seeds: range) -> None:
    print("\n| ground | survey against the whole scene's objects | within 2 m | warnings |")
    print("|---|---|---|---|")
    level, _ = packed_car_park(counter, seeds[0])
    for number, (name, terrain) in enumerate(GROUNDS.items()):
        row = fly(counter, replace(level, terrain=terrain), seeds[0], work / f"ground-{number}")
        error = row["survey"] / row["objects"] - 1
        print(f"| {name} | {error:+.1%} | {row['in place']:.0%} | {row['warned']} |")


def size(counter: Counter, work: Path, seeds: range) -> None:
    print("\n| photos | survey | drawn | " + _TIMES)
    for photos in (100, 1000):
        folder = work / f"size-{photos}"
        if not (folder / "drawn.txt").exists():
            drawn = _long_flight(counter, photos, seeds[0], folder / "photos")
            (folder / "drawn.txt").write_text(str(drawn))
        shutil.rmtree(folder / "survey", ignore_errors=True)
        row = _in_a_new_process(counter, folder / "photos", folder / "survey")
        drawn = (folder / "drawn.txt").read_text()
        print(f"| {row['photos']} | {row['count']} | {drawn} | {_times(row)}")


def _long_flight(counter: Counter, photos: int, seed: int, folder: Path) -> int:
    """Small photos of car parks side by side. Returns how many vehicles those hold."""
    flight = replace(packed_car_park(counter, seed)[0], size=SMALL_PHOTO)
    step = np.multiply(flight.size, (1 - flight.overlap[1], 1 - flight.overlap[0]))
    strips = round(math.sqrt(photos / 1.6) / 5) * 5
    extent = step * (strips - 1, photos // strips - 1) + np.divide(flight.size, 2)
    height, width = extent.astype(int)
    scene, drawn = np.zeros((height, width, 3), np.uint8), 0
    corners = product(range(0, width, SCENE[0]), range(0, height, SCENE[1]))
    for number, (left, top) in enumerate(corners):
        part, truth = packed_car_park(counter, seed + number)
        window = scene[top : top + SCENE[1], left : left + SCENE[0]]
        window[:] = part.ground[: len(window), : window.shape[1]]
        right, bottom = part.metres(np.array(window.shape[1::-1]))
        drawn += ((truth[:, 0] < right) & (truth[:, 1] > bottom)).sum()
    replace(flight, ground=scene).write(folder, np.random.default_rng(seed))
    return drawn


def real(counter: Counter, work: Path, folders: list[Path]) -> None:
    print("\n| survey | photos used, left out | total, doubtful | " + _TIMES)
    for folder in folders:
        row = _in_a_new_process(counter, folder, work / folder.name)
        if "error" in row:
            print(f"| {folder.name} | {row['error']} |")
            continue
        print(
            f"| {folder.name} | {row['photos']}, {row['left_out']} "
            f"| {row['count']}, {row['doubtful']} | {_times(row)}"
        )


_TIMES = "counting | placing and merging | report | peak memory |\n" + "|---" * 7 + "|"


def _times(row: dict) -> str:
    """Reading is part of placing: it decodes each photo once more, to find its features."""
    seconds = row["stages"]
    placing = seconds["reading"] + seconds["placing"] + seconds["merging"]
    return (
        f"{seconds['counting']:.1f} s | {placing:.1f} s ({placing / seconds['counting']:.2f}×) "
        f"| {seconds['reporting']:.1f} s | {row['peak'] / MIB:.0f}M |"
    )


def _in_a_new_process(counter: Counter, photos: Path, output: Path) -> dict:
    """So that its peak memory is its own."""
    command = [sys.executable, __file__, str(counter.bundle.folder), "--one", photos, output]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _one(model: str, photos: Path, output: Path) -> dict:
    time.perf_counter = time.process_time  # the stages in CPU time, which a busy machine spares
    try:
        result = survey(
            load(model, threads=1, max_memory=MEMORY, whole_process=True), photos, output
        )
    except EdgecountError as error:
        return {"error": str(error)}
    return result.to_record() | {"stages": result.seconds, "peak": peak_resident_memory()}


def main() -> None:
    parts = {"flights": flights, "ground": ground, "size": size}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--real", nargs="*", type=Path, default=[], help="folders of real photos")
    parser.add_argument("--keep", type=Path, help="a new folder for the photos and reports")
    parser.add_argument("--seed", type=int, default=100, help="of the first of six scenes")
    parser.add_argument("--one", nargs=2, type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    if arguments.one:
        print(json.dumps(_one(arguments.model, *arguments.one)))
        return
    counter = load(arguments.model, threads=1)
    print(*counter.describe().values())
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        for name in arguments.parts:
            parts[name](counter, work, range(arguments.seed, arguments.seed + 6))
        if arguments.real:
            real(counter, work, arguments.real)


if __name__ == "__main__":
    main()
